// One step from the moment before it is done, by us or by the user, to the verdict on its effect.

import { lineage } from "../read/dom";
import { isField, roleOf } from "../read/roles";
import type { Survey } from "../read/survey";
import { addressOf, formOf } from "./commit";
import { focused } from "./events";
import { type Field, isExpanded, report } from "./field";
import { isMet } from "./judge";
import { look } from "./locate";
import type { Observer } from "./observer";
import { complaintsOf, type Scene, sceneOf } from "./scene";
import type { Action, Commit, Effect, Failure, Outcome, Setting } from "./step";
import { targetsOf } from "./target";

/** A value that was not entered. */
export interface Miss {
  reason: Failure;
  options?: string[];
}

/** How long a write or a page load may take before it counts as unverified. */
const SERVER_MS = 15_000;
/** How long a click may seem to do nothing. */
const EFFECT_MS = 1200;
const REST_MS = 25;
/** A step that may commit gets longer to start its request or to be refused. */
const COMMIT_REST_MS = 80;
const DOWNLOAD = /\.(csv|pdf|zip|gz|xlsx?|docx?|ics)$|\b(download|export)\b/i;

const added = (now: string[], before: string[]): string[] => now.filter((text) => !before.includes(text));

export class Deed {
  private readonly scene: Scene;

  constructor(
    readonly observer: Observer,
    readonly setting: Setting,
    readonly action: Action,
    readonly field: Field,
    readonly commit: Commit | null,
    readonly before: Survey,
  ) {
    this.scene = sceneOf(before);
  }

  /** The field, or the one that a re-render put in its place. */
  current(survey: Survey): Field {
    if (this.field.el.isConnected) return this.field;
    const items = targetsOf(survey, this.action);
    return items.length === 1 && items[0] ? { ...this.field, el: items[0].box.el } : this.field;
  }

  fail({ reason, options }: Miss): Outcome {
    const survey = look(this.setting);
    return {
      state: "failed",
      reason,
      ...report(survey, this.current(survey)),
      ...(options && { options }),
      messages: [],
    };
  }

  /** The verdict on a value that was entered. In haste, only what the page does at once is seen. */
  async verifyValue(holds: (survey: Survey) => boolean, haste = false): Promise<Outcome> {
    const { observer } = this;
    const deadline = performance.now() + Math.min(observer.patience, EFFECT_MS / 2);
    let fading = 4;
    for (;;) {
      const ended = haste || (await this.rest());
      const survey = look(this.setting);
      const scene = sceneOf(survey);
      const field = this.current(survey);
      const held = report(survey, field);
      const messages = added(scene.messages, this.scene.messages);
      const error = scene.errors.get(field.el);
      // A server's mark on a field stays until the next submit, and loses only the browser's words.
      const earlier = this.scene.errors.get(this.field.el);
      const own = error && error !== earlier && !earlier?.startsWith(`${error}: `) ? [error] : [];
      const others = [...scene.errors.values()];
      const alarms = added(scene.alarms, this.scene.alarms).filter(
        (alarm) => !others.some((text) => text.includes(alarm)),
      );
      const { validity, validationMessage } = field.el as HTMLInputElement;
      if (!own.length && validity && !validity.valid && !validity.valueMissing && !validity.customError) {
        own.push(
          survey.guard.isCredential(field.el)
            ? field.label
            : survey.guard.clean(`${field.label}: ${validationMessage}`),
        );
      }
      const complaints = complaintsOf(own, alarms);
      // The error that the field had before takes a moment to fade.
      if (complaints.length && this.scene.errors.has(this.field.el) && fading-- > 0) {
        await observer.quiet(150, 300);
        continue;
      }
      if (complaints.length) return { state: "failed", reason: "invalid", ...held, messages: complaints };
      if (this.wasRefused()) return { state: "failed", reason: "rejected", ...held, messages };
      if (!ended) return { state: "unverified", ...held, messages };
      const effect = field.kind === "text" || field.kind === "rich" || field.kind === "file" ? "value" : "choice";
      if (holds(survey)) return { state: "done", effect, ...held, messages };
      if (scene.url !== this.scene.url || observer.frameLoaded) return { state: "done", effect: "url", messages };
      if (performance.now() > deadline) {
        // A menu shows no value, and a field that has gone cannot.
        const silent = !survey.tree.byElement.has(field.el) || (field.kind === "dropdown" && this.commit === "button");
        if (silent && (messages.length || observer.traffic.saved))
          return { state: "done", effect: messages.length ? "banner" : "page", messages };
        return silent ? { state: "unverified", messages } : { state: "failed", reason: "rejected", ...held, messages };
      }
      await observer.next(100);
    }
  }

