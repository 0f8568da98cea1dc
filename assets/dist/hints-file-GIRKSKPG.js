export{a as isRecord,b as loadHints,c as parseHints}from"./chunk-GQ4CQKNQ.js";import"./chunk-HBHVX5WB.js";
// Licences: licences-5C19733B.txt
