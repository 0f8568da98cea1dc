// What an element is called. This follows the accessible-name rules, with two differences that
// no library offers: a field's value is never part of a name, and the caller can bar any element.

import {
  attr,
  backingSelect,
  childrenOf,
  isElement,
  isOpaque,
  lineage,
  ownerOf,
  parentOf,
  type Root,
  referenced,
} from "./dom";
import { holdsValue, isField, isTickable, roleOf } from "./roles";
import { groupBy, hasWords, memo, spaced, squash } from "./strings";

const FIELDS = "input:not([type=hidden],[aria-hidden=true]),select:not([aria-hidden=true]),textarea,[role=combobox]";
const SYMBOLS: Readonly<Record<string, string>> = {
  "×": "Close",
  "✕": "Close",
  "✖": "Close",
  "⋮": "More",
  "⋯": "More",
  "…": "More",
  "☰": "Menu",
  "+": "Add",
  "?": "Help",
  "⚙": "Settings",
  "✎": "Edit",
  "🗑": "Delete",
};

/** Names are raw page text: pass them through Guard.clean before they leave. */
export class Names {
  private readonly labelsByRoot = memo<Node, Map<string, Element[]>>();
  private readonly crowded = memo<Element, boolean>();
  private readonly outOfBounds = memo<Element, boolean>();

  constructor(private readonly barred: (el: Element) => boolean) {}

  /** The label elements of a field. HTMLInputElement.labels searches the page once for each field. */
  labels(el: Element): Element[] {
    const root = el.getRootNode() as Root;
    const byTarget = this.labelsByRoot(root, () =>
      groupBy(root.querySelectorAll("label[for]"), (label) => attr(label, "for")),
    );
    const around = el.closest("label");
    return (el.id && byTarget.get(el.id)) || (around ? [around] : []);
  }

  /** The name that the page's author gave by ARIA. */
  given(el: Element): string {
    // A custom select lists its own value among its labels.
    const inside = (ref: Element) => holdsValue(roleOf(el)) && lineage(ref).includes(el);
    return this.join(referenced(el, "aria-labelledby").filter((ref) => !inside(ref))) || attr(el, "aria-label");
  }

  /** The text of elements that are named from elsewhere, which counts even while they are hidden. */
  join(elements: Element[]): string {
    const allowed = elements.filter((el) => !this.isOutOfBounds(parentOf(el)));
    return squash(allowed.map((el) => this.spoken(el, true)).join(" "));
  }

  /** Whether the element is, or is in, something that is barred or typed into. */
  private isOutOfBounds(el: Element | null): boolean {
    return !!el && this.outOfBounds(el, () => this.barred(el) || isEditable(el) || this.isOutOfBounds(parentOf(el)));
  }

  /** What a field is labelled with, by markup or else by position. */
  caption(el: Element, role: string): string {
    const host = (el.getRootNode() as ShadowRoot).host;
    const select = backingSelect(el);
    // A custom select's own words say more than its tooltip, even one that is repeated as its label.
    const tip = role === "combobox" && !isOpaque(el) && el.firstChild ? tooltip(el) : "";
    const given = this.given(el);
    return (
      (select && (this.given(select) || this.join(this.labels(select)))) ||
      (given !== tip && given) ||
      this.join(this.labels(el)) ||
      (host && (this.given(host) || attr(host, "label"))) ||
      this.frameCaption(el) ||
      this.beside(el, role, true) ||
      attr(el, "placeholder") ||
      (tip ? "" : tooltip(el))
    );
  }

  /** A rich-text editor is often the body of a frame, which stands after the hidden field that has the label. */
  private frameCaption(el: Element): string {
    const frame = el.localName === "body" && el.ownerDocument.defaultView?.frameElement;
    if (!frame) return "";
    const mirror = lineage(frame)
      .slice(0, 6)
      .map((at) => at.previousElementSibling)
      .find((at) => at?.matches("textarea"));
    return (mirror && this.join(this.labels(mirror))) || attr(frame, "title");
  }

  /** The text next to a field, as far out as the field is the only one. */
  beside(el: Element, role: string, labelsOnly = false): string {
    const step = isTickable(role) ? "nextSibling" : "previousSibling";
    for (const at of lineage(el, ownerOf).slice(0, 7)) {
      if (
        /^(form|body|tr)$/.test(at.localName) ||
        (at !== el && this.crowded(at, () => at.querySelectorAll(FIELDS).length > 1))
      )
        break;
      for (let node = at[step], left = 6; node && left--; node = node[step]) {
        if (!isElement(node)) {
          if (!labelsOnly && node.nodeType === Node.TEXT_NODE && hasWords(node.nodeValue ?? ""))
            return node.nodeValue ?? "";
          continue;
        }
        if (node.matches(FIELDS) || node.querySelector(FIELDS)) return "";
        if (node.matches("a,button,h1,h2") || (labelsOnly && !node.matches("label,:has(>label)"))) continue;
        const text = squash(this.spoken(node));
        if (hasWords(text)) return text.length <= 80 ? text : "";
      }
    }
    return "";
  }

