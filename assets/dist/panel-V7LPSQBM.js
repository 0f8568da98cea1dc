export{fb as prepare,gb as start}from"./chunk-IZXF24QN.js";
// Licences: licences-5C19733B.txt
