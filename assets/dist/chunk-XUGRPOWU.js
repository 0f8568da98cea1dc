var e=class{constructor(e,t){this.slot=e;try{this.value=JSON.parse(e.get()??`null`)??t}catch{this.value=t}}slot;value;set(e){this.value=e,this.slot.set(JSON.stringify(e))}},t=t=>new e(t.tab(`played`),{});export{e as a,t as b};
// Licences: licences-5C19733B.txt
