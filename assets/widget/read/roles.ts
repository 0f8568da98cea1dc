// What an element is to a user: its ARIA role, corrected where pages are known to misstate it.

import { attr } from "./dom";

/** The word that the readers' text uses for each role that can be operated. */
const NOUNS: Readonly<Record<string, string>> = {
  button: "button",
  link: "link",
  tab: "tab",
  textbox: "field",
  searchbox: "field",
  spinbutton: "field",
  slider: "slider",
  combobox: "dropdown",
  listbox: "dropdown",
  checkbox: "checkbox",
  switch: "checkbox",
  radio: "option",
  option: "option",
  menuitem: "menu item",
  menuitemcheckbox: "menu item",
  menuitemradio: "menu item",
  treeitem: "menu item",
};

/** The roles that tags and input types imply, as far as the readers ask for them. */
const IMPLIED = new Map(
  [
    "button button summary :button :image :reset :submit",
    "heading h1 h2 h3 h4 h5 h6",
    "list ul ol menu",
    "group fieldset details",
    "cell td",
    "columnheader th",
    "row tr",
    "rowgroup thead tbody tfoot",
    "listitem li",
    "navigation nav",
    "banner header",
    "contentinfo footer",
    "complementary aside",
    "region section",
    "status output",
    "document html",
    "textbox textarea",
    "searchbox :search",
    "spinbutton :number",
    "slider :range",
    "checkbox :checkbox",
    "radio :radio",
    " :hidden",
    ...["article", "dialog", "form", "img", "legend", "main", "option", "search", "table"].map(
      (tag) => `${tag} ${tag}`,
    ),
  ].flatMap((line) => {
    const [role = "", ...tags] = line.split(" ");
    return tags.map((tag) => [tag, role] as const);
  }),
);

const STATING = new Set(["role", "aria-haspopup", "contenteditable"]);
const CONTROLS = new Set(Object.keys(NOUNS));

export const isControl = (role: string): boolean => CONTROLS.has(role);

export const nounOf = (role: string): string => (isControl(role) && NOUNS[role]) || role;

/** Holds a value that is typed or picked, as opposed to ticked. */
export const holdsValue = (role: string): boolean =>
  /^(textbox|searchbox|spinbutton|slider|combobox|listbox)$/.test(role);

export const isTickable = (role: string): boolean => /^(checkbox|switch|radio)$/.test(role);

export const isField = (role: string): boolean => holdsValue(role) || isTickable(role);

export const isNativeField = (el: Element): el is HTMLInputElement => /^(input|select|textarea)$/.test(el.localName);

function impliedRole(el: Element): string {
  const tag = el.localName;
  if (tag === "body") return el.ownerDocument.designMode === "on" ? "textbox" : "";
  if (tag === "a") return el.hasAttribute("href") ? "link" : "";
  if (tag === "select") return el.matches("[multiple]") || (el as HTMLSelectElement).size > 1 ? "listbox" : "combobox";
  if (tag !== "input") return IMPLIED.get(tag) ?? "";
  return IMPLIED.get(`:${(el as HTMLInputElement).type}`) ?? (el.hasAttribute("list") ? "combobox" : "textbox");
}

export function roleOf(el: Element): string {
  let role = impliedRole(el);
  // This runs for every element, and one look at its attributes' names spares most of them three lookups.
  if (!el.hasAttributes() || !el.getAttributeNames().some((name) => STATING.has(name))) return role;
  const stated = attr(el, "role").split(" ")[0];
  // What takes the focus cannot be declared a decoration.
  if (stated && !(/^(none|presentation)$/.test(stated) && isControl(role))) role = stated;
  const popup = attr(el, "aria-haspopup");
  if (popup === "listbox" && !holdsValue(role)) return "combobox";
  if (isControl(role)) return role;
  if (/^(|true|plaintext-only)$/.test(el.getAttribute("contenteditable") ?? "false")) return "textbox";
  return popup && popup !== "false" ? "button" : role;
}

/** Whether an element with no role of a control behaves like one. */
export function looksClickable(el: Element, role: string, startsPointer: boolean): boolean {
  return (
    (startsPointer || el.hasAttribute("onclick")) &&
    !/^(label|html|body|slot)$/.test(el.localName) &&
    /^(|img|list|listitem|presentation|none|menu)$/.test(role)
  );
}
