// What kind of field an element is, and what it holds.

import { attr, lineage, queryAll, referenced } from "../read/dom";
import { isField, isNativeField, isTickable, roleOf } from "../read/roles";
import { isChecked } from "../read/state";
import { clip, squash } from "../read/strings";
import type { Survey } from "../read/survey";
import { type Box, boxKids, closest, outermost, rawText } from "../read/tree";
import { entriesFor, showsEntry } from "./entry";
import { exactly, matching, type Named, parseYesNo, sameText, splitList } from "./match";
import type { Action } from "./step";

/** "group" is several radios or checkboxes, and "dropdown" any widget whose options must be clicked. */
export type Kind = "text" | "rich" | "tick" | "group" | "select" | "dropdown" | "file" | "none";

export interface Field {
  kind: Kind;
  el: Element;
  label: string;
  /** What the step wants it to hold. */
  value: string | readonly string[] | undefined;
}

export interface Choice extends Named {
  el: Element;
  chosen: boolean;
  disabled: boolean;
}

const MAX_HELD = 500;

export const isOption = (role: string): boolean => /^(option|menuitem\w*|treeitem)$/.test(role);

export const isTypable = (el: Element): boolean =>
  el.matches("textarea,input:not([type=checkbox],[type=radio],[type=button],[type=submit],[type=reset],[type=image])");

export const textOf = (value: Field["value"]): string => (typeof value === "object" ? value.join(", ") : (value ?? ""));

/** A click with no value enters nothing, unless it names an option of a field. */
export function fieldFor(survey: Survey, action: Action, el: Element, label: string): Field {
  const kind = kindOf(survey, action, el);
  const choosing = /^(select|dropdown|group)$/.test(kind) && !isOption(roleOf(el));
  const value = action.value ?? (choosing ? action.option : undefined);
  if (action.verb === "hover" || action.verb === "point") return { kind: "none", el, label, value: undefined };
  if (action.verb !== "click" || kind === "file") return { kind, el, label, value };
  if (kind === "tick") return { kind, el, label, value };
  return value && choosing && isField(roleOf(el))
    ? { kind, el, label, value }
    : { kind: "none", el, label, value: undefined };
}

function kindOf(survey: Survey, { verb, value, option }: Action, el: Element): Kind {
  const role = roleOf(el);
  if (el.matches("input[type=file]")) return "file";
  if (el.localName === "select") return "select";
  if (role === "radio") {
    const named = verb !== "click" && value !== undefined && !option;
    const peers = named ? choicesOf(survey, el) : [];
    const itself = !matching(textOf(value), peers).length && parseYesNo(textOf(value)) !== undefined;
    return named && !itself ? "group" : "tick";
  }
  if (isTickable(role) || role === "menuitemcheckbox" || (verb !== "click" && el.matches("[aria-pressed]")))
    return "tick";
  if (isTypable(el)) {
    // What is typed into a multi-select's own search box is not yet its value.
    const inner = el.matches("[role=combobox] *") && !el.matches("[role=listbox] *");
    const lists = (role === "combobox" || inner) && !el.matches("[list],[aria-haspopup=dialog],[aria-haspopup=grid]");
    const plain = !el.matches("input:not([type],[list]),[type=text]:not([list]),[type=search]:not([list])");
    return lists || (verb === "select" && !plain && el.matches("[readonly],[autocomplete=off],[aria-autocomplete]"))
      ? "dropdown"
      : "text";
  }
  if ((el as HTMLElement).isContentEditable) return "rich";
  if (/^(combobox|listbox|menu)$/.test(role) || el.matches("[aria-haspopup],[aria-expanded]")) return "dropdown";
  if (choicesOf(survey, el).length) return "group";
  // Clicking an unknown button or link to see whether it opens a list could commit.
  return el.matches("button,input,a[href],[role=button],[role=slider],[role=spinbutton]") ? "none" : "dropdown";
}

