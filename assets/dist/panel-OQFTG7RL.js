export{fb as prepare,gb as start}from"./chunk-GXOMSIEW.js";
// Licences: licences-5C19733B.txt
