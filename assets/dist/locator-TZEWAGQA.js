export{f as locatorsOf,h as pathTo,g as rowLocatorOf}from"./chunk-IW5SPXSF.js";import"./chunk-3ULHI6Q5.js";
// Licences: licences-5C19733B.txt