/** The options of a native select, or the radios and checkboxes of a group. */
export function choicesOf(survey: Survey, el: Element): Choice[] {
  const { guard } = survey;
  if (el.localName === "select") {
    return [...(el as HTMLSelectElement).options]
      .filter((option) => !option.hidden && !guard.excludes(option) && !guard.excludes(option.parentElement ?? option))
      .map((option) => ({
        el: option,
        names: [guard.clean(option.label)],
        value: option.value,
        chosen: option.selected,
        disabled: option.matches(":disabled"),
      }));
  }
  const box = survey.tree.byElement.get(el);
  if (!box) return [];
  const radio = el as HTMLInputElement;
  const named =
    box.role === "radio" && isNativeField(el) && radio.name && !closest(box, (at) => at.role === "radiogroup");
  const holdsPeers = (at: Box) => at.role === "radiogroup" || outermost(at, (b) => b.role === "radio").length > 1;
  const group = box.role === "radio" ? closest(box.parent, holdsPeers) : box;
  const belongs = (at: Box) =>
    named
      ? (at.el as HTMLInputElement).name === radio.name && (at.el as HTMLInputElement).form === radio.form
      : closest(at, (outer) => outer === group);
  return survey.items
    .filter((item) => isTickable(item.role) && belongs(item.box))
    .map(({ box: { el: each }, name }) => ({
      el: each,
      names: [name],
      value: attr(each, "value") || undefined,
      chosen: isChecked(each),
      disabled: each.matches(":disabled,[aria-disabled=true]"),
    }));
}

/** The two lists of a widget that moves options from "available" to "chosen". */
export function panesOf(el: Element): [HTMLSelectElement, HTMLSelectElement] | undefined {
  if (!el.matches("select[multiple]")) return undefined;
  const around = lineage(el)
    .slice(1, 5)
    .find((at) => at.querySelectorAll("select[multiple]").length > 1);
  const [from, to, third] = around?.querySelectorAll<HTMLSelectElement>("select[multiple]") ?? [];
  if (!around || !from || !to || third) return undefined;
  const follows = (a: Element, b: Element) => a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING;
  const buttons = [...around.querySelectorAll("button,a,[type=button]")].filter(
    (b) => follows(from, b) && follows(b, to),
  );
  const oneField = !from.name || !to.name || from.name.startsWith(to.name.replace(/\[\]$/, ""));
  return buttons.length > 1 && oneField ? [from, to] : undefined;
}

/** The boxes around a field that hold no other field, innermost first. */
export function wrappersOf(box: Box): Box[] {
  const wrappers: Box[] = [];
  for (let at = box.parent; at && wrappers.length < 4; at = at.parent) {
    if (/^(form|body|main|tr|section|dialog)$/.test(at.el.localName) || at.role.endsWith("dialog")) break;
    const others = outermost(at, (b) => b === box || b.role === "heading" || (isField(b.role) && b.role !== "listbox"));
    if (others.length > 1) break;
    wrappers.push(at);
  }
  return wrappers;
}

/** Gitea leaves aria-expanded set when a click elsewhere closes a list. */
function listIsHidden(el: Element): boolean {
  const lists = referenced(el, "aria-controls");
  return lists.length > 0 && lists.every((list) => getComputedStyle(list).display === "none");
}

export const isExpanded = (el: Element): boolean =>
  (el.matches("[aria-expanded=true],details[open]>summary") && !listIsHidden(el)) ||
  (!el.hasAttribute("aria-expanded") && !!el.parentElement?.matches("[role=combobox][aria-expanded=true]"));

/** What a dropdown shows: its text or its chips, which may stand beside it. */
function shownBy(survey: Survey, { el, label }: Field): string[] {
  const box = survey.tree.byElement.get(el);
  if (!box) return [];
  if (box.role === "listbox" && !el.matches("[aria-haspopup]")) {
    return outermost(box, (at) => at.el.matches("[aria-selected=true]")).map((at) => survey.text(at));
  }
  const lists = referenced(el, "aria-controls");
  const labels = referenced(el, "aria-labelledby").filter((ref) => !lineage(ref).includes(el) && !el.contains(ref));
  const skip = (at: Box) =>
    lists.includes(at.el) ||
    labels.includes(at.el) ||
    /^(option|listbox|menu|alert|status)$/.test(at.role) ||
    at.el.matches("label,legend,[aria-live],[class*=placeholder i],.default");
  const texts = (at: Box): string[] => [
    at.kids.filter((kid) => typeof kid === "string").join(" "),
    ...boxKids(at).flatMap((kid) => (skip(kid) ? [] : texts(kid))),
  ];
  const typed = isNativeField(el) ? [el.value] : [];
  let shown: string[] = [];
  for (const at of [box, ...wrappersOf(box)]) {
    shown = [...typed, ...texts(at)]
      .map((text) => survey.guard.clean(text))
      .filter((text) => /[\p{L}\p{N}]/u.test(text));
    const values = shown.filter((text) => !label.startsWith(survey.tidy(text)));
    if (values.length) return values;
  }
  // A dropdown with no label is named by its value.
  return shown;
}

