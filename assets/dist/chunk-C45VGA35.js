var s=class{constructor(t,e){this.slot=t;try{this.value=JSON.parse(t.get()??"null")??e}catch{this.value=e}}slot;value;set(t){this.value=t,this.slot.set(JSON.stringify(t))}},o=r=>new s(r.tab("played"),{});export{s as a,o as b};
// Licences: licences-B94949E2.txt
