export{a as isRecord,b as loadHints,c as parseHints}from"./chunk-UZ2B2R4J.js";import"./chunk-52U5M7MI.js";
// Licences: licences-5C19733B.txt
