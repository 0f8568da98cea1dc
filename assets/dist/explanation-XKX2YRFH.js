import{a as e}from"./chunk-L52W6CJ2.js";import{Ka as t,l as n}from"./chunk-IZXF24QN.js";function r({mode:r,reveal:i}){let a=e();return n(i,[]),t(`p`,{class:`explanation`,children:[a(`modeText.${r}`),` `,t(`span`,{class:`muted`,children:a(`modeCaveat`)})]})}export{r as default};
// Licences: licences-5C19733B.txt
