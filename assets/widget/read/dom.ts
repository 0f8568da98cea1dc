// The page as it is rendered: through open shadow roots, slots and same-origin frames.
// Nothing here uses instanceof, because each frame has classes of its own.

export type Root = Document | ShadowRoot;

export const isElement = (node: Node): node is Element => node.nodeType === Node.ELEMENT_NODE;

export const attr = (el: Element, name: string): string => el.getAttribute(name)?.trim() ?? "";

/** The document of a frame, or null for another origin's and for any other element. */
export const frameDocument = (el: Element): Document | null =>
  isFrame(el) ? (el as HTMLIFrameElement).contentDocument : null;

export const isFrame = ({ localName }: Element): boolean => localName === "iframe" || localName === "frame";

export function childrenOf(el: Element): Node[] {
  const frame = frameDocument(el)?.documentElement;
  if (frame) return [frame];
  const nodes = (el.localName === "slot" && (el as HTMLSlotElement).assignedNodes?.()) || [];
  // Several times faster than iterating childNodes.
  if (!nodes.length) for (let node = (el.shadowRoot ?? el).firstChild; node; node = node.nextSibling) nodes.push(node);
  return nodes;
}

/** The parent in the markup, or else the shadow host or frame. */
export function ownerOf(el: Element): Element | null {
  if (el.parentElement || el.parentNode === document) return el.parentElement;
  const root = el.parentNode as Root | null;
  return (root && ("host" in root ? root.host : root.defaultView?.frameElement)) ?? null;
}

export const parentOf = (el: Element): Element | null => el.assignedSlot ?? ownerOf(el);

/** The element and its ancestors, innermost first. */
export function lineage(el: Element, up = parentOf): Element[] {
  const line: Element[] = [];
  for (let at: Element | null = el; at; at = up(at)) line.push(at);
  return line;
}

export const isPanel = (el: Element): boolean => el.localName === "lotse-assistant";

/** Every shadow root and frame document under start, except those of the panel. */
export function rootsUnder(start: Root | Element, found: Root[] = []): Root[] {
  const walker = document.createTreeWalker(start, NodeFilter.SHOW_ELEMENT);
  for (let el = start as Element | null; el; el = walker.nextNode() as Element | null) {
    const root = el.shadowRoot ?? frameDocument(el);
    if (root && !isPanel(el)) {
      found.push(root);
      rootsUnder(root, found);
    }
  }
  return found;
}

export const allRoots = (): Root[] => rootsUnder(document, [document]);

export function isSelector(selector: string): boolean {
  try {
    document.createDocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}

/** What a selector matches in any root. An invalid one matches nothing. */
export const queryAll = (selector: string, roots = allRoots()): Element[] =>
  isSelector(selector) ? roots.flatMap((root) => [...root.querySelectorAll(selector)]) : [];

/** The elements that an attribute such as aria-labelledby names by id. */
export function referenced(el: Element, name: string): Element[] {
  const ids = attr(el, name);
  return ids ? ids.split(/\s+/).flatMap((id) => (el.getRootNode() as Root).getElementById?.(id) ?? []) : [];
}

/** The hidden select that a custom dropdown stands in for. Libraries put their widget right after it. */
export function backingSelect(el: Element): HTMLSelectElement | undefined {
  if (el.localName === "select") return undefined;
  for (let at = el.closest("[role=combobox]"), left = 4; at && left--; at = at.parentElement) {
    const before = at.previousElementSibling;
    if (before?.matches("select[aria-hidden=true],select[hidden],select[tabindex='-1']"))
      return before as HTMLSelectElement;
    if (at !== el && at.matches("form,:has(>label)")) break;
  }
  return undefined;
}

const OPAQUE = new Set(
  "script style template noscript head select textarea datalist object canvas video audio".split(" "),
);

/** Elements whose children are not the page's text. */
export const isOpaque = (el: Element): boolean => OPAQUE.has(el.localName);
