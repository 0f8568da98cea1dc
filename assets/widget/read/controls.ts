// list_controls: the page as data, for the code that works out a task's steps. No model reads it.

import type { Detail, Element as PageElement, Reading } from "../protocol.gen";
import { isModal } from "./dialogs";
import { attr, lineage } from "./dom";
import { choicesOf, heldBy, notesOf } from "./fields";
import { type Folded, foldedControls } from "./folded";
import { toElement } from "./handles";
import { targetOf } from "./inspect";
import { holdsValue, isField, isNativeField, isTickable } from "./roles";
import { isChecked, isCurrent, isDisabled } from "./state";
import { clip, fold, groupBy, memo, squash } from "./strings";
import type { Item, Survey } from "./survey";
import { type Box, within } from "./tree";

const MAX_ROWS = 12;
const MAX_SHOWN = 250;
const MAX_FOLDED = 150;
const MAX_OPTIONS = 15;

const wordsOf = (text: string): string[] => fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];

export function listControls(survey: Survey, query: string): Reading {
  const texts = memo<Box, string>();
  const rowText = (row: Box) => texts(row, () => clip(survey.rowParts(row).filter(Boolean).join(" | "), 160));
  const forms = new Map<Element, number>();
  const formOf = (el: Element) => {
    const form = (el as HTMLInputElement).form ?? lineage(el).find((at) => at.matches("form,[role=form]"));
    return form ? (forms.get(form) ?? forms.set(form, forms.size + 1).size) : 0;
  };
  const common = (el: Element, role: string): Detail => ({
    form: formOf(el),
    submits: role === "button" && submits(el as HTMLButtonElement),
    path: role === "link" || el.localName === "a" ? clip(survey.guard.clean(targetOf(el)), 120) : "",
    kind: !holdsValue(role) ? "" : el.localName === "input" ? attr(el, "type") : el.localName,
    checked: isTickable(role) && isChecked(el),
    secret: isField(role) && survey.guard.isCredential(el),
  });
  const asked = new Set(wordsOf(query));
  const folded = groupBy(foldedControls(survey), ({ opener }) => opener);
  const optionsOf = (el: Element, entries: Folded[] = []) => {
    const native = choicesOf(survey, el);
    const all = native.length ? native : entries.flatMap((entry) => (isField(entry.role) ? [] : shortName(entry)));
    return all
      .filter((option, i) => i < MAX_OPTIONS || wordsOf(option).some((word) => asked.has(word)))
      .slice(0, 2 * MAX_OPTIONS);
  };
  const isDropdown = ({ role }: Item) => role === "combobox";
  const modal = survey.dialog && isModal(survey.dialog.box) ? survey.dialog.box : undefined;
  // A dialog that leaves the page usable, such as a notice on cookies, is only one more region.
  const areaOf = (box: Box) => {
    const role = survey.landmarkOf(box)?.role ?? "";
    return modal && role !== "toolbar" ? "dialog" : role.replace(/.*dialog/, "region");
  };
  const shown = (item: Item): PageElement => {
    const { box, role, row } = item;
    const detail: Detail = {
      ...common(box.el, role),
      name: item.name === item.label ? "" : item.name,
      area: areaOf(box),
      under: item.section?.name ?? "",
      row: row ? rowText(row) : "",
      value: holdsValue(role) ? clip(heldBy(survey, item).text, 80) : "",
      options: optionsOf(box.el, isDropdown(item) && !survey.guard.isCredential(box.el) ? folded.get(item) : []),
      required: isField(role) && notesOf(survey, item).includes("required"),
      disabled: isDisabled(box.el) || box.el.matches("[readonly]:not([role=combobox])"),
      current: isCurrent(item),
    };
    return { ...toElement(survey, item), detail: withoutBlanks(detail) };
  };
  const hidden = ({ name, role, el, opener }: Folded): PageElement => {
    // What is hidden once more inside a closed tab waits for some other field's value.
    const waits = el.closest("[hidden]")?.parentElement?.closest("[hidden]");
    const detail: Detail = {
      ...common(el, role),
      via: opener.label,
      value: holdsValue(role) && isNativeField(el) ? clip(survey.guard.value(el, el.value).text, 80) : "",
      options: optionsOf(el),
      required: !waits && el.matches("[required],[aria-required=true]"),
    };
    return { handle: "", label: name, role, detail: withoutBlanks(detail) };
  };

  // A modal dialog takes the place of the page, and of a long list only the rows nearest to the query count.
  const items = survey.items.filter((item) => !item.same && (!modal || within(item.box, modal)));
  const rows = nearestRows([...new Set(items.flatMap((item) => item.row ?? []))], rowText, asked);
  const listed = items.filter((item) => !item.row || rows.has(item.row)).slice(0, MAX_SHOWN);
  const behind = listed.flatMap((item) => (isDropdown(item) ? [] : (folded.get(item) ?? [])));
  return {
    text: clip(survey.guard.clean(document.title), 200),
    elements: [...listed.map(shown), ...behind.slice(0, MAX_FOLDED).map(hidden)],
  };
}

/** A form that has no fields and is sent by GET only leads somewhere, as a link does. */
function submits({ form, type }: HTMLButtonElement): boolean {
  if (!form || type !== "submit") return false;
  const method = attr(form, "method").toLowerCase() || (form.hasAttribute("action") ? "get" : "");
  return method !== "get" || !!form.querySelector("input:not([type=hidden],[type=submit]),select,textarea");
}

/** An option without the explanation that follows it in an element of its own. */
function shortName({ name, el }: Folded): string {
  const texts = document.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const first = squash(texts.currentNode.textContent ?? "");
    if (first) return name.startsWith(first) ? first : name;
  }
  return name;
}

/** A word of the query counts more the fewer rows have it. */
function nearestRows(rows: Box[], text: (row: Box) => string, asked: Set<string>): Set<Box> {
  const hits = rows.flatMap((row) =>
    [...new Set(wordsOf(text(row)))].flatMap((word) => (asked.has(word) ? { row, word } : [])),
  );
  const scores = new Map<Box, number>();
  for (const holders of groupBy(hits, ({ word }) => word).values()) {
    for (const { row } of holders) scores.set(row, (scores.get(row) ?? 0) + 1 / holders.length);
  }
  return new Set(rows.sort((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0)).slice(0, MAX_ROWS));
}

const withoutBlanks = (detail: Detail): Detail =>
  Object.fromEntries(Object.entries(detail).filter(([, value]) => (Array.isArray(value) ? value.length : value)));
