import{a as e}from"./chunk-ZJUT4ET5.js";import{Ka as t,l as n}from"./chunk-3ULHI6Q5.js";function r({mode:r,reveal:i}){let a=e();return n(i,[]),t(`p`,{class:`explanation`,children:[a(`modeText.${r}`),` `,t(`span`,{class:`muted`,children:a(`modeCaveat`)})]})}export{r as default};
// Licences: licences-5C19733B.txt
