export{fb as prepare,gb as start}from"./chunk-3ULHI6Q5.js";
// Licences: licences-5C19733B.txt
