// The options of a custom dropdown: in the list that it names, or else in whatever appeared when it was opened.

import { attr, lineage, referenced } from "../read/dom";
import { isField, isTickable } from "../read/roles";
import type { Guard } from "../read/secrets";
import { hasWords } from "../read/strings";
import { type Box, boxKids, buildTree, closest, outermost, rawText, type Tree } from "../read/tree";
import { type Choice, isOption, isTypable } from "./field";

export interface Listing {
  popups: Box[];
  choices: Choice[];
  /** A field in the list that filters it. */
  filter: Element | undefined;
  loading: boolean;
}

/** Rows that speak about the search and are no result of it. */
const REMARK =
  /^(no (results?|options?|matches|data|items)|keine (ergebnisse|treffer|optionen|daten)|sin (resultados|opciones)|no se encontr|(create|add|erstellen?|crear|añadir):? ["'“„«])/i;
const LOADING = /^(loading|searching|lädt|laden|wird geladen|suche|cargando|buscando)\b.{0,20}(…|\.\.\.)$/i;

/** aria-selected alone is not enough: many lists put it on the option under the cursor. */
export function isChosen(el: Element): boolean {
  if (el.matches("[aria-checked=true],:has(input:checked),.checked,[class*='--selected'],[class*=option-selected]"))
    return true;
  return (
    el.matches("[aria-selected=true]") &&
    !el.matches("[class*=highlighted]") &&
    lineage(el).some((at) => at.matches("[aria-multiselectable=true]"))
  );
}

const hasText = (box: Box): boolean => hasWords(rawText(box));

function rowsIn(popup: Box): Box[] {
  const isRow = (box: Box) =>
    /^(link|button|listitem)$/.test(box.role) || box.el.matches("label,[data-value],[aria-selected]");
  const isLine = (box: Box) => box.block && !boxKids(box).some((kid) => kid.block && hasText(kid));
  for (const test of [(box: Box) => isOption(box.role), isRow, isLine]) {
    const rows = outermost(
      popup,
      (box) =>
        box.shown &&
        test(box) &&
        hasText(box) &&
        !outermost(box, (at) => isField(at.role) && !isTickable(at.role)).length,
    );
    if (rows.length) return rows;
  }
  return [];
}

function choiceOf(guard: Guard, row: Box): Choice {
  const { el } = row;
  const lines = rawText(row).split("\n").filter(hasWords);
  const parts = boxKids(row).filter(hasText);
  const bare = row.kids.some((kid) => typeof kid === "string" && hasWords(kid));
  // A name is often followed by a description, in a line or an element of its own.
  const names = [
    lines[0] ?? "",
    lines.join(" "),
    !bare && parts[0] && parts.length > 1 && !parts[0].el.matches("b,strong,mark,em") ? rawText(parts[0]) : "",
    attr(el, "aria-label"),
  ];
  return {
    el,
    names: [...new Set(names.map((name) => guard.clean(name)))].filter(Boolean),
    value: attr(el, "data-value") || attr(el, "value") || undefined,
    chosen: isChosen(el),
    disabled: el.matches(":disabled,[aria-disabled=true],.disabled,[class*=-disabled]"),
  };
}

const isTall = (box: Box | undefined): box is Box => !!box?.shown && box.rect.bottom - box.rect.top > 4;

function popupsOf(guard: Guard, el: Element, before: Tree): Box[] {
  const owners = [el, ...(el.parentElement?.matches("[role=combobox]") ? [el.parentElement] : [])];
  const named = owners.flatMap((owner) => [...referenced(owner, "aria-controls"), ...referenced(owner, "aria-owns")]);
  const lists = [...new Set(el.matches("[role=listbox]:not([aria-haspopup])") ? [el] : named)];
  const open = lists
    .filter((list) => list.getClientRects().length && !lineage(list).some((at) => guard.excludes(at)))
    .map((list) => buildTree(guard, list).boxes[0])
    .filter(isTall)
    .filter((list) => rowsIn(list).length);
  if (open.length) return open;

  const tree = buildTree(guard);
  const isNew = (box: Box) => box.shown && !before.byElement.get(box.el)?.shown;
  // A list for screen readers may be hidden beside the one that is drawn.
  const beside = lists.flatMap((list) => {
    const around = tree.byElement.get(list.parentElement ?? list);
    return isTall(around) && !around.el.contains(el) ? [around] : [];
  });
  if (beside.length) return beside;
  const floats = (box: Box) => /absolute|fixed/.test(getComputedStyle(box.el).position);
  const own = tree.byElement.get(el);
  const fresh = tree.boxes[0] ? outermost(tree.boxes[0], isNew) : [];
  const isList = (box: Box) => /^(listbox|menu)$/.test(box.role) || isOption(box.role);
  const listed = fresh.filter((box) => isList(box) || outermost(box, isList).length);
  if (listed.length)
    return listed
      .map((box) => (isOption(box.role) ? (box.parent ?? box) : box))
      .filter((box, i, all) => all.indexOf(box) === i);
  const aside = (box: Box) => closest(box, (at) => /^(alert|status|tooltip)$/.test(at.role));
  const near = (box: Box) => box.parent === own?.parent || box.parent === own;
  const found = fresh.filter((box) => !aside(box) && (floats(box) || outermost(box, floats).length || near(box)));
  // It was open before the step began.
  return found.length || !el.matches("[aria-expanded=true]")
    ? found
    : tree.boxes.filter((box) => box.role === "listbox" && isTall(box) && box.el !== el && floatsIn(box, floats));
}

const floatsIn = (box: Box, floats: (box: Box) => boolean): boolean => !!closest(box, floats);

export function listingOf(guard: Guard, el: Element, before: Tree): Listing {
  const popups = popupsOf(guard, el, before);
  const rows = popups.flatMap(rowsIn).map((row) => choiceOf(guard, row));
  const fields = popups.flatMap((popup) => outermost(popup, (box) => isTypable(box.el)));
  return {
    popups,
    choices: rows.filter(({ names: [name = ""] }) => !REMARK.test(name) && !LOADING.test(name)),
    filter: fields[0]?.el,
    loading:
      rows.some(({ names }) => LOADING.test(names[0] ?? "")) ||
      popups.some((popup) => popup.el.matches("[aria-busy=true]")),
  };
}
