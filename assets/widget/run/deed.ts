import {
  type Action,
  arrival,
  type Found,
  formValues,
  judge,
  perform,
  type Outcome as Result,
  teach,
} from "../act/index.ts";
import type { Outcome } from "../protocol.gen.ts";
import type { Leg } from "./course.ts";
import { sleep } from "./line.ts";
import type { Player } from "./player.ts";
import type { Prompt, Reply } from "./prompt.ts";
import { address, departureMs } from "./trace.ts";

/** How long the mark rests on a target before Lotse acts, so that it is drawn first. */
const glanceMs = 20;
const refreshMs = 250;

/** Deed is the part of an attempt that acts, waits for the user, and records what came of it. All commits pass through it. */
export class Deed {
  private readonly started = performance.now();
  private waited = 0;
  private readonly from = address();

  constructor(
    private readonly player: Player,
    private readonly leg: Leg,
    private readonly signal: AbortSignal,
  ) {}

  private get millis(): number {
    return Math.round(performance.now() - this.started - this.waited);
  }

  show(aim?: Found): void {
    Object.assign(this.player, { leg: this.leg, aim });
    if (aim && this.leg.field) this.player.field = aim.element;
    this.player.changed();
  }

  setValue(value: string): void {
    const { field } = this.leg;
    if (field && !field.secret) this.player.ledger.note({ values: { [field.id]: value } });
  }

  /** Records that the step is not needed. */
  pass(): void {
    if (!this.signal.aborted) this.settle({ state: "unneeded" });
  }

  settle(outcome: Outcome): void {
    const { player, leg } = this;
    const { trace, ledger } = player;
    const clicked = leg.verb === "click" && outcome.state !== "unneeded";
    const committed = clicked && !!ledger.outcome(leg.index).commits;
    const moved = this.from !== address();
    if (player.trouble?.step === leg.index) player.trouble = undefined;
    trace.mark({ acting: undefined });
    if (committed) player.overtake(leg.index);
    if ((committed && !leg.reveals) || (moved && !leg.enters)) trace.mark({ fleeting: undefined });
    else if (!moved && !leg.enters && leg.target) trace.fleet(leg.index);
    // A click may still lead to another page, which is no wandering off.
    if (leg.field && outcome.state !== "unneeded") trace.mark({ place: address() });
    else if (clicked) trace.mark({ place: undefined });
    ledger.record(leg.index, { millis: this.millis, ...outcome });
  }

  /** Why the step may commit. An author's word holds for the element that the author meant. */
  private commit(action: Action, found: Found) {
    const { player, leg } = this;
    if (action.verb === "hover" || action.verb === "point") return null;
    if (leg.effect === "write") return "write";
    if (leg.effect === "read" && !player.substitutes.has(leg.index)) return null;
    return found.judgement.commit;
  }

  /**
   * Waits for a reply. Given an action, the user may do the step on the page instead:
   * then its outcome is recorded, and there is no reply.
   */
  async ask(prompt: Prompt, action?: Action, until?: AbortSignal): Promise<Reply | undefined> {
    const { player, signal } = this;
    const found = player.aim;
    const since = performance.now();
    const [asking, watching] = [new AbortController(), new AbortController()];
    let acted = false;
    const commit = action && found && this.commit(action, found);
    const hooks = {
      acted: () => {
        if (acted) return;
        acted = true;
        this.waited += performance.now() - since;
        this.begin(true);
        const { commits = 0 } = player.ledger.outcome(this.leg.index);
        if (commit) player.ledger.record(this.leg.index, { state: "begun", commits: commits + 1, by_user: true });
        asking.abort();
      },
      leaving: () => player.trace.leaving(),
    };
    const setting = player.setting(AbortSignal.any([player.life, watching.signal]));
    const taught = action && found && action.verb !== "point" ? teach(action, found, setting, hooks) : undefined;
    void taught
      ?.then(({ state }) => state !== "aborted" && state !== "failed" && hooks.acted())
      .then(() => asking.abort());
    const reply = await player.ask(prompt, AbortSignal.any([signal, asking.signal, ...(until ? [until] : [])]));
    if (!acted) {
      this.waited += performance.now() - since;
      watching.abort();
    }
    const result = await taught;
    if (!result || (result.state === "aborted" && !acted)) return reply;
    // The user's own value replaces the plan's, unless it was too long to be read whole.
    const held = result.state === "done" && !result.held?.endsWith("…") && result.held;
    if (held && action && found && !judge(action, found, setting).met)
      this.setValue(/^(checkbox|switch|radio)$/.test(found.role) ? "yes" : held);
    await this.conclude(result, true);
    return undefined;
  }

