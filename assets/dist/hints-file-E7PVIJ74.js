export{a as isRecord,b as loadHints,c as parseHints}from"./chunk-KZFV5B4X.js";import"./chunk-63MQRCGE.js";
// Licences: licences-5C19733B.txt
