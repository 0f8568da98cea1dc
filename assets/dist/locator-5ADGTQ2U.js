export{f as locatorsOf,h as pathTo,g as rowLocatorOf}from"./chunk-23I6QYB2.js";import"./chunk-LUGF4L4T.js";
// Licences: licences-5C19733B.txt
