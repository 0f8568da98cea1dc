export{f as locatorsOf,h as pathTo,g as rowLocatorOf}from"./chunk-Z3TIUADD.js";import"./chunk-63MQRCGE.js";
// Licences: licences-5C19733B.txt
