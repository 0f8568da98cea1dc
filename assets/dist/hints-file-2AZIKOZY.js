export{a as isRecord,b as loadHints,c as parseHints}from"./chunk-L23KHSPV.js";import"./chunk-3ULHI6Q5.js";
// Licences: licences-5C19733B.txt
