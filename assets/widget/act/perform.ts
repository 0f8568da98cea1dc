// Doing a step.

import { lineage } from "../read/dom";
import { roleOf } from "../read/roles";
import type { Survey } from "../read/survey";
import type { Deed, Miss } from "./deed";
import { Dropdown } from "./dropdown";
import { entriesFor, showsEntry } from "./entry";
import { blur, fire, focus, insertRich, key, mouse, press, selectContents, type, viewOf } from "./events";
import {
  type Choice,
  heldBy,
  holdsWanted,
  isExpanded,
  offersOf,
  ownerOfOption,
  panesOf,
  takesSeveral,
  textOf,
  valuesFor,
  wantedTick,
} from "./field";
import { matching, nearest } from "./match";
import { hitOn } from "./reach";
import type { Outcome } from "./step";

type Entered = Miss | ((survey: Survey) => boolean);

async function click(deed: Deed): Promise<Outcome> {
  const { observer, field } = deed;
  const owner = deed.commit === "autosave" ? ownerOfOption(field.el) : undefined;
  let picker = false;
  observer.on(viewOf(field.el), "click", (event) => {
    if (!(event.composedPath()[0] as Element).matches?.("input[type=file]")) return;
    picker = true;
    event.preventDefault();
  });
  press(hitOn(field.el));
  await observer.turn();
  if (picker) return { state: "failed", reason: "handover", messages: [] };
  if (owner && isExpanded(owner)) await new Dropdown(deed, { ...field, el: owner, kind: "dropdown" }).close();
  return deed.verifyClick();
}

async function enterText(deed: Deed): Promise<Entered> {
  const { field, observer, setting } = deed;
  const input = field.el as HTMLInputElement;
  if (input.matches("[readonly]")) return { reason: "not_editable" };
  const entries = entriesFor(input, field.label, textOf(field.value), setting.locale);
  // A field that may save by itself gets one try.
  for (const entry of deed.commit ? entries.slice(0, 1) : entries) {
    type(input, entry);
    await observer.turn();
    // A date picker takes typed text on Enter. Anywhere else that key could submit the form.
    if (isExpanded(input) && input.matches("[aria-haspopup=dialog],[aria-haspopup=grid]")) key(input, "Enter");
    fire(input, "change");
    blur(input);
    await observer.turn();
    if (entries.length > 1) await observer.quiet(25, 50);
    if (showsEntry(input, input.value, entry, setting.locale) && !input.matches("[aria-invalid=true]")) break;
  }
  if (!entries.length) return { reason: "bad_value" };
  return (survey) => {
    const now = deed.current(survey);
    return entries.some((entry) => showsEntry(now.el, heldBy(survey, now)[0] ?? "", entry, setting.locale));
  };
}

async function enterRich({ field: { el, value }, observer }: Deed): Promise<void> {
  selectContents(el);
  await observer.quiet(20, 40);
  insertRich(el, textOf(value));
  await observer.turn();
  blur(el);
}

async function tick(deed: Deed, el: Element): Promise<void> {
  press(el);
  await deed.observer.turn();
  blur(el);
}

function setSelected(select: HTMLSelectElement, wanted: (option: HTMLOptionElement) => boolean): void {
  focus(select);
  if (select.multiple) for (const option of select.options) option.selected = wanted(option);
  else select.selectedIndex = [...select.options].findIndex(wanted);
  fire(select, "input");
  fire(select, "change");
}

/** Moves options to the other pane of a two-pane select, by a double click or else by the button for it. */
async function move(deed: Deed, from: HTMLSelectElement, choices: Choice[], back: boolean): Promise<void> {
  const [first] = choices;
  if (!first) return;
  setSelected(from, (option) => choices.some(({ el }) => el === option));
  mouse(first.el, "dblclick", { detail: 2 });
  await deed.observer.turn();
  if (!from.selectedOptions.length) return;
  const around = lineage(from).find((at) => at.querySelectorAll("select[multiple]").length > 1);
  const names = back
    ? /^(<|‹|←|remove|entfernen|quitar)$/i
    : /^(>|›|→|add|choose|hinzufügen|auswählen|añadir|elegir)$/i;
  const button = [...(around?.querySelectorAll("[type=button],a[href='#']") ?? [])].find((el) =>
    names.test(deed.before.guard.names.control(el, "button").trim()),
  );
  if (button) press(button);
}

/** A native select, or a group of radios or checkboxes. Nothing is touched unless every value is found. */
async function chooseListed(deed: Deed): Promise<Miss | undefined> {
  const { el, value } = deed.field;
  const emptied = !textOf(value).trim();
  let choices = offersOf(deed.before, el);
  const several = takesSeveral(el, choices);
  const values = () => (emptied ? [] : several ? valuesFor(value, choices) : [textOf(value)]);
  // A list that depends on another field fills late.
  if (el.localName === "select" && choices.length < 2) {
    await deed.observer.until(() => {
      choices = offersOf(deed.before, el);
      return values().every((one) => matching(one, choices).length);
    });
  }
  const wanted: Choice[] = [];
  for (const one of values()) {
    const found = matching(one, choices).filter((choice) => !choice.disabled);
    const usable = choices.filter((choice) => !choice.disabled && choice.value !== "");
    if (!found.length) return { reason: "no_option", options: nearest(one, usable) };
    if (found.length > 1)
      return { reason: "ambiguous_option", options: found.slice(0, 8).map(({ names }) => names[0] ?? "") };
    wanted.push(...found);
  }
  const blank = choices.find((choice) => choice.value === "" && !choice.disabled);
  if (emptied && !several) {
    if (!blank) return { reason: "bad_value" };
    wanted.push(blank);
  }
  const toggled =
    emptied && several ? choices.filter((choice) => choice.chosen) : wanted.filter((choice) => !choice.chosen);
  const panes = panesOf(el);
  if (panes) await move(deed, panes[emptied ? 1 : 0], toggled, emptied);
  else if (el.localName === "select") {
    const kept = (option: HTMLOptionElement) => several && !emptied && option.selected;
    setSelected(el as HTMLSelectElement, (option) => kept(option) || wanted.some((choice) => choice.el === option));
    blur(el);
  } else for (const choice of toggled) await tick(deed, choice.el);
  return undefined;
}

async function enter(deed: Deed): Promise<Entered> {
  const { field, action, setting } = deed;
  const holds = (survey: Survey) => holdsWanted(survey, deed.current(survey), action, setting.locale);
  switch (field.kind) {
    case "text":
      return enterText(deed);
    case "rich":
      await enterRich(deed);
      return holds;
    case "tick": {
      const wanted = wantedTick(field, action.verb);
      if (wanted === undefined || (!wanted && roleOf(field.el) === "radio")) return { reason: "bad_value" };
      await tick(deed, field.el);
      return (survey) => heldBy(survey, deed.current(survey)).length === Number(wanted);
    }
    case "select":
    case "group":
      return (await chooseListed(deed)) ?? holds;
    case "dropdown":
      return new Dropdown(deed, field).choose();
    default:
      return { reason: "not_editable" };
  }
}

export async function carryOut(deed: Deed): Promise<Outcome> {
  if (deed.field.kind === "none" && deed.action.verb === "click") return click(deed);
  const entered = await enter(deed);
  return typeof entered === "function" ? deed.verifyValue(entered) : deed.fail(entered);
}
