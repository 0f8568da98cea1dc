import { render } from "preact";
import type { RunEnd, RunOptions, Shell } from "../api.ts";
import { preferredLanguages, spokenLanguage } from "../languages.ts";
import { announcer } from "../panel/announcer.ts";
import { IconButton } from "../panel/icon.tsx";
import { CodeOff, type Problem, type Run, type RunReply, type RunStart, type Turn } from "../protocol.gen.ts";
import { problemOf, Refusal } from "../session/refusal.ts";
import type { Session } from "../session/session.ts";
import { adopt } from "../sheet.ts";
import { Card, type CardProps } from "./card.tsx";
import { Kept, playedTurns } from "./kept.ts";
import { type Change, Ledger, reportOf } from "./ledger.ts";
import { insist, send } from "./line.ts";
import { Offer } from "./offer.tsx";
import planCss from "./plan.css";
import { Player } from "./player.ts";
import { onRestored } from "./restored.ts";
import runCss from "./run.css";
import { wordsIn } from "./words.ts";

/** For how long the account of a run is shown again on a new page, which its last step may still lead to. */
const lingerMs = 4000;

/** Tells whoever awaits lotse.run. Only the first call counts. */
type Settle = (end: RunEnd) => void;

/** Runs is a tab's run: it starts one, takes it up after a page load, and draws it. */
export class Runs {
  private readonly container: HTMLElement;
  private readonly announce: (text: string) => void;
  /** Ends with the page, or when another run takes this one's place. */
  private page = new AbortController();
  private player?: Player;
  private problem?: Problem;
  private curbed?: CardProps["curbed"];
  /** An answer's plan that the host page asked to show. */
  private offer?: { turn: Turn; values: Record<string, string>; settle: Settle };
  private settle?: Settle;
  private aside = false;
  private asking = false;
  private scheduled = false;

  constructor(
    private readonly shell: Shell,
    private readonly session: Session,
  ) {
    adopt(shell.root, planCss + runCss);
    this.container = shell.layer.appendChild(document.createElement("div"));
    this.announce = announcer(shell.layer);
    addEventListener(
      "keydown",
      (event) => event.isTrusted && event.key === "Escape" && !event.isComposing && this.player?.stop(),
      true,
    );
    addEventListener("pagehide", () => this.page.abort());
    onRestored(() => void this.resume());
    void this.resume();
  }

  /** The loader fetches this bundle at once if the slot "run" is set. */
  private slot(name: "run" | "run-unsent" | "run-trace" | "run-ended") {
    return this.shell.memory.tab(name);
  }

  private forget(): void {
    for (const name of ["run", "run-unsent", "run-trace", "run-ended"] as const) this.slot(name).set();
  }

  private turnPage(): AbortSignal {
    this.page.abort();
    this.page = new AbortController();
    this.player = this.problem = this.curbed = undefined;
    this.refresh();
    return this.page.signal;
  }

  /** The user has gone: the run ends here, and nothing of it is shown or sent. */
  drop(): void {
    for (const settle of [this.settle, this.offer?.settle]) settle?.({ status: "stopped" });
    this.settle = this.offer = undefined;
    this.turnPage();
    this.forget();
    this.announce("");
  }

  /** Holds a run to what its user may do now. */
  private obey(): void {
    const { player } = this;
    const { setup, barred } = this.session.state;
    if (!player || player.ended) return;
    const { pace, status } = player.ledger.run;
    if (barred?.code === CodeOff || setup?.access === "answer-only") {
      this.curbed = "withdrawn";
      player.end("stopped");
    } else if (setup?.access === "teach-only" && pace === "do") {
      this.curbed = "teachOnly";
      player.setPace("teach");
    } else if (barred && status === "running") player.pause();
  }

  private async resume(): Promise<void> {
    const id = this.slot("run").get();
    const page = this.turnPage();
    if (!id) return;
    const ended = Number(this.slot("run-ended").get());
    try {
      const { value } = new Kept<Change[]>(this.slot("run-unsent"), []);
      const reply = await insist(this.session, { report: reportOf(id, value) }, page);
      if (page.aborted) return;
      if (ended && performance.timeOrigin - ended > lingerMs) this.forget();
      else void this.play(reply, page);
    } catch {
      // A duplicated tab has a copy of the slot, but the run is not its own.
      if (!page.aborted) this.forget();
    }
  }

  /** Starts a run in place of any other. For a plan that a model made or filled, the caller must have had a real click. */
  async start(start: RunStart, settle = this.offer?.settle): Promise<void> {
    const reply = await send(this.session, { start });
    for (const other of [this.settle, this.offer?.settle]) if (other !== settle) other?.({ status: "stopped" });
    const page = this.turnPage();
    this.forget();
    this.slot("run").set(reply.run?.id);
    Object.assign(this, { settle, offer: undefined, aside: false });
    void this.play(reply, page);
  }

