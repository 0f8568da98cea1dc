export{fb as prepare,gb as start}from"./chunk-HBHVX5WB.js";
// Licences: licences-5C19733B.txt
