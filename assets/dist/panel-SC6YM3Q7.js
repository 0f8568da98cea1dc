export{fb as prepare,gb as start}from"./chunk-LUGF4L4T.js";
// Licences: licences-5C19733B.txt
