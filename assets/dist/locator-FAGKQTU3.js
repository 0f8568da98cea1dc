export{f as locatorsOf,h as pathTo,g as rowLocatorOf}from"./chunk-FWCYDF4F.js";import"./chunk-R6K5L2RW.js";
// Licences: licences-5C19733B.txt
