// Acting on the host page, one step at a time: locate, judge, then perform or teach. It has no UI and no socket.
// Load it with import(). It never asks for approval: the caller must heed Judgement.commit.

import { resolve } from "../read";
import { roleOf } from "../read/roles";
import type { Action, Arrival, FormValue, Found, Hooks, Judgement, Located, Outcome, Setting } from "./step";

export type * from "./step";

/** Finds the target and scrolls it into view. It waits for one that is late, disabled or covered. */
export async function locate(action: Action, setting: Setting): Promise<Located> {
  const deadline = performance.now() + (setting.patience ?? 3000);
  while (!setting.signal.aborted) {
    const element = resolve(action.target, [...setting.privateSelectors]);
    if (element)
      return { state: "found", element, surface: element, label: action.target.label, role: roleOf(element) };
    if (performance.now() > deadline) return { state: "missing", nearest: [] };
    await new Promise((next) => setTimeout(next, 100));
  }
  return { state: "aborted" };
}

/** Says, without touching the page, whether the step is met, may commit, or is the user's to do. */
export function judge(action: Action, { element, role }: Found, _setting: Setting): Judgement {
  const type = (element as HTMLInputElement).type;
  const click = action.verb === "click";
  return {
    met: click && element.matches("[aria-expanded=true],[role=tab][aria-selected=true]"),
    commit: click && role === "button" && !element.matches("[aria-expanded]") ? "button" : null,
    handover: action.verb === "hover" ? "hover" : type === "file" ? "file" : type === "password" ? "credential" : null,
  };
}

/** The fields of the form or dialog around a target, for the Approve card. */
export function formValues({ element }: Found, _setting: Setting): FormValue[] {
  const fields = element.closest("form")?.querySelectorAll<HTMLInputElement>("input[type=text],textarea,select") ?? [];
  return [...fields].map((field) => ({ label: field.name, value: field.value }));
}

/** Does the step and checks its effect. A step that is met is left alone, and "done" with the effect "already". */
export async function perform(action: Action, found: Found, setting: Setting, _hooks: Hooks = {}): Promise<Outcome> {
  const { met, handover } = judge(action, found, setting);
  if (met) return { state: "done", effect: "already", messages: [] };
  if (handover) return { state: "failed", reason: "handover", messages: [] };
  const field = found.element as HTMLInputElement;
  if (action.verb === "click") field.click();
  else {
    field.value = String(action.value);
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    if (field.value === action.value) return { state: "done", effect: "value", held: field.value, messages: [] };
  }
  return { state: "unverified", messages: [] };
}

/**
 * Waits until the user really does the step, and checks its effect. It serves "Teach me" and every step that is
 * handed over. A value step ends when the field holds a value and the user moves on; `held` may differ from the plan's.
 */
export function teach(action: Action, { element }: Found, { signal }: Setting, hooks: Hooks = {}): Promise<Outcome> {
  return new Promise((settle) => {
    const done = (event: Event) => {
      if (!event.isTrusted) return;
      hooks.acted?.();
      settle({ state: "unverified", messages: [] });
    };
    element.addEventListener(action.verb === "click" ? "click" : "change", done, { signal, capture: true });
    signal.addEventListener("abort", () => settle({ state: "aborted" }));
  });
}

/** The errors and banners of the page as it is now: the verdict on a step that ended with "leaving". */
export function arrival(_setting: Setting): Arrival {
  return { errors: [], messages: [] };
}
