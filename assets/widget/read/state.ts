// The state and place of an item, in words.

import { attr, lineage } from "./dom";
import { isTickable, nounOf } from "./roles";
import { brackets, quote } from "./strings";
import type { Item, Survey } from "./survey";

export const isChecked = (el: Element): boolean => el.matches(":checked,[aria-checked=true]");

const DISABLED = "[aria-disabled=true],.disabled";

export const isDisabled = (el: Element): boolean =>
  el.matches(":disabled") ||
  !!el.closest(DISABLED) ||
  (el.getRootNode() !== document && lineage(el).some((at) => at.matches(DISABLED)));

export function isCurrent({ box, role }: Item): boolean {
  const { el } = box;
  if (el.matches("[aria-current]:not([aria-current=false]),[aria-selected=true],[aria-pressed=true]")) return true;
  if (!/^(link|tab|button)$/.test(role) || el.matches("[aria-selected],[aria-haspopup],[aria-expanded]")) return false;
  // Without ARIA, nearly every framework marks the current entry, or its list item, with one of these words.
  const marked = [el, ...(el.parentElement?.localName === "li" ? [el.parentElement] : [])];
  return marked.some((at) => /(^|[\s_-])(active|selected|current)(\s|$)/.test(attr(at, "class")));
}

/** What a user can see of a control's state. Focus is left out: it moves when the panel is used. */
export function statesOf(item: Item): string[] {
  const { el } = item.box;
  if (item.kind !== "control") return [];
  const states = [
    isCurrent(item) && "current",
    isTickable(item.role) && isChecked(el) && "checked",
    el.matches("[aria-expanded=true],details[open]>summary") && "open",
    isDisabled(el) && "disabled",
  ];
  return states.filter((state) => state !== false);
}

export const nounFor = (item: Item): string => (item.kind === "zone" ? "zone" : nounOf(item.role));

export const mention = (item: Item): string => `${nounFor(item)} ${quote(item.label)}${brackets(statesOf(item))}`;

/** "top right, in Toolbar". */
export function whereIs(survey: Survey, { box, kind }: Item): string {
  const { left, right, top, bottom } = box.rect;
  const third = (from: number, to: number, size: number) =>
    Math.floor((1.5 * (Math.max(from, 0) + Math.min(to, size))) / size);
  const row = ["top", "", "bottom"][third(top, bottom, innerHeight)];
  const column = ["left", "", "right"][third(left, right, innerWidth)];
  const outside = bottom <= 0 ? "further up" : top >= innerHeight ? "further down" : "scrolled out of view";
  const place = box.inView ? `${row ?? ""} ${column ?? ""}`.trim() || "centre" : outside;
  const zone = survey.zoneOf(kind === "zone" ? box.parent : box);
  return zone ? `${place}, in ${zone.label}` : place;
}