const isTicked = (el: Element): boolean => isChecked(el) || el.matches("[aria-pressed=true]");

/** What a field holds, one text for each value. For a credential this must not leave the page. */
export function heldBy(survey: Survey, field: Field): string[] {
  const { el, kind } = field;
  switch (kind) {
    case "text":
      return [(el as HTMLInputElement).value].filter(Boolean);
    case "rich": {
      const box = survey.tree.byElement.get(el);
      return [squash(box && !survey.guard.isCredential(el) ? rawText(box) : (el.textContent ?? ""))].filter(Boolean);
    }
    case "tick":
      return isTicked(el) ? [field.label] : [];
    case "file":
      return [...((el as HTMLInputElement).files ?? [])].map((file) => file.name);
    case "dropdown":
      return shownBy(survey, field);
    case "none":
      return [];
    default: {
      const to = panesOf(el)?.[1];
      const held = choicesOf(survey, to ?? el).filter((choice) => to || (choice.chosen && choice.value !== ""));
      return held.map(({ names }) => names[0] ?? "");
    }
  }
}

/** What a field holds, fit to be reported. */
export function report(survey: Survey, field: Field): { held?: string } {
  if (survey.guard.isCredential(field.el)) return {};
  return { held: clip(survey.guard.clean(heldBy(survey, field).join(", ")), MAX_HELD) };
}

export function valuesFor(value: Field["value"], options: Named[]): string[] {
  return typeof value === "object" ? [...value] : splitList(value ?? "", (part) => exactly(part, options).length > 0);
}

/** Whether a dropdown that shows these texts shows this option. Some join their values, some add a count. */
export const showsChoice = (shown: string[], names: string[]): boolean =>
  [shown.join(" "), ...shown.flatMap((text) => [text, ...text.split(/, ?/)])].some((text) =>
    names.some((name) => sameText(text, name)),
  );

/** All that a select or a group offers, with both panes of a two-pane select. */
export function offersOf(survey: Survey, el: Element): Choice[] {
  const panes = panesOf(el);
  if (!panes) return choicesOf(survey, el);
  return panes.flatMap((pane, i) => choicesOf(survey, pane).map((choice) => ({ ...choice, chosen: i === 1 })));
}

export const takesSeveral = (el: Element, choices: Choice[]): boolean =>
  el.localName === "select" ? el.matches("[multiple]") : choices.some((choice) => roleOf(choice.el) !== "radio");

/** The state that a step wants of a checkbox or radio. Naming the box itself means ticking it. */
export function wantedTick({ el, value, label }: Field, verb: Action["verb"]): boolean | undefined {
  if (value === undefined) return verb !== "click" || roleOf(el) === "radio" || !isTicked(el);
  const named = matching(textOf(value), [{ names: [label], value: attr(el, "value") }]).length > 0;
  return parseYesNo(textOf(value)) ?? (named || undefined);
}

/** Whether a field holds what the step wants. */
export function holdsWanted(survey: Survey, field: Field, action: Action, locale: string): boolean {
  const { el, kind, value } = field;
  if (kind === "tick") return wantedTick(field, action.verb) === isTicked(el);
  if (value === undefined || kind === "none" || kind === "file" || survey.guard.isCredential(el)) return false;
  const held = heldBy(survey, field);
  if (!textOf(value).trim()) return !held.length;
  if (kind === "text" || kind === "rich") {
    const entries = entriesFor(el, field.label, textOf(value), locale);
    return entries.some((entry) => showsEntry(el, held[0] ?? "", entry, locale));
  }
  if (kind === "dropdown") {
    const shown = held.map((text) => ({ names: [text] }));
    return showsChoice(held, [textOf(value)]) || valuesFor(value, shown).every((one) => showsChoice(held, [one]));
  }
  const choices = offersOf(survey, el);
  return (takesSeveral(el, choices) ? valuesFor(value, choices) : [textOf(value)]).every((one) => {
    const found = matching(one, choices);
    return found.length === 1 && found[0]?.chosen;
  });
}

/** The dropdown whose list an element is in. */
export function ownerOfOption(el: Element): Element | undefined {
  const line = lineage(el).slice(1);
  if (!line.some((at) => at.matches("[role=listbox]"))) return undefined;
  const owns = (each: Element) =>
    ["aria-controls", "aria-owns"].some((name) => referenced(each, name).some((list) => line.includes(list)));
  return queryAll("[role=combobox],[aria-haspopup=listbox]").find((each) => owns(each) || line.includes(each));
}
