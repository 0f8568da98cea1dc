// Handles name an element across readings. One fails rather than mean another element.

import type { Element as PageElement } from "../protocol.gen";
import { attr } from "./dom";
import type { Item, Survey } from "./survey";
import { closest, rawText } from "./tree";

interface Entry {
  ref: WeakRef<Element>;
  identity: string;
  /** Empty when only the order of twins told them apart. */
  label: string;
}

const MAX_HANDLES = 5000;

// A stored pointer outlives the page, so each load has a prefix of its own.
const prefix = `e${crypto.getRandomValues(new Uint32Array(1))[0]?.toString(36)}-`;
const entries = new Map<string, Entry>();
const handles = new WeakMap<Element, Map<string, string>>();
const serial = { next: 1 };

export const withoutCount = (label: string): string =>
  label.replace(/^\d[\d.,]*[k+]? | ?\(\d+\)$| \d[\d.,]*[k+]?$/g, "");

/** Whether a number in the name counts things ("Issues 20") and does not identify one ("Invoice 20"). */
export function mayCount(item: Item): boolean {
  if (item.row || item.kind !== "control") return false;
  if (withoutCount(item.name) === item.name || /\(\d+\)$/.test(item.name) || item.role === "tab") return true;
  const badge = rawText(item.box, (box) => /^\s*\d[\d.,]*[k+]?\s*$/.test(rawText(box))) !== rawText(item.box);
  return badge || !!closest(item.box, (box) => box.role === "navigation");
}

/** A list may reuse an element for another record, so the row and the target are part of what it is. */
function identityOf(survey: Survey, item: Item): string {
  const name = mayCount(item) ? withoutCount(item.name) : item.name;
  return [item.role, name, survey.rowTitle(item.row), attr(item.box.el, "href")].join("\n");
}

export function toElement(survey: Survey, item: Item): PageElement {
  const { el } = item.box;
  const identity = identityOf(survey, item);
  const known = handles.get(el) ?? new Map<string, string>();
  const handle = known.get(identity) ?? prefix + serial.next++;
  handles.set(el, known.set(identity, handle));
  entries.delete(handle);
  entries.set(handle, { ref: new WeakRef(el), identity, label: item.numbered ? "" : item.label });
  for (const oldest of entries.keys()) {
    if (entries.size <= MAX_HANDLES) break;
    entries.delete(oldest);
  }
  return { handle, label: item.label, role: item.role, ...(item.kind === "zone" && { zone: true }) };
}

/** The element that a handle was given for, or the one that a re-render put in its place. */
export function byHandle(survey: Survey, handle: string): Item | undefined {
  const entry = entries.get(handle);
  if (!entry) return undefined;
  const el = entry.ref.deref();
  const box = el && survey.tree.byElement.get(el);
  const still = (item: Item) => identityOf(survey, item) === entry.identity;
  const items = [...survey.items, ...survey.zones, ...(box?.shown ? [survey.adopt(box)] : [])];
  return (
    items.find((item) => item.box === box && still(item)) ??
    items.find((item) => item.label === entry.label && !item.numbered && still(item))
  );
}
