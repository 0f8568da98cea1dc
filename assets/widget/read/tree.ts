// One walk over the page builds a tree of what is rendered. The readers work on that tree, and
// private regions, our panel and the text of credentials are never in it.

import { attr, childrenOf, frameDocument, isElement, isOpaque } from "./dom";
import { isControl, isNativeField, isTickable, looksClickable, roleOf } from "./roles";
import type { Guard } from "./secrets";

export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Box {
  el: Element;
  role: string;
  parent: Box | undefined;
  kids: (Box | string)[];
  /** In the top window's coordinates. */
  rect: Rect;
  block: boolean;
  /** False for a wrapper that is invisible while something in it is not. */
  shown: boolean;
  inView: boolean;
  /** How many controls are inside. */
  controls: number;
  /** Its place in document order. */
  order: number;
}

export interface Tree {
  /** In document order. */
  boxes: Box[];
  byElement: Map<Element, Box>;
  /** The tops of what is in the page but not displayed, such as a closed menu. */
  folded: { el: Element; parent: Box }[];
  foreignFrames: number;
  closedRoots: number;
}

interface Surround {
  clip: Rect;
  /** Where the frame's own viewport starts. */
  x: number;
  y: number;
  pointer: boolean;
  inControl: boolean;
}

export function buildTree(guard: Guard, top: Element = document.documentElement): Tree {
  const tree: Tree = { boxes: [], byElement: new Map(), folded: [], foreignFrames: 0, closedRoots: 0 };
  const viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };

  function visit(el: Element, parent: Box | undefined, around: Surround): void {
    if (guard.excludes(el) || (isOpaque(el) && !isNativeField(el))) return;
    const style = getComputedStyle(el);
    const role = roleOf(el);
    const display = style.display;
    let own = el.getBoundingClientRect();
    let hidden = isHidden(el, style, own);
    if (hidden && (isTickable(role) || attr(el, "type") === "file")) {
      // A styled checkbox hides the real one and shows its label.
      const label = visibleLabel(guard, el);
      if (label) own = label.getBoundingClientRect();
      hidden = !label && !(display !== "none" && own.width > 4);
    } else if (hidden && role === "combobox" && el.localName === "input") {
      // A custom select keeps a transparent input for the keyboard.
      hidden = display === "none";
    }
    if (hidden) {
      if (parent) tree.folded.push({ el, parent });
      return;
    }
    const { x, y } = around;
    const rect = { left: own.left + x, top: own.top + y, right: own.right + x, bottom: own.bottom + y };
    const clip = style.position === "fixed" ? viewport : around.clip;
    const shown = style.visibility === "visible";
    const block = !/^(inline|contents)/.test(display) || el.localName === "br";
    const box: Box = {
      el,
      role,
      parent,
      kids: [],
      rect,
      block,
      shown,
      inView: overlaps(rect, clip),
      controls: 0,
      order: tree.boxes.length,
    };
    if (parent?.shown && !shown) tree.folded.push({ el, parent });
    parent?.kids.push(box);
    tree.boxes.push(box);
    tree.byElement.set(el, box);

    const pointer = style.cursor === "pointer";
    const inner = { ...around, clip, pointer, inControl: around.inControl || isControl(role) };
    if (style.overflowY !== "visible" && block && !/^(html|body)$/.test(el.localName))
      inner.clip = intersect(rect, clip);
    const frame = /^i?frame$/.test(el.localName);
    if (frame) Object.assign(inner, { clip: intersect(rect, clip), x: rect.left, y: rect.top });

    if (frame && !frameDocument(el)) tree.foreignFrames += Number(shown);
    else if (seemsClosed(el, own)) tree.closedRoots += Number(shown);
    else if (!isOpaque(el) && el.localName !== "svg" && !guard.conceals(el, style, role)) {
      const shut = el.localName === "details" && !el.hasAttribute("open");
      for (const node of childrenOf(el)) {
        if (!isElement(node)) {
          if (node.nodeType === Node.TEXT_NODE && shown && !shut) box.kids.push(node.nodeValue ?? "");
        } else if (shut && node.localName !== "summary") tree.folded.push({ el: node, parent: box });
        else visit(node, box, inner);
      }
    }

    if (!around.inControl && own.width > 0 && looksClickable(el, role, pointer && !around.pointer)) promote(box);
    if (isPartOfField(box)) box.role = "";
    if (parent) parent.controls += box.controls + Number(shown && isControl(box.role));
  }

  visit(top, undefined, { clip: viewport, x: 0, y: 0, pointer: false, inControl: false });
  return tree;
}

