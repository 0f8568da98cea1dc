import { type Found, locate, type Setting } from "../act/index.ts";
import type { Outcome, Pace, PlanSection, Pointer, RunStatus } from "../protocol.gen.ts";
import { followHints } from "../read/index.ts";
import type { Session } from "../session/session.ts";
import type { Slot } from "../storage.ts";
import { arrive } from "./arrive.ts";
import { Attempt } from "./attempt.ts";
import { behind, type Leg, legsOf, matters, through, verdict } from "./course.ts";
import type { Ledger } from "./ledger.ts";
import { sleep } from "./line.ts";
import type { Prompt, Reply, Trouble } from "./prompt.ts";
import { address, type Halt, Trace } from "./trace.ts";
import { asksToSignIn, viewFinder } from "./whereabouts.ts";

const watchMs = 200;
/** For how many looks a target may be out of sight, as it is while the page draws it anew. */
const patience = 3;

/** Player takes a run through its steps on one page. The next page has a Player of its own. */
export class Player {
  readonly legs: Leg[];
  readonly trace: Trace;
  readonly view: () => Promise<string>;
  /** Targets that the user chose in place of the plan's. */
  readonly substitutes = new Map<number, Pointer>();
  /** Steps whose prerequisites were already played again because their target was missing. */
  readonly reopened = new Set<number>();
  /** Steps that turned out to need a real gesture only when they were tried. */
  readonly handedOver = new Set<number>();
  /** What was seen of the page since the last step that was needed: a look is too dear to repeat for each that is not. */
  readonly glimpse = new Map<unknown, Promise<boolean>>();
  /** The step that the user is shown. */
  leg?: Leg;
  aim?: Found;
  /** The last field that was shown. */
  field?: Element;
  prompt?: Prompt;
  trouble?: Trouble;
  /** The section of which the user said that this is its page. */
  vouched?: PlanSection;
  /** A step is being acted on. Only Stop cuts that short. */
  acting = false;
  private answer?: (reply: Reply) => void;
  private attempt = new AbortController();
  private readonly ending = new AbortController();
  /** Ends with the run or the page. */
  readonly life: AbortSignal;
  private unseen = 0;

  constructor(
    private readonly session: Session,
    readonly ledger: Ledger,
    slot: Slot,
    page: AbortSignal,
    readonly changed: () => void,
  ) {
    this.life = AbortSignal.any([page, this.ending.signal]);
    this.legs = legsOf(ledger.run.plan);
    this.trace = new Trace(slot, this.life);
    this.view = viewFinder(session, ledger.detect, this.life);
  }

  get ended(): boolean {
    return !["running", "paused"].includes(this.ledger.run.status);
  }

  setting(signal: AbortSignal, patience?: number): Setting {
    const { setup } = this.session.state;
    const locale = setup?.locale ?? "en";
    // The browser knows the region, which decides what 01/02/2026 means.
    const regional = navigator.languages.find((tag) => tag.startsWith(`${locale}-`));
    return { privateSelectors: setup?.private ?? [], locale: regional ?? locale, signal, patience };
  }

  /** Resolves when the run has ended or the page is left. */
  async play(): Promise<void> {
    if (this.ended) return;
    const watch = setInterval(() => this.watch(), watchMs);
    try {
      await followHints();
      await arrive(this);
      addEventListener("submit", (event) => this.sent(event), { capture: true, signal: this.life });
      await this.skipAhead();
      while (!this.life.aborted) {
        this.attempt = new AbortController();
        await this.advance(AbortSignal.any([this.life, this.attempt.signal]));
        this.attempt.abort();
      }
    } catch (error) {
      if (!this.life.aborted) throw error;
    } finally {
      clearInterval(watch);
    }
  }

