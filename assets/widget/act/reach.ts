// Whether a pointer can get at an element.

import { isPanel, lineage } from "../read/dom";
import { isControl, isField, roleOf } from "../read/roles";
import { clip } from "../read/strings";
import type { Survey } from "../read/survey";
import { type Box, closest, surfaceOf } from "../read/tree";
import { viewOf } from "./events";
import { wrappersOf } from "./field";

const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
] as const;

/** The topmost element of the page at a point. Our panel is not in the way, since the user can move it. */
function elementAt(root: Document | ShadowRoot, x: number, y: number): Element | undefined {
  const top = root.elementsFromPoint(x, y).find((el) => !lineage(el).some(isPanel));
  const inner = top?.shadowRoot && top.shadowRoot !== root ? elementAt(top.shadowRoot, x, y) : undefined;
  return inner ?? top;
}

function hitsOn(el: Element): Element[] {
  const rects = [...el.getClientRects()];
  const { left, top, width, height } = rects.find((rect) => rect.width > 1) ?? el.getBoundingClientRect();
  return SPOTS.flatMap(([across, down]) => {
    let x = left + width * across;
    let y = top + height * down;
    let hit = elementAt(el.ownerDocument, x, y);
    for (let frame = viewOf(el).frameElement; frame; frame = viewOf(frame).frameElement) {
      const rect = frame.getBoundingClientRect();
      x += rect.left + frame.clientLeft;
      y += rect.top + frame.clientTop;
      const outer = elementAt(frame.ownerDocument, x, y);
      if (outer !== frame) hit = outer;
    }
    return hit ?? [];
  });
}

/** The part of an element that a click in its middle lands on. A control inside it, such as a chip's ×, is spared. */
export function hitOn(el: Element): Element {
  const { left, top, width, height } = el.getBoundingClientRect();
  const hit = elementAt(el.ownerDocument, left + width / 2, top + height / 2);
  const line = hit ? lineage(hit) : [];
  const inner = line.slice(0, Math.max(line.indexOf(el), 0));
  const spared = (at: Element) =>
    isControl(roleOf(at)) || at.matches("[onclick],[class*=remove],[class*=delete],[class*=clear],[class*=close]");
  // An option or a menu item may be no more than the frame of its link.
  const framed = !isField(roleOf(el)) && el.children.length === 1 && el.firstElementChild?.matches("a[href]");
  return hit && inner.length && (framed || !inner.some(spared)) ? hit : el;
}

/** What the user sees of a field: a custom select keeps only a sliver of an input for the keyboard. */
export function visiblePart(survey: Survey, box: Box): Element {
  const surface = surfaceOf(survey.guard, box);
  if (surface !== box.el || box.role !== "combobox" || box.rect.right - box.rect.left > 30) return surface;
  return wrappersOf(box).find(({ rect }) => rect.right - rect.left > 30)?.el ?? surface;
}

export function reveal(box: Box, surface: Element): void {
  const { top, bottom } = box.rect;
  const cut = (top < 0 || bottom > innerHeight) && bottom - top < innerHeight;
  if (!box.inView || cut) centre(surface);
}

export const centre = (el: Element): void =>
  el.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });

/** The name of what lies over an element, or undefined if some part of it is free. */
export function coverOf(survey: Survey, box: Box, surface: Element): string | undefined {
  const line = lineage(box.el);
  const own = [box.el, surface, ...survey.guard.names.labels(box.el)];
  const inField = isField(box.role)
    ? wrappersOf(box)
        .slice(0, 2)
        .map(({ el }) => el)
    : [];
  const isOwn = (hit: Element) => {
    const around = lineage(hit);
    if (around.some((at) => own.includes(at))) return true;
    if (line.includes(hit)) return !hit.matches("html,body");
    // A placeholder or a drawn tick lies over the real input.
    return around.slice(0, 4).some((at) => inField.includes(at)) && hit.getBoundingClientRect().height < 80;
  };
  const hits = hitsOn(surface);
  const inert = line.some((at) => at.hasAttribute("inert"));
  if (!inert && (!hits.length || hits.some(isOwn))) return undefined;
  const over = hits[0] && survey.tree.byElement.get(hits[0]);
  const cover = closest(over, (at) => /fixed|absolute|sticky/.test(getComputedStyle(at.el).position)) ?? over;
  const dialog = survey.dialog && !line.includes(survey.dialog.box.el) ? survey.dialog.name : "";
  if (dialog || !cover || line.includes(cover.el)) return dialog;
  return clip(survey.guard.clean(survey.guard.names.given(cover.el)) || survey.text(cover), 60);
}
