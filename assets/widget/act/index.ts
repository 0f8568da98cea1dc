// Acting on the host page, one step at a time: locate, judge, then perform or teach. It has no UI and no socket.
// Load it with import(). It never asks for approval: the caller must heed Judgement.commit.

import { followHints, Refusal } from "../read/hints";
import type { Survey } from "../read/survey";
import { Deed } from "./deed";
import { fieldFor, report } from "./field";
import { valuesAround } from "./form";
import { judgeField } from "./judge";
import { locateWith, look } from "./locate";
import { Interruption, Observer } from "./observer";
import { carryOut } from "./perform";
import { complaintsOf, sceneOf } from "./scene";
import type { Action, Arrival, FormValue, Found, Hooks, Judgement, Located, Outcome, Setting } from "./step";
import { isStill } from "./target";
import { Lesson } from "./teach";

export type * from "./step";

/** Finds the target and scrolls it into view. It waits for one that is late, disabled or covered. */
export async function locate(action: Action, setting: Setting): Promise<Located> {
  const observer = new Observer(setting);
  try {
    await followHints();
    return await locateWith(observer, action, setting);
  } catch (error) {
    if (error instanceof Interruption) return { state: "aborted" };
    if (error instanceof Refusal) return { state: "missing", nearest: [], refusal: error.message };
    throw error;
  } finally {
    observer.close();
  }
}

/** Says, without touching the page, whether the step is met, may commit, or is the user's to do. */
export function judge(action: Action, { element, label }: Found, setting: Setting): Judgement {
  const unknown: Judgement = { met: false, commit: "button", handover: null };
  return unlessRefused(setting, unknown, (survey) =>
    judgeField(survey, action, fieldFor(survey, action, element, label), setting.locale),
  );
}

/** The fields of the form or dialog around a target, for the Approve card. */
export function formValues({ element }: Found, setting: Setting): FormValue[] {
  return unlessRefused(setting, [], (survey) => valuesAround(survey, element));
}

/** Does the step and checks its effect. A step that is met is left alone, and "done" with the effect "already". */
export function perform(action: Action, found: Found, setting: Setting, hooks: Hooks = {}): Promise<Outcome> {
  return observed(setting, async (observer) => {
    const survey = look(setting);
    if (!survey.tree.byElement.has(found.element)) return { state: "failed", reason: "gone", messages: [] };
    const field = fieldFor(survey, action, found.element, found.label);
    const { met, commit, handover } = judgeField(survey, action, field, setting.locale);
    if (met || action.verb === "point") {
      return { state: "done", effect: "already", ...(field.kind !== "none" && report(survey, field)), messages: [] };
    }
    if (handover) return { state: "failed", reason: "handover", messages: [] };
    // A list reuses its elements for other records, and an approval can take minutes.
    if (!isStill(survey, action, found)) return { state: "failed", reason: "gone", messages: [] };
    observer.follow(field.el, hooks);
    return carryOut(new Deed(observer, setting, action, field, commit, survey));
  });
}

/**
 * Waits until the user really does the step, and checks its effect. It serves "Teach me" and every step that is
 * handed over. A value step ends when the field holds a value and the user moves on; `held` may differ from the plan's.
 */
export function teach(action: Action, found: Found, setting: Setting, hooks: Hooks = {}): Promise<Outcome> {
  return observed(setting, (observer) => {
    const survey = look(setting);
    const field = fieldFor(survey, action, found.element, found.label);
    const judgement = judgeField(survey, action, field, setting.locale);
    return new Lesson(observer, setting, action, found, field, judgement, survey, hooks).watch();
  });
}

/** The errors and banners of the page as it is now: the verdict on a step that ended with "leaving". */
export function arrival(setting: Setting): Arrival {
  return unlessRefused<Arrival>(setting, { errors: [], messages: [] }, (survey) => {
    const { errors, alarms, messages } = sceneOf(survey);
    return { errors: complaintsOf([...errors.values()], alarms), messages };
  });
}

/** The page may not be read while it is unknown what is private. Only locate says so. */
function unlessRefused<T>(setting: Setting, fallback: T, read: (survey: Survey) => T): T {
  try {
    return read(look(setting));
  } catch (error) {
    if (error instanceof Refusal) return fallback;
    throw error;
  }
}

async function observed(setting: Setting, step: (observer: Observer) => Promise<Outcome>): Promise<Outcome> {
  const observer = new Observer(setting);
  try {
    observer.check();
    return await step(observer);
  } catch (error) {
    if (error instanceof Interruption) return { state: error.state };
    if (error instanceof Refusal) return { state: "unverified", messages: [error.message] };
    throw error;
  } finally {
    observer.close();
  }
}
