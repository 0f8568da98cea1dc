export{f as locatorsOf,h as pathTo,g as rowLocatorOf}from"./chunk-L64VGTXF.js";import"./chunk-HBHVX5WB.js";
// Licences: licences-5C19733B.txt
