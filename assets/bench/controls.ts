// Scores the readers against the browser's own accessibility tree, which shares no code with them.

import type { Page } from "@playwright/test";
import type { Element as PageElement } from "../widget/protocol.gen.ts";

interface Control {
  el: Element;
  name: string;
}

declare global {
  var controls: Control[];
}

export interface Score {
  total: number;
  missed: string[];
}

const OPERABLE =
  /^(button|link|tab|textbox|searchbox|spinbutton|slider|combobox|listbox|checkbox|switch|radio|menuitem\w*|treeitem|Date\w*|DisclosureTriangle\w*)$/;

/** Puts the controls that Chromium exposes, and that take up room, into the page as `controls`. */
export async function markControls(page: Page): Promise<void> {
  const cdp = await page.context().newCDPSession(page);
  await page.evaluate("controls = []");
  const { nodes } = await cdp.send("Accessibility.getFullAXTree");
  for (const { ignored, role, name, backendDOMNodeId } of nodes) {
    if (ignored || !OPERABLE.test(role?.value)) continue;
    const { object } = await cdp.send("DOM.resolveNode", { backendNodeId: backendDOMNodeId });
    await cdp.send("Runtime.callFunctionOn", {
      objectId: object.objectId,
      functionDeclaration: String(function (this: Element, name: string) {
        const { width, height } = this.getBoundingClientRect();
        const visible = width > 1 && height > 1 && this.checkVisibility({ opacityProperty: true });
        if (visible && this.getRootNode() === document) controls.push({ el: this, name });
      }),
      arguments: [{ value: String(name?.value ?? "").trim() }],
    });
  }
  await cdp.detach();
}

/** `named` is the outline's share of the controls in view, and `found` that of find_elements of all with a name. */
export function score(page: Page): Promise<{ named: Score; found: Score }> {
  return page.evaluate(async () => {
    const locate = (elements: PageElement[] = []) =>
      elements.flatMap((element) => (!element.zone && readers.resolve(element, [])) || []);
    // A widget and its inner input are one control, and so are two links to one place.
    const is = (el: Element, other: Element) =>
      el.contains(other) ||
      other.contains(el) ||
      (el.matches("a[href]:not([href='#'])") && el.getAttribute("href") === other.getAttribute("href"));
    const inView = ({ el }: Control) => {
      const { x, y, width, height } = el.getBoundingClientRect();
      return el.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    };
    const isRow = (el: Element) =>
      [...(el.parentElement?.children ?? [])].filter((at) => at.tagName === el.tagName).length >= 10 &&
      (el.localName === "tr" || controls.filter((control) => el.contains(control.el)).length > 1);
    const inLaterRow = (el: Element | null): boolean =>
      !!el &&
      (isRow(el) ? !!el.previousElementSibling && isRow(el.previousElementSibling) : inLaterRow(el.parentElement));
    const describe = ({ el, name }: Control) => name || el.outerHTML.slice(0, 80);

    const outline = locate((await readers.read({ tool: "get_page_outline", args: {} })).elements);
    const units = new Map<Element, Control[]>();
    for (const control of controls.filter((one) => inView(one) && !inLaterRow(one.el))) {
      const unit = control.el.closest("[role=toolbar]") ?? control.el;
      units.set(unit, [...(units.get(unit) ?? []), control]);
    }
    const unnamed = [...units.values()].filter((unit) => !unit.some(({ el }) => outline.some((at) => is(el, at))));

    const asked = controls.filter(({ name }) => name);
    const lost: string[] = [];
    for (const name of new Set(asked.map((control) => control.name))) {
      const { elements, miss } = await readers.read({ tool: "find_elements", args: { query: name } });
      const top = (!miss && elements?.slice(0, 3)) || [];
      // A name cannot choose among its bearers, so any of them will do.
      const bearers = asked.filter((control) => control.name === name);
      const bears = (at: Element) => bearers.some(({ el }) => is(el, at));
      if (!top.some((element) => locate([element]).some(bears))) lost.push(...bearers.map(describe));
    }
    return {
      named: { total: units.size, missed: unnamed.flatMap((unit) => unit.slice(0, 1).map(describe)) },
      found: { total: asked.length, missed: lost },
    };
  });
}
