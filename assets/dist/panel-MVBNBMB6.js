import{Ra as a}from"./chunk-RXZH4S5U.js";export{a as start};
// Licences: licences-B94949E2.txt
