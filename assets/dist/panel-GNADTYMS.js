export{fb as prepare,gb as start}from"./chunk-R6K5L2RW.js";
// Licences: licences-5C19733B.txt