  private async advance(signal: AbortSignal): Promise<void> {
    const { run } = this.ledger;
    const doubtful = this.legs.find(({ index }) => this.ledger.outcome(index).state === "begun");
    if (run.status === "paused") {
      this.glimpse.clear();
      this.aim = undefined;
      this.leg ??= this.next();
      if (await this.ask({ kind: "paused", halt: this.trace.marks.halt ?? "user" }, signal)) this.resume();
      return;
    }
    if (this.trace.stale && !doubtful) this.restore();
    const leg = doubtful ?? this.next();
    if (leg && this.trace.departing) await sleep(watchMs, signal);
    else if (leg) await new Attempt(this, leg, signal).play();
    else this.end(verdict(this.legs, run.outcomes));
    if (leg && this.ledger.outcome(leg.index).state !== "unneeded") this.glimpse.clear();
  }

  private next(): Leg | undefined {
    return this.legs.find(({ index }) => ["pending", "failed"].includes(this.ledger.outcome(index).state));
  }

  /** Notes a form that the user sends while the run is still at one of its fields. */
  private sent({ target }: Event): void {
    const { leg, field } = this;
    if (!leg?.field || !field || !(target instanceof Node) || !target.contains(field)) return;
    const later = this.legs.slice(leg.index).filter(({ section, verb }) => section === leg.section && verb === "click");
    const sender =
      later.find(({ effect }) => effect === "write") ?? later.find(({ effect, reveals }) => !effect && !reveals);
    if (sender)
      this.trace.mark({
        departure: undefined,
        ahead: { step: sender.index, at: Date.now(), address: address(), millis: 0, byUser: true },
      });
  }

  private async skipAhead(): Promise<void> {
    const { plan, outcomes } = this.ledger.run;
    if (plan.sections.length < 2 || outcomes.some(({ state }) => state !== "pending")) return;
    const view = await this.view();
    if (view) for (const { index } of behind(this.legs, view)) this.ledger.record(index, { state: "unneeded" });
  }

  /** Closes the steps before one that went through, which the user left out by doing it early. */
  overtake(step: number): void {
    for (const leg of this.legs.slice(0, step)) {
      if (this.ledger.outcome(leg.index).state !== "pending") continue;
      const needed = !leg.reveals && matters(this.ledger.run.plan, this.legs, leg);
      this.ledger.record(leg.index, { state: needed ? "skipped" : "unneeded" });
    }
  }

  /** Makes steps due again. One that may have committed, or that the user skipped, stays as it is. */
  private rewind(indexes: number[]): boolean {
    const due = indexes.filter((index) => {
      const outcome = this.ledger.outcome(index);
      return !outcome.commits && (through(outcome) || outcome.state === "unneeded");
    });
    if (due.length > 0) this.ledger.note({ steps: due.map((step) => ({ step, outcome: { state: "pending" } })) });
    return due.length > 0;
  }

  private restore(): void {
    const { fleeting } = this.trace.marks;
    if (fleeting?.address !== address()) return;
    this.trace.stale = false;
    this.rewind(fleeting.steps);
  }

  /** Makes the steps that reveal a target due again, and reports whether there were any. */
  reopen(index: number): boolean {
    const openers = (of: number): number[] =>
      this.legs.filter(({ reveals }) => reveals?.includes(of)).flatMap((leg) => [leg.index, ...openers(leg.index)]);
    return this.rewind(openers(index));
  }

  /** Goes back to where the section can be taken up from any page: its beginning, or its last commit. */
  retrace(leg: Leg): void {
    const earlier = this.legs.slice(0, leg.index).filter(({ section }) => section === leg.section);
    const last = earlier.findLastIndex(({ index, verb }) => verb === "click" && this.ledger.outcome(index).commits);
    this.trace.stale = true;
    if (leg.section.view_id) this.rewind(earlier.slice(last + 1).map(({ index }) => index));
  }

