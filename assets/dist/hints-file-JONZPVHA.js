export{a as isRecord,b as loadHints,c as parseHints}from"./chunk-NJ6S63KL.js";import"./chunk-IZXF24QN.js";
// Licences: licences-5C19733B.txt
