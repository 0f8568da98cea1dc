// Status banners and toasts: those on the page now, and those that came and went.

import { lineage, ownerOf } from "./dom";
import { isControl, isField } from "./roles";
import { Guard } from "./secrets";
import { clip, hasWords } from "./strings";
import type { Survey } from "./survey";
import { type Box, buildTree, closest, outermost, rawText } from "./tree";

const LIVE = "[role=alert],[role=status],[aria-live=polite],[aria-live=assertive]";
// Many banners have no role, but frameworks agree on the words for them.
const WORDS = ["toast", "snackbar", "alert", "flash", "notice", "success", "error", "warning"];
const NAMED = new RegExp(`(^|[\\s_-])(${WORDS.join("|")})`, "i");

/** A cheap first test for the observer. */
export const MAYBE_BANNER = [LIVE, ...WORDS.map((word) => `[class*=${word} i]`)].join();

const MAX_LENGTH = 200;
const MAX_REMEMBERED = 10;

interface Past {
  el: Element;
  text: string;
  at: number;
  /** The banner, all in it and all around it, and a copy of those as they stood. */
  traces: Element[];
}

/** Oldest first. */
export const past: Past[] = [];

const isNamed = ({ el, block }: Box): boolean => block && NAMED.test(el.className);

function isBanner(box: Box): boolean {
  const live = box.el.matches(LIVE);
  if (!box.shown || box.controls > 3 || box.el.matches("label,legend") || !(live || isNamed(box))) return false;
  if (closest(box, (at) => isControl(at.role) || (!live && /^(row|heading)$/.test(at.role)))) return false;
  if (outermost(box, (at) => isField(at.role) || at.role === "row").length) return false;
  const text = bannerText(box);
  return hasWords(text) && text.length < 3 * MAX_LENGTH;
}

const bannerText = (box: Box): string => rawText(box, (at) => at.role === "button");

export function currentBanners(survey: Survey): string[] {
  const banners = new Set([...survey.select(LIVE), ...survey.tree.boxes.filter(isNamed)].filter(isBanner));
  const texts = [...banners]
    .sort((a, b) => a.order - b.order)
    .filter((box) => !closest(box.parent, (at) => banners.has(at)))
    .map((box) => clip(survey.guard.clean(bannerText(box)), MAX_LENGTH));
  return [...new Set(texts)];
}

/** Notes those of the elements that show a banner. It stays in the page until the private selectors are known. */
export function rememberBanners(elements: Element[]): void {
  const visible = elements.filter((el) => el.getClientRects().length && el.querySelectorAll("*").length < 100);
  if (!visible.length) return;
  const guard = new Guard(null);
  for (const el of visible) {
    const around = lineage(el);
    if (around.some((at) => guard.excludes(at) || guard.conceals(at))) continue;
    const { boxes } = buildTree(guard, el);
    if (!boxes[0] || !isBanner(boxes[0])) continue;
    const text = clip(guard.clean(bannerText(boxes[0])), MAX_LENGTH);
    const known = past.findIndex((banner) => banner.el === el && banner.text === text);
    if (known >= 0) past.splice(known, 1);
    past.push({
      el,
      text,
      at: performance.now(),
      traces: [...around, ...boxes.map((box) => box.el), ...copyInPlace(el)],
    });
    if (past.length > MAX_REMEMBERED) past.shift();
  }
}

/** A removed element no longer matches "#payroll .toast". A copy under copies of its ancestors does. */
function copyInPlace(el: Element): Element[] {
  const inert = document.implementation.createHTMLDocument();
  const copies = lineage(el, ownerOf).map((at) => inert.importNode(at, at === el));
  const inner = [...(copies[0]?.querySelectorAll("*") ?? [])];
  copies.reduce((child, parent) => parent.appendChild(child).parentElement ?? parent);
  return [...copies, ...inner];
}
