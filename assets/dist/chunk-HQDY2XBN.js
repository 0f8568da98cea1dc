function e(e){return t=>{t instanceof MouseEvent&&t.isTrusted&&t.detail<2&&e()}}export{e as a};
// Licences: licences-5C19733B.txt
