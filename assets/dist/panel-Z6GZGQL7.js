export{fb as prepare,gb as start}from"./chunk-OT5U2J2Q.js";
// Licences: licences-5C19733B.txt
