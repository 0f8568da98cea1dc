import type { Outcome, Run, RunReply, RunReport } from "../protocol.gen.ts";
import type { Session } from "../session/session.ts";
import type { Kept } from "./kept.ts";
import { insist, send } from "./line.ts";

export type Change = Omit<RunReport, "run" | "begin">;

/** Folds changes into the one report that has their effect. */
export function reportOf(run: string, changes: Change[]): RunReport {
  return {
    run,
    status: changes.findLast(({ status }) => status)?.status,
    pace: changes.findLast(({ pace }) => pace)?.pace,
    values: Object.fromEntries(changes.flatMap(({ values = {} }) => Object.entries(values))),
    steps: changes.flatMap(({ steps = [] }) => steps),
    misses: changes.flatMap(({ misses = [] }) => misses),
  };
}

/**
 * Ledger is the page's copy of a run. A change holds at once and reaches the server when it can.
 * Until then the tab keeps it, since a step may unload the page.
 */
export class Ledger {
  readonly run: Run;
  readonly detect: string[];
  private sending: Promise<void> = Promise.resolve();

  constructor(
    private readonly session: Session,
    { run, detect = [] }: RunReply,
    private readonly unsent: Kept<Change[]>,
    private readonly page: AbortSignal,
    private readonly on: { changed(): void; lost(error: unknown): void },
  ) {
    if (!run) throw new Error("The server sent no run.");
    this.run = run;
    this.detect = detect;
    unsent.set([]);
  }

  outcome(step: number): Outcome {
    return this.run.outcomes[step] ?? { state: "pending" };
  }

  note(change: Change): void {
    if (this.page.aborted) return;
    const { run } = this;
    run.status = change.status ?? run.status;
    run.pace = change.pace ?? run.pace;
    for (const { step, outcome } of change.steps ?? []) run.outcomes[step] = outcome;
    for (const input of run.plan.inputs ?? []) input.value = change.values?.[input.id] ?? input.value;
    this.unsent.set([...this.unsent.value, change]);
    this.sending = this.sending.then(() => this.deliver()).catch(this.on.lost);
    this.on.changed();
  }

  /** Replaces a step's outcome. Its count of commits is kept. */
  record(step: number, outcome: Outcome): void {
    this.note({ steps: [{ step, outcome: { commits: this.outcome(step).commits, ...outcome } }] });
  }

  /** Resolves once the server has all that was noted. */
  delivered(): Promise<void> {
    return this.sending;
  }

  /** Asks the server's leave to commit. Without a yes, the step must not be acted on. */
  async begin(step: number): Promise<boolean> {
    await this.sending;
    const { id } = this.run;
    const granted = await send(this.session, { report: { run: id, begin: step } }).catch(() => undefined);
    // Where the reply was lost, the server may have begun the step all the same.
    const { run } = granted ?? (await insist(this.session, { report: { run: id } }, this.page));
    this.run.outcomes[step] = run?.outcomes[step] ?? this.outcome(step);
    this.on.changed();
    return !!granted;
  }

  private async deliver(): Promise<void> {
    const changes = this.unsent.value;
    if (changes.length === 0 || this.page.aborted) return;
    await insist(this.session, { report: reportOf(this.run.id, changes) }, this.page);
    if (!this.page.aborted) this.unsent.set(this.unsent.value.slice(changes.length));
  }
}
