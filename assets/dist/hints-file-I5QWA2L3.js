export{a as isRecord,b as loadHints,c as parseHints}from"./chunk-AJVCF4U6.js";import"./chunk-OT5U2J2Q.js";
// Licences: licences-5C19733B.txt
