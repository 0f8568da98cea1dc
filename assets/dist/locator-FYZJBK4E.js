export{f as locatorsOf,h as pathTo,g as rowLocatorOf}from"./chunk-4QK7TRGR.js";import"./chunk-IZXF24QN.js";
// Licences: licences-5C19733B.txt
