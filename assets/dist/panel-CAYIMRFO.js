import{Ra as a}from"./chunk-23QLVTWW.js";export{a as start};
// Licences: licences-B94949E2.txt