/** Makes a control of something that reacts to a click, unless it is the frame or label of a real one. */
function promote(box: Box): void {
  const isLabel = (at: Box) => at.el.localName === "label";
  if (box.controls || closest(box, isLabel) || outermost(box, isLabel).length) return;
  box.role = box.el.localName === "a" ? "link" : "button";
}

/** An open list of options, the input that submits a custom widget's value, or the text that shows it. */
function isPartOfField({ el, role, controls, parent }: Box): boolean {
  if (isNativeField(el)) return attr(el, "aria-hidden") === "true";
  return (role === "listbox" && controls > 0) || (role === "textbox" && parent?.role === "combobox");
}

function visibleLabel(guard: Guard, el: Element): Element | undefined {
  return guard.names.labels(el).find((label) => !guard.excludes(label) && label.getBoundingClientRect().width > 1);
}

/** The element to highlight for a box: itself, or the label that stands in for it. */
export function surfaceOf(guard: Guard, { el }: Box): Element {
  return (el.getBoundingClientRect().width <= 1 && visibleLabel(guard, el)) || el;
}

function isHidden(el: Element, style: CSSStyleDeclaration, rect: DOMRect): boolean {
  if (style.display === "contents" || /^(html|body)$/.test(el.localName)) return false;
  if (style.display === "none" || style.opacity === "0" || style.contentVisibility === "hidden") return true;
  if ((rect.width <= 1 || rect.height <= 1) && (style.overflowY !== "visible" || isNativeField(el))) {
    // A portal's empty anchor does not clip the fixed dialog inside it.
    return ![...el.querySelectorAll(":scope>*")].some((child) => getComputedStyle(child).position === "fixed");
  }
  if (!/absolute|fixed/.test(style.position) || !rect.width) return false;
  if (style.getPropertyValue("clip") === "rect(0px, 0px, 0px, 0px)") return true;
  // Parked where no scrolling reaches: a skip link, or a closed drawer.
  if (style.position === "fixed") return rect.right <= 0 || rect.bottom <= 0 || rect.left >= innerWidth;
  return (
    (rect.right <= 0 && Number.parseFloat(style.left) < 0) || (rect.bottom <= 0 && Number.parseFloat(style.top) < 0)
  );
}

/** A closed root cannot be detected, but a defined element that takes up room with nothing in it has one. */
function seemsClosed(el: Element, rect: DOMRect): boolean {
  const custom = el.localName.includes("-") && !el.shadowRoot && !el.firstChild;
  return (
    custom && rect.width > 40 && rect.height > 12 && !!el.ownerDocument.defaultView?.customElements.get(el.localName)
  );
}

const overlaps = (a: Rect, b: Rect): boolean =>
  b.top < b.bottom && a.bottom > b.top && a.top < b.bottom && a.right > b.left && a.left < b.right;

const intersect = (a: Rect, b: Rect): Rect => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

export const boxKids = (box: Box): Box[] => box.kids.filter((kid) => typeof kid !== "string");

/** The box itself or its nearest ancestor that passes the test. */
export function closest(box: Box | undefined, test: (box: Box) => unknown): Box | undefined {
  let at = box;
  while (at && !test(at)) at = at.parent;
  return at;
}

export const within = (box: Box, outer: Box): boolean => !!closest(box, (at) => at === outer);

/** The outermost boxes under this one that pass the test. */
export function outermost(box: Box, test: (box: Box) => unknown, found: Box[] = []): Box[] {
  for (const kid of boxKids(box)) {
    if (test(kid)) found.push(kid);
    else outermost(kid, test, found);
  }
  return found;
}

/** Raw visible text, with a line break around each block. Pass it through Guard.clean before it leaves. */
export function rawText(box: Box, skip?: (box: Box) => unknown): string {
  let text = "";
  for (const kid of box.kids) {
    if (typeof kid === "string") text += kid.replace(/\s+/g, " ");
    else if (!skip?.(kid)) {
      const gap = kid.block ? "\n" : isControl(kid.role) ? " " : "";
      text += gap + rawText(kid, skip) + gap;
    }
  }
  return text;
}