  async verifyClick(): Promise<Outcome> {
    const { observer, field } = this;
    const { el } = field;
    const start = performance.now();
    for (;;) {
      const ended = await this.rest();
      const survey = look(this.setting);
      const scene = sceneOf(survey);
      const messages = added(scene.messages, this.scene.messages);
      const complaints = this.complaints(survey, scene, false);
      if (complaints.length) return { state: "failed", reason: "invalid", messages: complaints };
      const standing = () => this.complaints(survey, scene, true);
      if (this.wasRefused())
        return { state: "failed", reason: standing().length ? "invalid" : "rejected", messages: standing() };
      if (!ended) return { state: "unverified", messages };

      const waited = performance.now() - start;
      const held = el.isConnected && el.matches(":disabled") && !observer.traffic.answered && !messages.length;
      const spinning = scene.busy > this.scene.busy;
      const effect = this.effectOf(survey, scene, messages);
      const working = (spinning || held) && (!!this.commit || !effect || effect === "page");
      if (effect && !(working && (spinning || waited < EFFECT_MS))) return { state: "done", effect, messages };
      if (waited > (spinning ? observer.patience : Math.min(observer.patience, EFFECT_MS))) {
        if (this.commit === "submit" && standing().length)
          return { state: "failed", reason: "invalid", messages: standing() };
        return effect && !this.commit ? { state: "done", effect, messages } : { state: "unverified", messages };
      }
      await observer.next(100);
    }
  }

  /** Waits for requests, a page load and renders. It is false if a write or a load is still under way. */
  private async rest(): Promise<boolean> {
    const { observer, commit } = this;
    const { traffic } = observer;
    const downloads = DOWNLOAD.test(addressOf(this.field.el)?.pathname ?? "");
    const start = performance.now();
    const underWay = () => traffic.writes > 0 || observer.navigating;
    const over = () => {
      const waited = performance.now() - start;
      if (underWay()) return waited > (downloads ? observer.patience : SERVER_MS);
      return !traffic.reads || waited > observer.patience;
    };
    do {
      await observer.until(over, SERVER_MS + 100);
      await observer.quiet(commit ? COMMIT_REST_MS : REST_MS, commit ? 120 : 50);
    } while (!over());
    return !underWay();
  }

  private wasRefused(): boolean {
    const { refused, saved } = this.observer.traffic;
    return !!this.commit && refused > 0 && !saved;
  }

  /** What the page objects to since the click, or all that it objects to in this form. */
  private complaints(survey: Survey, scene: Scene, all: boolean): string[] {
    // A tab or a link may only bring an older error into view.
    if (!this.commit && !this.observer.refusedFields.length) {
      return this.observer.traffic.answered ? complaintsOf([], added(scene.alarms, this.scene.alarms)) : [];
    }
    const form = formOf(this.field.el);
    const known = [...this.scene.errors.values()];
    const errors = [...scene.errors].filter(([el, text]) =>
      all ? !form || formOf(el) === form : !known.includes(text),
    );
    const native = this.observer.refusedFields
      .filter((el) => !scene.errors.has(el) || !errors.some(([other]) => other === el))
      .filter((el) => !lineage(el).some((at) => survey.guard.excludes(at)))
      .map((el) => {
        const name = survey.tidy(survey.guard.names.control(el, roleOf(el)));
        return survey.guard.isCredential(el)
          ? name
          : survey.guard.clean(`${name}: ${(el as HTMLInputElement).validationMessage}`);
      });
    // A form that empties itself after saving finds its own fields wanting.
    const saved = this.observer.traffic.saved > 0 && added(scene.messages, this.scene.messages).length > 0;
    const texts = saved ? [] : [...errors.map(([, text]) => text), ...native];
    return complaintsOf(texts, all ? scene.alarms : added(scene.alarms, this.scene.alarms));
  }

  private effectOf(survey: Survey, scene: Scene, messages: string[]): Effect | undefined {
    const { field, observer } = this;
    if (scene.url !== this.scene.url || observer.frameLoaded) return "url";
    if (messages.length) return "banner";
    if (isExpanded(field.el) || (survey.dialog && survey.dialog.box.el !== this.before.dialog?.box.el)) return "opened";
    if (isMet(survey, this.action, field, this.setting.locale)) return "choice";
    if (scene.content !== this.scene.content || (this.commit && observer.traffic.saved)) return "page";
    return isField(roleOf(field.el)) && focused() === field.el ? "opened" : undefined;
  }
}
