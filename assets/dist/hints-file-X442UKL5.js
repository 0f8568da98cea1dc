export{a as isRecord,b as loadHints,c as parseHints}from"./chunk-PPKSIUPH.js";import"./chunk-GXOMSIEW.js";
// Licences: licences-5C19733B.txt
