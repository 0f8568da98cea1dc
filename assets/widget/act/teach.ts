// Watching the user do a step. Only trusted events count, so a script cannot move a run on.

import { isPanel } from "../read/dom";
import { roleOf } from "../read/roles";
import type { Survey } from "../read/survey";
import { Deed } from "./deed";
import { viewOf } from "./events";
import {
  choicesOf,
  type Field,
  heldBy,
  holdsWanted,
  isExpanded,
  ownerOfOption,
  panesOf,
  textOf,
  wantedTick,
  wrappersOf,
} from "./field";
import { isMet, leadsElsewhere } from "./judge";
import { look } from "./locate";
import { Interruption, type Observer } from "./observer";
import { listingOf } from "./options";
import type { Action, Found, Hooks, Judgement, Outcome, Setting } from "./step";
import { targetsOf } from "./target";

/** How long the click that ended a value step can still count for the step after it. */
const EARLY_MS = 3000;
const IDLE_MS = 60_000;
const TYPING_MS = 600;
/** How long after a press a change of the target counts as its effect. */
const PRESS_MS = 1500;

/** The user often leaves a field by clicking the next target, before its step has begun. */
const earlyClicks = new WeakMap<EventTarget, { at: number; before: Survey }>();

function rememberNextClick(view: Window, before: Survey): void {
  const note = (event: Event) => {
    if (event.isTrusted)
      for (const target of event.composedPath()) earlyClicks.set(target, { at: performance.now(), before });
  };
  view.addEventListener("click", note, { capture: true, once: true, signal: AbortSignal.timeout(EARLY_MS) });
}

export class Lesson {
  private acted = false;
  private following = false;
  /** The user has changed the field's value. */
  private changed = false;
  /** Begins with the user's first touch, since the page may change much before that. */
  private deed: Deed | undefined;
  private parts: Element[];

  constructor(
    private readonly observer: Observer,
    private readonly setting: Setting,
    private readonly action: Action,
    private readonly found: Found,
    private field: Field,
    private readonly judgement: Judgement,
    private readonly first: Survey,
    private readonly hooks: Hooks,
  ) {
    this.parts = this.partsIn(first);
  }

  watch(): Promise<Outcome> {
    if (this.action.verb === "hover") return this.hover();
    if (this.judgement.handover === "file") return this.file();
    return this.field.kind === "none" && this.judgement.handover !== "credential" ? this.click() : this.value();
  }

  /** All that the user may touch to work the target. */
  private partsIn(survey: Survey): Element[] {
    const { el, kind } = this.field;
    const box = survey.tree.byElement.get(el);
    const members = kind === "group" ? choicesOf(survey, el).map((choice) => choice.el) : [];
    const frame = box && kind === "dropdown" ? wrappersOf(box).filter(({ rect }) => rect.bottom - rect.top < 90) : [];
    const panes = panesOf(el);
    let both: Element | null = panes?.[0] ?? null;
    while (both && panes && !both.contains(panes[1])) both = both.parentElement;
    const labels = [el, ...members].flatMap((each) => survey.guard.names.labels(each));
    return [el, this.found.surface, ...members, ...labels, ...frame.map((at) => at.el), ...(both ? [both] : [])];
  }

  private isOn(event: Event): boolean {
    if (!this.field.el.isConnected) {
      const survey = look(this.setting);
      const [item, twin] = targetsOf(survey, this.action);
      if (item && !twin) this.field = { ...this.field, el: item.box.el };
      this.parts = this.partsIn(survey);
    }
    return event.composedPath().some((target) => this.parts.includes(target as Element));
  }

  private listen(types: string[], listener: (event: Event) => void): void {
    // An event that is not composed, such as change, never leaves its shadow root.
    const scopes = new Set<EventTarget>([window, viewOf(this.field.el)]);
    const root = this.field.el.getRootNode();
    for (const type of types) {
      for (const scope of type === "change" && "host" in root ? [...scopes, root] : scopes) {
        this.observer.on(scope, type, (event) => {
          if (!event.isTrusted || this.acted) return;
          listener(event);
          this.observer.wake();
        });
      }
    }
  }

