export{_a as prepare,$a as start}from"./chunk-52U5M7MI.js";
// Licences: licences-5C19733B.txt
