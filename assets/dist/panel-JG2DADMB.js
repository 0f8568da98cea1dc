export{fb as prepare,gb as start}from"./chunk-63MQRCGE.js";
// Licences: licences-5C19733B.txt
