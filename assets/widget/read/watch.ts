// One observer for what a later reading could no longer see: a toast, and that a field was a password.

import { MAYBE_BANNER, rememberBanners } from "./banners";
import { allRoots, isElement, type Root, rootsUnder } from "./dom";
import { rememberPassword } from "./secrets";

const SETTLE_MS = 50;
const ATTRIBUTES = ["type", "class", "style", "hidden", "open", "disabled", "aria-hidden"];

const observed = new WeakSet<Root>();
const touched = new Set<Element>();

/** Fires "change" shortly after the page has changed. */
export const changes = new EventTarget();

/** Also takes in the shadow roots and frames that have appeared since the last call. */
export function watch(roots = allRoots()): void {
  for (const root of roots) observe(root);
}

function observe(root: Root): void {
  if (observed.has(root)) return;
  observed.add(root);
  notePasswords(root);
  new MutationObserver(onMutations).observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ATTRIBUTES,
    attributeOldValue: true,
  });
  // A toast that fades in is not visible when it is added, and a frame's document is replaced when it loads.
  for (const type of ["transitionend", "animationend", "load"]) {
    root.addEventListener(type, ({ target }) => takeIn(target as Node), true);
  }
}

function notePasswords(scope: Root | Element): void {
  const selector = "input[type=password]";
  if (isElement(scope) && scope.matches(selector)) rememberPassword(scope);
  for (const input of scope.querySelectorAll(selector)) rememberPassword(input);
}

function onMutations(records: MutationRecord[]): void {
  for (const { target, attributeName, oldValue, addedNodes } of records) {
    if (attributeName === "type" && oldValue?.toLowerCase() === "password") rememberPassword(target as Element);
    if (addedNodes.length) for (const node of addedNodes) takeIn(node);
    else touch(target);
  }
}

function takeIn(node: Node): void {
  if (isElement(node)) {
    notePasswords(node);
    for (const root of rootsUnder(node)) observe(root);
  }
  touch(node);
}

function touch(node: Node): void {
  const el = isElement(node) ? node : node.parentElement;
  if (!el) return;
  if (!touched.size) setTimeout(settle, SETTLE_MS);
  touched.add(el);
}

function settle(): void {
  const candidates = new Set<Element>();
  for (const el of touched) {
    const around = el.closest(MAYBE_BANNER);
    if (around) candidates.add(around);
    for (const scope of [el, el.shadowRoot])
      for (const inner of scope?.querySelectorAll(MAYBE_BANNER) ?? []) candidates.add(inner);
  }
  touched.clear();
  rememberBanners([...candidates].slice(-20));
  changes.dispatchEvent(new Event("change"));
}
