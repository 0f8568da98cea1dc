export{f as locatorsOf,h as pathTo,g as rowLocatorOf}from"./chunk-WOEZDNCY.js";import"./chunk-OT5U2J2Q.js";
// Licences: licences-5C19733B.txt
