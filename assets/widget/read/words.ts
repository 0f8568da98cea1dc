// The words of a question in English, German and Spanish, and how alike two words are.
// The lists are written as wordsOf gives them: lower case, no accents, "ue" as "u".

import { fold } from "./strings";

export function wordsOf(text: string): string[] {
  const ascii = !/[^ -~]/.test(text);
  const words = ascii
    ? /[a-z\d]+/g
    : /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu;
  return (
    (ascii ? text.toLowerCase() : fold(text))
      .replace(/([aou])e/g, "$1")
      .replace(/\b(log|sign)[ -](in|out|up|off)\b/g, "$1$2")
      .replace(/\be-mail/g, "email")
      .match(words) ?? []
  );
}

const set = (words: string): ReadonlySet<string> => new Set(wordsOf(words));

/** Words that ask for a place. */
export const LOCATING = set(
  "where wheres find locate located show point click press wo wohin finde finden befindet zeig zeige zeigen klicke klicken drücken dónde adónde encuentro encontrar encuentra muestra muéstrame clic pulsar",
);

export const FILLER = set(
  `a an the is are was be do does did can could would should will i me my we you your it its s this that these there here to of for in on
  at by with from and or how what which who when why please want need like get go see have has use called named labelled page screen
  look looking tell take one some thing row under hi hello thanks
  der die das den dem des ein eine einen einem einer ist sind war ich mir mich mein meine meinen wir sie es man kann können könnte muss
  soll möchte will zu zum zur um für im am auf an mit von vom bei und oder wie was welche welcher welches welchen wer wann warum bitte hier
  gibt geht komme sich denn mal dieser diese dieses seite zeile steht sehe sehen habe hat
  el la los las lo un una unos unas es son está están hay yo mi mis se su puedo puede quiero debo tengo para por de del en al con y o
  cómo qué cuál quién cuándo favor aquí este esto página pantalla fila ver hago hacer`,
);

/** Verbs for using any control. In a question about a place, they need not be in the label. */
export const HANDLING = set(
  `set enter type write put fill choose pick open change edit add start make filter view read check switch turn
  eingeben gebe eintragen trage wählen wähle auswählen öffnen öffne ändern ändere einstellen stelle setzen lege
  poner pongo escribir escribo introducir introduzco elegir elijo abrir abro cambiar cambio`,
);

/** Words for a kind of element, by the noun or kind that they hint at. */
const HINTS = Object.entries({
  button: set("button buttons btn icon knopf schaltfläche taste symbol botón botones icono"),
  link: set("link links verweis enlace enlaces vínculo"),
  field: set("field fields input box textbox feld felder eingabefeld textfeld campo campos"),
  tab: set("tab tabs reiter registerkarte pestaña pestañas"),
  checkbox: set("checkbox checkboxes switch toggle kästchen kontrollkästchen haken schalter casilla"),
  dropdown: set("dropdown select selector auswahl auswahlliste desplegable"),
  option: set("option options radio opción"),
  "menu item": set("menu item entry menüpunkt eintrag"),
  heading: set("heading section überschrift abschnitt sección"),
  zone: set("area zone region panel bar list form bereich liste formular zona lista formulario"),
});

export const hintOf = (word: string): string | undefined => HINTS.find(([, words]) => words.has(word))?.[0];

/** What applications and their users call the same thing. */
const SYNONYMS = [
  "new create add neu neue neuen neuer neues erstellen erstelle anlegen hinzufügen nuevo nueva crear creo añadir agregar",
  "delete remove trash löschen lösche entfernen eliminar borrar",
  "edit change pencil bearbeiten ändern ändere editar cambiar modificar",
  "save speichern speichere guardar",
  "search suche suchen suchfeld buscar búsqueda buscador",
  "settings preferences gear cog einstellungen ajustes configuración",
  "logout signout logoff abmelden ausloggen salir",
  "login signin anmelden einloggen",
  "print drucken imprimir",
  "download herunterladen descargar",
  "upload attach hochladen subir adjuntar",
  "submit send senden absenden einreichen enviar",
  "cancel abbrechen cancelar",
  "help hilfe ayuda",
  "notifications bell benachrichtigungen notificaciones",
  "sidebar seitenleiste lateral",
  "header kopfzeile cabecera encabezado",
  "footer fußzeile",
  "toolbar werkzeugleiste symbolleiste herramientas",
  "navigation nav navegación",
  "table tabelle tabla",
].map(set);

const ENDING =
  /^(|e|s|n|r|t|d|y|a|o|es|en|er|em|ed|ar|ir|as|os|ies|.?ing|.ed|ion|ions|ation|acion|ung|ungen|ieren|iere|ado|ada)$/;

/** From 1 for the same word down to 0 for an unrelated one. */
export function likeness(a: string, b: string): number {
  if (a === b) return 1;
  if (/\d/.test(a + b)) return 0;
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  if (shared === 3 && long === `${short}s` && short !== "new") return 0.9;
  for (let stem = shared; stem >= Math.max(4, shared - 2); stem--) {
    if (ENDING.test(a.slice(stem)) && ENDING.test(b.slice(stem))) return 0.9;
  }
  if (SYNONYMS.some((group) => group.has(a) && group.has(b))) return 0.75;
  const edits = short.length >= 9 ? 2 : long.length >= 5 && short.length >= 4 ? 1 : 0;
  if (shared && isWithin(a.slice(shared), b.slice(shared), edits)) return 0.7;
  // One part of a compound: "Antrag" in "Bauantrag".
  const part = short.length >= 5 && long.length - short.length >= 3 && (long.startsWith(short) || long.endsWith(short));
  return part ? 0.5 : 0;
}

/** Whether a few slips of the finger turn a into b. */
function isWithin(a: string, b: string, edits: number): boolean {
  if (a === b) return true;
  if (!edits || Math.abs(a.length - b.length) > edits) return false;
  if (a[0] === b[0]) return isWithin(a.slice(1), b.slice(1), edits);
  const rest = (i: number, j: number) => isWithin(a.slice(i), b.slice(j), edits - 1);
  return rest(1, 1) || rest(1, 0) || rest(0, 1) || (a[0] === b[1] && a[1] === b[0] && rest(2, 2));
}
