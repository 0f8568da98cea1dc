// Lotse on the shared tasks, timed in three states of the model's cache.
import { type Browser, test as base, expect, type Page } from "@playwright/test";
import { type App, Apps } from "./apps.ts";
import { callsOf } from "./calls.ts";
import { close } from "./close.ts";
import { Lotse } from "./lotse.ts";
import { options } from "./options.ts";
import { Direct } from "./peer-ollama.ts";
import { isDue, ollama, tasksOf } from "./peer-options.ts";
import { save, shared } from "./peer-results.ts";
import { Relay } from "./relay.ts";
import { type Authored, type Observation, type Score, score } from "./score.ts";
import type { Errand } from "./task.ts";
import { User } from "./user.ts";

/** Lotse's default. It is set here, since emptying the cache with another window would make Lotse reload the model. */
const context = 16_384;
const crowd = 4;

/** Seat is a user before a task. */
interface Seat {
  task: Errand;
  app: App;
  authored: Authored;
  user: User;
  /** How many calls the model had had by then. */
  first: number;
}

class Office {
  private readonly lotse: Lotse;
  private readonly pages: Page[] = [];

  constructor(
    private readonly apps: Apps,
    private readonly relay: Relay,
    private readonly model: Direct,
    browser: Browser,
  ) {
    this.lotse = new Lotse(apps.server, browser);
  }

  async seat(task: Errand): Promise<Seat> {
    const app = await this.apps.fresh(task.app);
    const authored = await this.lotse.prepare(task, app, options.embedder !== "none");
    const page = await app.newPage(task.language);
    this.pages.push(page);
    return { task, app, authored, user: new User(page, app, task, this.relay), first: this.relay.chats.length };
  }

  async leave(): Promise<void> {
    for (const page of this.pages.splice(0)) await close(page);
  }

  async emptyCache(): Promise<void> {
    await expect.poll(() => this.relay.idleMs, { timeout: 10 * 60_000 }).toBeGreaterThan(500);
    await this.model.emptyCache();
  }

  async keep(
    series: "warm" | "cold" | "four",
    { task, app, first }: Seat,
    seen: Pick<Observation, "turns" | "readyMs" | "stopped">,
    judged?: Score,
  ): Promise<void> {
    if (seen.turns.some(({ answer }) => answer.notices?.includes("no_model")))
      throw new Error(`Lotse answered without the model. Its log ends:\n${this.apps.server.log.slice(-2000)}`);
    const turns = await Promise.all(seen.turns.map((turn) => this.lotse.inspect(app, turn)));
    const laterCalls = callsOf(turns, this.relay.chats, first, false);
    const calls = laterCalls.splice(0, turns[0]?.iterations.length ?? 0);
    const [turn] = seen.turns;
    const readyMs = turn?.answer.plan || turn?.reviews?.length ? seen.readyMs : undefined;
    const miss = judged ? judged.miss : seen.stopped;
    save(series, task, this.model, { success: judged?.success, miss, readyMs, calls, laterCalls });
    const time = readyMs === undefined ? "no action" : `ready after ${readyMs / 1000} s`;
    console.log(`${series} ${task.id}: ${time}, calls: ${calls.length}${miss ? `, ${miss}` : ""}`);
  }
}

const test = base.extend<object, { office: Office }>({
  office: [
    async ({ browser }, use) => {
      const model = await Direct.connect(ollama, context);
      const relay = new Relay(ollama.url, options.replies, false);
      await relay.start();
      const apps = new Apps(browser, { ...ollama, url: relay.url });
      apps.server.settings = { LOTSE_EMBEDDING_MODEL: options.embedder, LOTSE_CONTEXT: `${context}` };
      try {
        await apps.start();
        await use(new Office(apps, relay, model, browser));
      } finally {
        await apps.stop();
        relay.stop();
      }
    },
    { scope: "worker", timeout: 120_000 },
  ],
});

test.afterEach(({ office }) => office.leave());

for (const task of tasksOf("warm"))
  test(`warm ${task.id}`, async ({ office }) => {
    if (!isDue("warm", task)) return;
    const seat = await office.seat(task);
    const seen = await seat.user.attempt();
    await office.keep("warm", seat, seen, score(task, seen, seat.authored));
  });

for (const task of tasksOf("cold"))
  test(`cold ${task.id}`, async ({ office }) => {
    if (!isDue("cold", task)) return;
    const seat = await office.seat(task);
    await seat.user.arrive();
    await office.emptyCache();
    await seat.user.open(true);
    await seat.user.submit(true);
    await office.keep("cold", seat, await seat.user.offer());
  });

// All four open their panels, and then each asks. Users who only open theirs fill up a group that is short.
const tasks = tasksOf("four");
for (let start = 0; start < tasks.length; start += crowd) {
  const askers = tasks.slice(start, start + crowd);
  const group = [...new Set([...askers, ...shared])].slice(0, crowd);
  test(`four ${askers.map(({ id }) => id).join(" ")}`, async ({ office }) => {
    if (!askers.some((task) => isDue("four", task))) return;
    const seats: Seat[] = [];
    for (const task of group) seats.push(await office.seat(task));
    for (const { user } of seats) await user.arrive();
    await office.emptyCache();
    for (const { user } of seats) await user.open();
    for (const seat of seats.slice(0, askers.length)) {
      await seat.user.submit();
      await office.keep("four", seat, await seat.user.offer());
    }
  });
}