  /** Acts for the user, after their approval if the step may commit. */
  async perform(action: Action, found: Found): Promise<void> {
    const { player, signal } = this;
    const why = this.commit(action, found);
    if (why) {
      const values = () => {
        const setting = player.setting(signal);
        if (action.verb === "click") return formValues(found, setting);
        return [
          {
            label: this.leg.target?.label ?? found.label,
            value: judge(action, found, setting).entry ?? String(action.value),
          },
        ];
      };
      if (!(await this.approved({ kind: "approve", label: found.label, why, values: values() }, values, action)))
        return;
    } else {
      await sleep(glanceMs, signal);
      if (signal.aborted) return;
    }
    this.begin(false);
    const hooks = { leaving: () => player.trace.leaving() };
    await this.conclude(await perform(action, found, player.setting(player.life), hooks), false);
  }

  /** An approval holds for the values that were in view, and only once the server has marked the step as begun. */
  private async approved(prompt: Prompt & { kind: "approve" }, values: () => object, action: Action): Promise<boolean> {
    const { player, leg, signal } = this;
    const same = () => JSON.stringify(values()) === JSON.stringify(prompt.values);
    const refresh = setInterval(() => {
      if (same()) return;
      Object.assign(prompt, { values: values() });
      player.changed();
    }, refreshMs);
    const reply = await this.ask(prompt, action).finally(() => clearInterval(refresh));
    if (!reply || !same()) return false;
    player.acting = true;
    const granted = await player.ledger.begin(leg.index).finally(() => {
      player.acting = false;
    });
    if (!granted) return false;
    if (!signal.aborted && same()) return true;
    player.ledger.record(leg.index, { state: "failed" });
    return false;
  }

  private begin(byUser: boolean): void {
    const { player, leg } = this;
    const acting = { step: leg.index, at: Date.now(), address: address(), millis: this.millis, byUser };
    player.acting = true;
    player.trace.act(acting);
    player.changed();
  }

  private async conclude(result: Result, byUser: boolean): Promise<void> {
    const { player, leg } = this;
    const commit = player.ledger.outcome(leg.index).state === "begun";
    if (result.state === "leaving") await sleep(departureMs, player.life);
    player.acting = false;
    if (result.state === "aborted" || player.life.aborted) return;
    const messages = result.state === "leaving" ? [] : result.messages;
    if (result.state === "failed") {
      const { reason, options } = result;
      player.trace.mark({ acting: undefined, place: address() });
      if (reason === "handover") player.handedOver.add(leg.index);
      if (reason !== "gone" && reason !== "handover")
        player.fail({ step: leg.index, obstacle: reason, messages, options }, { by_user: byUser });
      else if (commit) player.ledger.record(leg.index, { state: "failed" });
      return;
    }
    const outcome = { by_user: byUser, banner: messages.join(" ") };
    // What the user did with their own hand needs no further proof, unless it was to save something.
    if (result.state === "done" || (byUser && !commit)) this.settle({ ...outcome, state: "done" });
    else if (!commit && (await player.boreFruit(leg))) this.settle({ ...outcome, state: "done" });
    else await this.doubt(messages);
  }

  /** Asks the user whether a step worked that showed no effect, or that was begun and never seen to end. */
  async doubt(messages?: string[]): Promise<void> {
    const { player, leg } = this;
    const { by_user } = player.ledger.outcome(leg.index);
    const said = arrival(player.setting(this.signal));
    this.show();
    const reply = await this.ask({ kind: "doubt", messages: messages ?? [...said.errors, ...said.messages] });
    if (!reply) return;
    if (!reply.no) return this.settle({ state: "confirmed", by_user });
    const { acting } = player.trace.marks;
    player.trace.mark({ acting: undefined, departure: undefined });
    player.ledger.record(leg.index, { state: "failed", obstacle: "unverified" });
    if (acting?.address !== address()) player.retrace(leg);
  }
}