  private async play(reply: RunReply, page: AbortSignal): Promise<void> {
    const told = this.slot("run-ended").get();
    const changed = () => this.refresh();
    const lost = (error: unknown) => {
      if (page.aborted || this.problem) return;
      this.problem = problemOf(error);
      player.end("failed");
    };
    const ledger = new Ledger(this.session, reply, new Kept(this.slot("run-unsent"), []), page, { changed, lost });
    const player = new Player(this.session, ledger, this.slot("run-trace"), page, changed);
    this.player = player;
    this.obey();
    this.refresh();
    await player.play().catch((error) => {
      console.error("Lotse could not go on with the run.", error);
      lost(error);
    });
    if (page.aborted || told) return;
    const { run } = ledger;
    // Whoever is told that it has ended may leave the page, or look at the record.
    if (this.session.state.connected)
      await Promise.race([ledger.delivered(), new Promise((go) => setTimeout(go, 1000))]);
    if (page.aborted) return;
    if (this.slot("run").get()) this.slot("run-ended").set(String(Date.now()));
    const status = run.status as RunEnd["status"];
    const played = playedTurns(this.shell.memory);
    if (run.turn) played.set({ ...played.value, [run.turn]: status });
    this.session.changed();
    this.settle?.({ status });
    this.settle = undefined;
    this.shell.ran({ plan: run.plan.id, status });
    if (goesOn(run)) void this.goOn(player);
  }

  /** Asks for the next chunk. Should that be refused, the account stays, with a button to ask again. */
  private async goOn(player: Player): Promise<void> {
    await Promise.all([player.ledger.delivered(), stillness()]);
    if (player !== this.player) return;
    this.shell.open();
    await this.session.carryOn(player.ledger.run);
  }

  /** Serves lotse.run. */
  async call(id: unknown, options: RunOptions | null = {}): Promise<RunEnd> {
    const { pace = "teach", values: given = {}, testData } = options ?? {};
    if (typeof id !== "string" || !id || typeof given !== "object" || Array.isArray(given)) {
      throw new Refusal(
        "invalid",
        'Give a plan\'s id and its values by field: lotse.run("report-bug", {values: {title: "…"}}).',
      );
    }
    const entries = Object.entries(given ?? {}).filter(([, value]) => value !== undefined && value !== null);
    const values = Object.fromEntries(entries.map(([field, value]) => [field, [value].flat().join(", ")]));
    if (this.session.state.loading) await this.session.reload();
    const turn = this.session.state.turns.findLast(({ answer }) => answer.plan?.id === id);
    const plan = turn?.answer.plan;
    // With values of its own the page asks for the curated plan, and nothing of the model's is in it.
    const modelMade =
      plan?.proposed || (plan?.filled && entries.length === 0 && turn === this.session.state.turns.at(-1));
    return new Promise((settle, reject) => {
      if (!turn || !modelMade)
        return void this.start({ plan: id, pace, values, test_data: testData }, settle).catch(reject);
      this.player?.stop();
      this.dismiss();
      this.offer = { turn, values, settle };
    });
  }

  private dismiss(): void {
    const focused = this.container.matches(":focus-within");
    // What the server has not heard yet is still to be sent, from this page or the next.
    const { player } = this;
    void player?.ledger.delivered().then(() => this.slot("run").get() === player.ledger.run.id && this.forget());
    this.offer?.settle({ status: "stopped" });
    this.player = this.offer = this.problem = undefined;
    this.refresh();
    if (!focused) return;
    const next = this.session.state.open ? ".composer textarea" : ".launcher";
    queueMicrotask(() => this.shell.root.querySelector<HTMLElement>(next)?.focus());
  }

  /** The host page or the user opened the panel. */
  yield(): void {
    if (this.player && !this.player.ended) this.aside = true;
    else if (this.player || this.offer) this.dismiss();
    this.refresh();
  }

  /** Draws again, after a change to the run or the session. */
  refresh(): void {
    if (!this.scheduled) queueMicrotask(() => this.draw());
    this.scheduled = true;
  }

  private draw(): void {
    this.scheduled = false;
    this.obey();
    const { session, player, offer, shell } = this;
    if (session.state.barred) return void render(null, this.container);
    const began = !!session.state.live && !this.asking;
    this.asking = !!session.state.live;
    if (began && (player || offer)) return void this.yield();
    const language = spokenLanguage([session.state.setup?.locale ?? "", ...preferredLanguages()]);
    const say = wordsIn(language);
    const dismiss = () => this.dismiss();
    const setAside = (aside: boolean) => {
      this.aside = aside;
      if (aside) shell.open();
      this.refresh();
    };
    this.container.lang = language;
    render(
      offer?.turn.answer.plan ? (
        <section
          class="run offered"
          role="dialog"
          aria-label={offer.turn.answer.plan.name}
          onKeyDown={({ key }) => key === "Escape" && dismiss()}
        >
          <Offer
            key={offer}
            session={session}
            say={say}
            plan={offer.turn.answer.plan}
            source={{ conversation: offer.turn.conversation, turn: offer.turn.id }}
            values={offer.values}
            corner={<IconButton icon="close" label={say("close")} onClick={dismiss} />}
          />
        </section>
      ) : (
        player && (
          <Card
            key={player}
            player={player}
            say={say}
            connected={session.state.connected}
            acts={session.state.setup?.access === "full"}
            curbed={this.curbed}
            problem={this.problem}
            aside={this.aside && session.state.open}
            setAside={setAside}
            announce={this.announce}
            dismiss={dismiss}
            goOn={goesOn(player.ledger.run) && !session.busy ? () => this.goOn(player) : undefined}
          />
        )
      ),
      this.container,
    );
  }
}

/** Waits up to a second for the page's animations, since a dialog that is fading in cannot be read yet. */
async function stillness(): Promise<void> {
  const moves = (one: Animation) =>
    one.playState === "running" && Number(one.effect?.getComputedTiming().endTime) < 1000;
  for (let i = 0; i < 20 && document.getAnimations().some(moves); i++) await new Promise((go) => setTimeout(go, 50));
}

const goesOn = ({ status, plan }: Run) => status === "done" && plan.goes_on;
