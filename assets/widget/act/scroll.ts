// Lists that render only the rows in view.

import { type Box, boxKids } from "../read/tree";
import { viewOf } from "./events";
import type { Observer } from "./observer";

const SWEEP_MS = 10_000;
const RENDER_MS = 120;

/** How much of its height a box fills with what is rendered. */
function coverage(box: Box): number {
  let top = Number.POSITIVE_INFINITY;
  let bottom = Number.NEGATIVE_INFINITY;
  const visit = (at: Box) => {
    if (at.kids.some((kid) => typeof kid === "string" && kid.trim())) {
      top = Math.min(top, at.rect.top);
      bottom = Math.max(bottom, at.rect.bottom);
    }
    boxKids(at).forEach(visit);
  };
  visit(box);
  return bottom > top ? (bottom - top) / box.el.scrollHeight : 1;
}

export const virtualLists = (boxes: Box[]): Element[] =>
  boxes
    .filter((box) => {
      const { el } = box;
      if (!box.block || box.rect.bottom - box.rect.top < 40 || el.scrollHeight < el.clientHeight * 1.3) return false;
      const scrolls = el === el.ownerDocument.scrollingElement || !/visible|clip/.test(getComputedStyle(el).overflowY);
      return scrolls && coverage(box) < 0.8;
    })
    .map(({ el }) => el);

async function scrollTo(observer: Observer, list: Element, top: number): Promise<void> {
  const before = list.scrollTop;
  list.scrollTo({ top, behavior: "instant" });
  if (list.scrollTop === before) return;
  // The browser's own event would wait for the next frame.
  const whole = list === list.ownerDocument.scrollingElement;
  (whole ? list.ownerDocument : list).dispatchEvent(new (viewOf(list).Event)("scroll", { bubbles: whole }));
  await observer.next(RENDER_MS);
  await observer.turn();
}

/** Pages through a list from its top until the test finds something. Otherwise it scrolls back. */
export async function sweep<T>(observer: Observer, list: Element, test: () => T): Promise<T | undefined> {
  const start = list.scrollTop;
  const deadline = performance.now() + SWEEP_MS;
  for (let top = 0; performance.now() < deadline; top += list.clientHeight * 0.9) {
    await scrollTo(observer, list, top);
    await observer.until(() => !observer.traffic.reads);
    const found = test();
    if (found) return found;
    if (!list.clientHeight || top + list.clientHeight >= list.scrollHeight) break;
  }
  await scrollTo(observer, list, start);
  return undefined;
}
