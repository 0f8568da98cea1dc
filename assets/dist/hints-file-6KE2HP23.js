export{a as isRecord,b as loadHints,c as parseHints}from"./chunk-QU3WPAJI.js";import"./chunk-LUGF4L4T.js";
// Licences: licences-5C19733B.txt
