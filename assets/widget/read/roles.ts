// What an element is to a user: its ARIA role, corrected where pages are known to misstate it.

import { getRole } from "dom-accessibility-api";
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

export const isControl = (role: string): boolean => Object.hasOwn(NOUNS, role);

export const nounOf = (role: string): string => (isControl(role) && NOUNS[role]) || role;

/** Holds a value that is typed or picked, as opposed to ticked. */
export const holdsValue = (role: string): boolean =>
  /^(textbox|searchbox|spinbutton|slider|combobox|listbox)$/.test(role);

export const isTickable = (role: string): boolean => /^(checkbox|switch|radio)$/.test(role);

export const isField = (role: string): boolean => holdsValue(role) || isTickable(role);

export const isNativeField = (el: Element): el is HTMLInputElement => /^(input|select|textarea)$/.test(el.localName);

export function roleOf(el: Element): string {
  const role = getRole(el) ?? "";
  if (el.localName === "input" && !role) return (el as HTMLInputElement).type === "hidden" ? "" : "textbox";
  if (!el.hasAttributes()) return role;
  const popup = attr(el, "aria-haspopup");
  if (popup === "listbox" && !holdsValue(role)) return "combobox";
  if (isControl(role)) return role;
  if (/^(|true|plaintext-only)$/.test(el.getAttribute("contenteditable") ?? "false")) return "textbox";
  return popup && popup !== "false" ? "button" : role;
}

/** Whether an element with no role of a control behaves like one. */
export function looksClickable(el: Element, role: string, startsPointer: boolean): boolean {
  if (/^(label|html|body|slot)$/.test(el.localName) || !/^(|img|listitem|presentation|none|menu)$/.test(role))
    return false;
  return startsPointer || el.hasAttribute("onclick");
}
