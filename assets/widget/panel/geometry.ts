import { dockable } from "./place.ts";

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Berth is where the panel goes so as not to cover a target. */
export type Berth = "home" | "left" | "right" | "away";

const area = (box: Box) => Math.max(0, box.right - box.left) * Math.max(0, box.bottom - box.top);

const overlap = (a: Box, b: Box): Box => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

function parentOf(element: Element): Element | null {
  return element.assignedSlot ?? element.parentElement ?? (element.getRootNode() as ShadowRoot).host ?? null;
}

/** The part of an element that can be seen in the top window, or nothing if it is scrolled out of sight. */
export function visibleBox(element: Element): Box | undefined {
  let box: Box = element.getBoundingClientRect();
  const view = element.ownerDocument.defaultView;
  if (!view) return undefined;
  for (let at: Element | null = element; at && at !== view.document.body; at = parentOf(at)) {
    const { overflow, position } = view.getComputedStyle(at);
    if (at !== element && /auto|scroll/.test(overflow)) box = overlap(box, at.getBoundingClientRect());
    // What is taken out of the flow may stand outside the scrollers around it.
    if (position === "fixed" || position === "absolute") break;
  }
  box = overlap(box, { left: 0, top: 0, right: view.innerWidth, bottom: view.innerHeight });
  const frame = view === window ? null : view.frameElement;
  if (frame) {
    const { left, top } = frame.getBoundingClientRect();
    const [x, y] = [left + frame.clientLeft, top + frame.clientTop];
    const opening = visibleBox(frame);
    if (!opening) return undefined;
    box = overlap({ left: box.left + x, top: box.top + y, right: box.right + x, bottom: box.bottom + y }, opening);
  }
  return box.right >= box.left && box.bottom >= box.top ? box : undefined;
}

/** A wide Zone is still plain to see with one end under the panel. A small control is not. */
export function berthFor(target: Box, panel: HTMLElement): Berth {
  const { top, bottom, width } = panel.getBoundingClientRect();
  const room = document.documentElement.clientWidth;
  const tolerance = target.right - target.left > width ? 0.4 : 0;
  const clear = (left: number, right: number) =>
    area(overlap(target, { left, right, top, bottom })) <= tolerance * area(target);
  if (panel.dataset.dock && matchMedia(dockable).matches) return "home";
  const reach = width + 24;
  const home = Math.max(width, room - Number.parseFloat(getComputedStyle(panel).getPropertyValue("--right")));
  if (clear(home - width - 8, home + 8)) return "home";
  if (clear(0, reach)) return "left";
  return clear(room - reach, room) ? "right" : "away";
}

/** Around a menu the hint stands aside: above or below, it would come under the mouse and close the menu. */
export function hintPlace(target: Box, { offsetWidth, offsetHeight }: HTMLElement, aside: boolean) {
  const margin = 12;
  const within = (at: number, room: number) => Math.max(4, Math.min(at, room - 4));
  const room = document.documentElement.clientWidth - offsetWidth;
  const sides = aside ? [target.right + margin, target.left - margin - offsetWidth] : [];
  const side = sides.find((left) => left === within(left, room));
  const above = target.top - offsetHeight - margin;
  const top = side ? (target.top + target.bottom - offsetHeight) / 2 : above > 0 ? above : target.bottom + margin;
  return { left: side ?? within(target.left - 4, room), top: within(top, innerHeight - offsetHeight) };
}
