// Controls inside a closed menu, tab or section, each with the visible control that reveals it.

import { attr, lineage, referenced } from "./dom";
import { isControl, roleOf } from "./roles";
import type { Item, Survey } from "./survey";
import { type Box, closest, outermost } from "./tree";

export interface Folded {
  name: string;
  role: string;
  el: Element;
  opener: Item;
}

const CONTROLS = "a[href],button,input,select,textarea,[role]";
const MAX_FOLDED = 500;

export function foldedControls(survey: Survey): Folded[] {
  const { guard, tree } = survey;
  const controllers = new Map<Element, Item>();
  for (const item of survey.items) for (const el of referenced(item.box.el, "aria-controls")) controllers.set(el, item);

  const found: Folded[] = [];
  for (const { el, parent } of tree.folded) {
    if (!el.firstElementChild || found.length > MAX_FOLDED) continue;
    const tab = attr(el, "role") === "tabpanel" ? referenced(el, "aria-labelledby")[0] : undefined;
    const title = tab ?? foldingTitle(el);
    const opener = controllers.get(el) ?? survey.itemAt(title ? tree.byElement.get(title) : openerBeside(el, parent));
    if (opener?.kind !== "control") continue;
    for (const inner of [el, ...el.querySelectorAll(CONTROLS)].slice(0, 100)) {
      const role = roleOf(inner);
      if (!isControl(role) || inner.matches("select *")) continue;
      if (lineage(inner).some((at) => guard.excludes(at) || (at !== inner && guard.conceals(at)))) continue;
      const name = survey.tidy(guard.names.control(inner, role));
      if (name) found.push({ name, role, el: inner, opener });
    }
  }
  return found;
}

/** The control that is all of the heading before a section. */
function foldingTitle({ previousElementSibling: heading }: Element): Element | undefined {
  const control = heading?.matches("h2,h3,h4,legend") && heading.querySelector("button,[href^='#']");
  return control && control.textContent.trim() === heading?.textContent.trim() ? control : undefined;
}

function openerBeside(el: Element, parent: Box): Box | undefined {
  const around = closest(parent, (box) => isControl(box.role));
  if (around) return around;
  const controls =
    parent.controls === 1 || parent.el.localName === "details" ? outermost(parent, (box) => isControl(box.role)) : [];
  const opener = controls[0];
  const menu = el.matches("ul,menu,[role=menu],[popover],details>*,:has(>a+a,>button+button)");
  return opener && (menu || opener.el.matches("[aria-haspopup],[aria-expanded]")) ? opener : undefined;
}
