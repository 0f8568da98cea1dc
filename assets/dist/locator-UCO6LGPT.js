export{f as locatorsOf,h as pathTo,g as rowLocatorOf}from"./chunk-E4VQVI3V.js";import"./chunk-GXOMSIEW.js";
// Licences: licences-5C19733B.txt
