import{a}from"./chunk-YH6EC5QJ.js";import{h as t,wa as o}from"./chunk-RXZH4S5U.js";function n({mode:p,reveal:r}){let e=a();return t(r,[]),o("p",{class:"explanation",children:[e(`modeText.${p}`)," ",o("span",{class:"muted",children:e("modeCaveat")})]})}export{n as default};
// Licences: licences-B94949E2.txt