  /** The name of a control, or the best guess at one. */
  control(el: Element, role: string): string {
    if (isField(role)) {
      return (
        this.caption(el, role) ||
        (isTickable(role) && this.content(el)) ||
        (role === "combobox" && this.content(el)) ||
        tooltip(el) ||
        this.beside(el, role) ||
        spaced(attr(el, "name"))
      );
    }
    if (el.localName === "input") {
      const input = el as HTMLInputElement;
      return this.given(el) || attr(el, "alt") || input.value || tooltip(el) || input.type;
    }
    const host = (el.getRootNode() as ShadowRoot).host;
    const text = this.given(el) || this.content(el);
    if (/\p{L}/u.test(text)) return text;
    const hint = tooltip(el) || (host && (this.given(host) || tooltip(host))) || this.join(this.labels(el));
    if (hasWords(text)) return `${hint || this.icon(el)} ${text}`;
    return hint || SYMBOLS[text.replace("\ufe0f", "")] || this.icon(el) || text;
  }

  content(el: Element): string {
    let text = "";
    if (isOpaque(el) || this.barred(el)) return text;
    for (const node of childrenOf(el)) text += this.spoken(node);
    return squash(text);
  }

  private spoken(node: Node, named = false): string {
    if (!isElement(node)) return node.nodeType === Node.TEXT_NODE ? (node.nodeValue ?? "") : "";
    const role = roleOf(node);
    if (this.barred(node) || isOpaque(node) || holdsValue(role) || node.localName === "input") return " ";
    const style = getComputedStyle(node);
    if (!named) {
      // All of a closed menu may be invisible, and its entries still have names.
      const faded = style.visibility === "hidden" && getComputedStyle(parentOf(node) ?? node).visibility !== "hidden";
      const hidden = style.display === "none" || faded || attr(node, "aria-hidden") === "true";
      if (hidden || /^(menu|group|tooltip)$/.test(role)) return "";
    }
    const own = attr(node, "aria-label") || attr(node, "alt");
    if (own) return ` ${own} `;
    if (node.localName === "svg") return ` ${node.querySelector("title")?.textContent ?? ""} `;
    let text = "";
    for (const child of childrenOf(node)) text += this.spoken(child);
    // A count in a badge is set off by a margin, not by a space.
    const inline = /^(inline|contents)$/.test(style.display) && node.localName !== "br" && !/^\d+$/.test(text);
    return inline ? text : ` ${text} `;
  }

  /** Icon sets spell the picture's name in a class, an attribute or a file name. */
  icon(el: Element): string {
    const inner = childrenOf(el)
      .filter(isElement)
      .flatMap((child) => [child, ...child.querySelectorAll("*")]);
    for (const part of [...inner.slice(0, 8), el]) {
      if (this.isOutOfBounds(part)) continue;
      const classes = [...attr(part, "class").matchAll(/(?:^|\s)(?:\w*icons?|fa|bi|mdi|pi|ti|lucide)-([a-z][a-z-]+)/g)];
      const name =
        tooltip(part) ||
        attr(part, "data-icon") ||
        attr(part, "icon").replace(/.*:/, "") ||
        (part.localName.endsWith("icon") && (attr(part, "name") || part.textContent)) ||
        (part.localName === "use" && attr(part, "href").replace(/.*#(icon-)?/, "")) ||
        attr(part, "data-testid").match(/^(\w+)Icon$/)?.[1] ||
        classes.map((m) => m[1]).find((word) => !/^(solid|regular|light|fw|lg|sm|only|button|btn)$/.test(word ?? "")) ||
        attr(part, "src").match(/^[^?]*\/([a-z_-]{3,20})\.(svg|png|gif)$/i)?.[1];
      if (name) return tooltip(part) || `${spaced(name).toLowerCase()} icon`;
    }
    return "";
  }
}

const isEditable = (el: Element): boolean => /^(textbox|searchbox|spinbutton)$/.test(roleOf(el));

function tooltip(el: Element): string {
  const name = el
    .getAttributeNames()
    .find((a) => /^(title|data-(.*-)?(tooltip|tip|title)(-content)?)$/.test(a) && attr(el, a));
  return name ? attr(el, name) : "";
}
