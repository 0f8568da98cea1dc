export{a as isRecord,b as loadHints,c as parseHints}from"./chunk-FHL74F5N.js";import"./chunk-R6K5L2RW.js";
// Licences: licences-5C19733B.txt