  private begin(before?: Survey): Deed {
    if (!this.following) {
      // A field that saves by itself may reload the page before the user has left it.
      const leaving = () => {
        if (this.changed) this.act();
        if (this.acted) this.hooks.leaving?.();
      };
      this.observer.follow(this.field.el, { leaving });
    }
    this.following = true;
    this.deed ??= new Deed(
      this.observer,
      this.setting,
      this.action,
      this.field,
      this.judgement.commit,
      before ?? look(this.setting),
    );
    return this.deed;
  }

  private act(): void {
    if (this.acted) return;
    this.acted = true;
    this.hooks.acted?.();
  }

  private async untilActed(poll?: () => void): Promise<Deed> {
    try {
      while (!this.acted) {
        await this.observer.next(this.deed && poll ? 250 : IDLE_MS);
        if (!this.deed || this.acted || !poll) continue;
        await this.observer.quiet(25, 100);
        if (!this.acted) poll();
      }
    } catch (error) {
      // The user went elsewhere, which is not this step's doing.
      if (!this.acted) throw new Interruption("aborted");
      throw error;
    }
    return this.begin();
  }

  private async click(): Promise<Outcome> {
    let pressedAt = 0;
    const early = earlyClicks.get(this.field.el);
    earlyClicks.delete(this.field.el);
    if (early && performance.now() - early.at < EARLY_MS) {
      this.begin(early.before);
      this.act();
    }
    this.listen(["pointerdown", "keydown", "click"], (event) => {
      if (!this.isOn(event) || this.field.el.matches(":disabled,[aria-disabled=true]")) return;
      const pressed = /^(Enter| )$/.test((event as KeyboardEvent).key);
      if (event.type === "keydown" && !pressed) return;
      if (event.type === "pointerdown") this.deed = undefined;
      this.begin();
      pressedAt = performance.now();
      // Only native controls turn a key into a click.
      if (event.type === "click" || (pressed && !this.field.el.matches("a[href],button,input,summary"))) this.act();
    });
    // A list that opens under the pointer takes the click for itself.
    const deed = await this.untilActed(() => {
      const recent = performance.now() - pressedAt < PRESS_MS;
      if (recent && (isExpanded(this.field.el) || !this.field.el.isConnected)) this.act();
    });
    if (this.action.verb === "point") return { state: "done", effect: "already", messages: [] };
    if (leadsElsewhere(this.field.el)) return { state: "done", effect: "url", messages: [] };
    const owner = this.judgement.commit === "autosave" ? ownerOfOption(this.field.el) : undefined;
    while (owner?.isConnected && isExpanded(owner)) await this.observer.next(IDLE_MS);
    return deed.verifyClick();
  }

  private hover(): Promise<Outcome> {
    const arrive = () => {
      // A style rule has shown the menu before any event tells of the pointer.
      this.begin(this.first);
      this.act();
    };
    if (this.field.el.matches(":hover")) {
      this.act();
      return Promise.resolve({ state: "done", effect: "already", messages: [] });
    }
    this.listen(["pointerover", "pointermove", "keyup"], (event) => this.isOn(event) && arrive());
    return this.untilActed().then((deed) => deed.verifyClick());
  }

  private async file(): Promise<Outcome> {
    let names: string[] = [];
    this.listen(["pointerdown", "keydown", "dragenter"], (event) => this.isOn(event) && this.begin());
    this.listen(["change", "drop"], (event) => {
      const input = event.composedPath()[0] as HTMLInputElement;
      const files = (event as DragEvent).dataTransfer?.files ?? input.files;
      if (!files?.length || !(this.deed || this.isOn(event))) return;
      names = [...files].map((file) => file.name);
      this.begin();
      this.act();
    });
    const outcome = await (await this.untilActed()).verifyValue(() => true);
    return outcome.state === "done"
      ? { ...outcome, effect: "value", held: this.first.guard.clean(names.join(", ")) }
      : outcome;
  }

