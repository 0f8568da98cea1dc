// What is known of a step before anything is done.

import { attr, lineage } from "../read/dom";
import { isField, roleOf } from "../read/roles";
import { fold } from "../read/strings";
import type { Survey } from "../read/survey";
import { addressOf, commitOf, namesAction } from "./commit";
import { entriesFor } from "./entry";
import { type Field, holdsWanted, isExpanded, isOption, ownerOfOption, textOf } from "./field";
import { isChosen } from "./options";
import type { Action, Handover, Judgement } from "./step";

const UPLOADING =
  /upload|attach|browse|choose|select|drop|file|hochladen|anhangen|datei|durchsuchen|subir|adjuntar|archivo|examinar/;
const NEEDS_GESTURE =
  /^(copy\b|copiar\b|full ?screen|vollbild|pantalla completa|print$|drucken$|imprimir$)|kopieren$|clipboard|zwischenablage|portapapeles/;

const hasClass = (el: Element | null, words: RegExp): boolean =>
  !!el && [...el.classList].some((name) => words.test(name));

function clickIsMet(survey: Survey, field: Field): boolean {
  const { el } = field;
  const role = roleOf(el);
  if (isExpanded(el)) return true;
  if (role === "tab" && el.hasAttribute("aria-selected")) return attr(el, "aria-selected") === "true";
  if (isOption(role) || ownerOfOption(el)) return role !== "menuitem" && !isField(role) && isChosen(el);
  const address = addressOf(el);
  if (address && !attr(el, "href").startsWith("#")) return address.href === location.href && !commitOf(survey, field);
  // Without ARIA, frameworks agree on a few words for an active tab and an open menu.
  const marked = (words: RegExp) =>
    hasClass(el, words) || (!!el.parentElement?.matches("li,[class*=dropdown]") && hasClass(el.parentElement, words));
  const inTabs = el.matches("[href^='#']") && hasClass(el.parentElement?.parentElement ?? null, /(^|-)(tabs|pills)$/);
  if (role === "tab" || inTabs || el.matches("[data-tab],[data-toggle=tab],[data-bs-toggle=tab]")) {
    return marked(/^(is-)?(active|selected)$/);
  }
  if (el.hasAttribute("aria-expanded") || commitOf(survey, field) === "submit" || namesAction(field.label))
    return false;
  const opens = el.matches("[aria-haspopup],[data-toggle],[data-bs-toggle],[class*=dropdown],[class*=toggle]");
  const next = el.nextElementSibling;
  const menu = next?.matches("[role=menu],[id*=menu i],[class*=menu i]") && survey.tree.byElement.get(next);
  return (
    (opens && marked(/^show$|(^|-)(open|expanded)$/)) ||
    (!!menu && menu.shown && menu.controls > 1 && !menu.el.matches("nav"))
  );
}

export function isMet(survey: Survey, action: Action, field: Field, locale: string): boolean {
  if (action.verb === "point") return false;
  if (action.verb === "hover") return isExpanded(field.el);
  if (field.kind === "none") return action.verb === "click" && clickIsMet(survey, field);
  return holdsWanted(survey, field, action, locale);
}

function opensFilePicker(el: Element, label: string): boolean {
  if (el.closest("label")?.control?.matches("[type=file]")) return true;
  if (el.matches("[type=submit],a[href]:not([href='#'])") || !UPLOADING.test(fold(label))) return false;
  // A styled button, with the real input hidden beside it.
  return lineage(el)
    .slice(0, 3)
    .some(
      (at) =>
        !at.matches("form,body,main") &&
        [...at.querySelectorAll(":scope>[type=file]")].some(
          (input) => input.clientWidth < 2 || getComputedStyle(input).opacity === "0",
        ),
    );
}

/** A link that opens another window or another program. */
export function leadsElsewhere(el: Element): boolean {
  const link = el.closest("a[href]");
  const address = link && addressOf(link);
  return !!link && !!address && (attr(link, "target") === "_blank" || !/^(https?|blob|data):$/.test(address.protocol));
}

function handoverOf(survey: Survey, { verb }: Action, { el, kind, label, value }: Field): Handover | null {
  if (verb === "point") return null;
  if (verb === "hover") return "hover";
  if (kind === "file" || (!isField(roleOf(el)) && opensFilePicker(el, label))) return "file";
  if (survey.guard.isCredential(el)) return "credential";
  if (verb !== "click") return value === undefined && kind !== "tick" && kind !== "none" ? "no_value" : null;
  if (kind !== "none") return null;
  const native = el.matches("[type=color],[data-clipboard-text],[data-clipboard-target],[formtarget=_blank]");
  return native || leadsElsewhere(el) || (!addressOf(el) && !isField(roleOf(el)) && NEEDS_GESTURE.test(fold(label)))
    ? "gesture"
    : null;
}

export function judgeField(survey: Survey, action: Action, field: Field, locale: string): Judgement {
  const handover = handoverOf(survey, action, field);
  const passive = action.verb === "hover" || action.verb === "point";
  const typed = field.kind === "text" && field.value !== undefined && !handover;
  const entry = typed ? entriesFor(field.el, field.label, textOf(field.value), locale)[0] : undefined;
  return {
    met: isMet(survey, action, field, locale),
    commit: passive ? null : commitOf(survey, field),
    handover,
    ...(entry !== undefined && { entry }),
  };
}