  /** Whether a step that showed no effect has brought about what the next one needs. */
  async boreFruit({ index, reveals, enters, section }: Leg): Promise<boolean> {
    const next = this.legs[index + 1];
    const target = this.legs[reveals?.[0] ?? -1]?.target;
    if (target) return (await locate({ verb: "point", target }, this.setting(this.life, 0))).state === "found";
    const goal = enters ? section.view_id : next?.section.view_id !== section.view_id && next?.section.view_id;
    return !!goal && (await this.view()) === goal;
  }

  private watch(): void {
    if (this.acting || this.ledger.run.status !== "running") return;
    const { place } = this.trace.marks;
    if (place && place !== address()) return void this.stray();
    const { aim, leg, prompt } = this;
    if (!aim || !leg || (prompt?.kind !== "teach" && prompt?.kind !== "approve" && prompt?.kind !== "value")) return;
    const hidden = prompt.kind === "teach" && !aim.surface.checkVisibility({ visibilityProperty: true });
    this.unseen = hidden ? this.unseen + 1 : 0;
    if (aim.element.isConnected && this.unseen < patience) return;
    this.unseen = 0;
    this.reopen(leg.index);
    this.attempt.abort();
  }

  /** Shows a prompt until it is answered, or gives nothing once the signal is aborted. */
  ask(prompt: Prompt, signal: AbortSignal): Promise<Reply | undefined> {
    return new Promise((settle) => {
      if (signal.aborted) return settle(undefined);
      const answer = (reply?: Reply) => {
        signal.removeEventListener("abort", withdraw);
        if (this.answer === answer) {
          this.prompt = this.answer = undefined;
          this.changed();
        }
        settle(reply);
      };
      const withdraw = () => answer();
      signal.addEventListener("abort", withdraw);
      this.prompt = prompt;
      this.answer = answer;
      this.changed();
    });
  }

  /** Answers a prompt, unless it has been replaced since the user saw it. */
  reply(prompt: Prompt, reply: Reply = {}): void {
    if (prompt === this.prompt) this.answer?.(reply);
  }

  fail(trouble: Trouble, outcome: Partial<Outcome> = {}): void {
    this.trouble = trouble;
    const banner = trouble.obstacle === "invalid" ? trouble.messages?.join(" ") : undefined;
    this.ledger.record(trouble.step, { ...outcome, state: "failed", obstacle: trouble.obstacle, banner });
  }

  /** Pauses because the user is not where the run is. */
  stray(): void {
    this.pause(asksToSignIn() ? "signin" : "wandered");
  }

  pause(halt: Halt = "user"): void {
    if (this.ended) return;
    this.trace.mark({ halt });
    this.ledger.note({ status: "paused" });
    this.attempt.abort();
  }

  private resume(): void {
    const { place, halt } = this.trace.marks;
    const leg = this.next();
    const unsettled = this.ledger.run.outcomes.some(({ state }) => state === "begun");
    if (leg && !unsettled) {
      if (halt !== "user" || (place && place !== address())) this.retrace(leg);
      this.reopen(leg.index);
    }
    this.trouble = undefined;
    this.trace.mark({ place: undefined, halt: undefined });
    this.ledger.note({ status: "running" });
  }

  setPace(pace: Pace): void {
    if (this.ended || pace === this.ledger.run.pace) return;
    this.ledger.note({ pace });
    this.attempt.abort();
  }

  skip(): void {
    const { leg } = this;
    if (!leg || this.acting || this.ended || through(this.ledger.outcome(leg.index))) return;
    const { state, obstacle, banner } = this.ledger.outcome(leg.index);
    this.trouble = undefined;
    this.trace.mark({ acting: undefined });
    this.ledger.record(leg.index, { state: "skipped", obstacle: state === "begun" ? "unverified" : obstacle, banner });
    this.attempt.abort();
  }

  stop(): void {
    if (!this.ended) this.end(this.prompt?.kind === "trouble" ? "failed" : "stopped");
  }

  end(status: RunStatus): void {
    if (this.leg?.verb !== "point" || status !== "done") this.aim = undefined;
    this.ledger.note({ status });
    this.ending.abort();
  }
}