  private async value(): Promise<Outcome> {
    const { action, setting, first } = this;
    if (this.field.kind === "none") this.field = { ...this.field, kind: "text" };
    const { kind, value } = this.field;
    const initial = heldBy(first, this.field).join("\n");
    const wanted = kind === "tick" ? wantedTick(this.field, action.verb) : undefined;
    const emptied = value !== undefined && !textOf(value).trim();
    const asPlanned = (survey: Survey) =>
      kind === "tick"
        ? heldBy(survey, this.field).length === Number(wanted ?? true)
        : holdsWanted(survey, this.field, action, setting.locale);
    const filled = (survey: Survey) => {
      if (kind === "tick" || emptied) return asPlanned(survey);
      const held = heldBy(survey, this.field).join("\n");
      // Looking into a field that holds another value is not yet doing the step.
      return (
        held !== "" && (held !== initial || value === undefined || isMet(survey, action, this.field, setting.locale))
      );
    };
    const isOpen = (survey: Survey) =>
      kind === "dropdown" &&
      roleOf(this.field.el) !== "listbox" &&
      (this.field.el.matches("[aria-expanded]")
        ? isExpanded(this.field.el)
        : listingOf(survey.guard, this.field.el, first.tree).choices.length > 0);
    let haste = false;

    this.listen(["pointerdown", "keydown", "input", "change", "click"], (event) => {
      const on = this.isOn(event);
      if (on) this.begin(event.type === "pointerdown" || event.type === "keydown" ? undefined : first);
      if (!this.deed) return;
      const inList = event.composedPath().some((at) => (at as Element).matches?.("[role=listbox],[role=option]"));
      this.changed ||= event.type === "change" ? on : event.type === "click" && kind === "dropdown" && inList;
      const { key, isComposing } = event as KeyboardEvent;
      const enters = key === "Enter" && !isComposing && this.field.el.localName === "input" && kind === "text";
      const leaves = on ? key === "Tab" || enters : event.type === "pointerdown" || event.type === "keydown";
      if (!leaves || (key === "Tab" && this.field.el.matches("[type^=date],[type=time],[type=month]"))) return;
      const survey = look(setting);
      if (isOpen(survey) || !filled(survey)) return;
      const inPanel = event
        .composedPath()
        .some((target) => (target as Node).nodeType === Node.ELEMENT_NODE && isPanel(target as Element));
      haste = !this.judgement.commit && !inPanel && key !== "Tab";
      if (haste) rememberNextClick(viewOf(this.field.el), survey);
      this.act();
    });
    // Tab moves between the parts of a date before it leaves the field.
    this.listen(["keyup"], (event) => {
      if (
        this.deed &&
        (event as KeyboardEvent).key === "Tab" &&
        !this.isOn(event) &&
        kind === "text" &&
        filled(look(setting))
      )
        this.act();
    });
    const typed = kind === "text" || kind === "rich";
    let typedAt: number | undefined;
    let checkedAt: number | undefined;
    this.listen(["input", "focusout"], (event) => {
      if (!typed || !this.isOn(event)) return;
      if (event.type === "input") typedAt = performance.now();
      // Switching to another window, perhaps to look the value up, is not moving on.
      else if (typedAt !== undefined && document.hasFocus() && filled(look(setting))) this.act();
    });
    // Whoever has typed just what was asked for waits to be told what is next.
    const rested = () => {
      if (this.judgement.commit || typedAt === undefined || performance.now() - typedAt < TYPING_MS) return;
      if (checkedAt !== typedAt && asPlanned(look(setting))) this.act();
      checkedAt = typedAt;
    };
    const settled = () => {
      const survey = look(setting);
      if (isOpen(survey)) return;
      const single =
        kind === "dropdown" &&
        !this.field.el.matches("input:focus") &&
        typeof value !== "object" &&
        !/[,;]/.test(value ?? "");
      const changed = heldBy(survey, this.field).join("\n") !== initial;
      if (asPlanned(survey) || ((single || value === undefined) && changed && filled(survey))) this.act();
    };
    const deed = await this.untilActed(typed ? rested : settled);
    await this.observer.turn();
    return deed.verifyValue((survey) => {
      this.field = { ...this.field, el: deed.current(survey).el };
      return filled(survey);
    }, haste);
  }
}
