// Plays the example plans on real Gitea and Django admin, and checks the result in their own data.
// REPEAT sets the repetitions, 20 by default.
import { randomUUID } from "node:crypto";
import { test as base, expect, type Page } from "@playwright/test";
import type { Pace } from "../../widget/protocol.gen.ts";
import { Ollama } from "../harness/ollama.ts";
import { Server } from "../harness/server.ts";
import { Driver } from "../run-driver.ts";
import { Host } from "./host.ts";
import { type Job, type Task, tasks } from "./tasks.ts";

const repeat = Number(process.env.REPEAT ?? 20);

interface Ground {
  ollama: Ollama;
  /** One tab serves all runs, as it would a user. */
  run: Driver;
  /** Called at each report of a run and each write of the application. */
  moment?(): void;
  host(kind: Host["kind"]): Promise<Host>;
}

const test = base.extend<object, { ground: Ground }>({
  ground: [
    async ({ browser }, use) => {
      const ollama = new Ollama();
      await ollama.start();
      const server = new Server(ollama);
      const context = await browser.newContext({ locale: "en-US", viewport: { width: 1280, height: 800 } });
      context.setDefaultTimeout(45_000);
      context.on("dialog", (dialog) => dialog.accept().catch(() => {}));
      const page = await context.newPage();
      const hosts = new Map<string, Host>();
      async function host(kind: Host["kind"]) {
        const known = hosts.get(kind);
        if (known) return known;
        const started = new Host(kind);
        hosts.set(kind, started);
        await started.start(server);
        await started.signIn(page);
        return started;
      }
      const ground: Ground = { ollama, run: new Driver(page), host };
      page.on("websocket", (socket) =>
        socket.on("framesent", ({ payload }) => payload.includes('"report"') && ground.moment?.()),
      );
      page.on("request", (request) => request.method() === "POST" && ground.moment?.());
      try {
        await server.start();
        await use(ground);
      } finally {
        for (const started of hosts.values()) started.stop();
        await server.remove();
        ollama.stop();
      }
    },
    { scope: "worker" },
  ],
});

/** Waits until the run has ended or asks something new. */
async function nextAsk(page: Page) {
  const look = () => {
    const card = document.querySelector("lotse-assistant")?.shadowRoot?.querySelector<HTMLElement>(".run");
    const ask = card?.querySelector<HTMLElement & { seen?: boolean }>(".ask");
    const text = (selector: string) => card?.querySelector(selector)?.textContent ?? "";
    if (card?.querySelector(".account")) return { kind: "end", label: "", value: "", text: text(".account") };
    if (!ask || ask.seen) return undefined;
    ask.seen = true;
    return {
      kind: ask.dataset.kind,
      label: text(".sentence b"),
      value: text(".now .entered"),
      text: text(".run-body"),
    };
  };
  return (await page.waitForFunction(look, undefined, { polling: 50 })).jsonValue();
}

/** Plays a job as a willing user. `reloadAt` counts the run's reports and the application's writes, from 1. */
async function play(ground: Ground, host: Host, task: Task, job: Job, pace: Pace, reloadAt = 0) {
  const { run } = ground;
  const { page } = run;
  let moments = 0;
  let doubts = 0;
  let lookedAgain = false;
  let reloading: Promise<unknown> | undefined;
  ground.moment = () => {
    if (++moments === reloadAt) reloading = page.reload().catch(() => {});
  };

  async function answer(): Promise<boolean> {
    const ask = await nextAsk(page);
    const hand = task.hands[ask?.label ?? ""];
    if (ask?.kind === "end") return true;
    if (ask?.kind === "approve") await run.approve.click({ timeout: 20_000 });
    else if (ask?.kind === "teach" && reloading && !lookedAgain) {
      // A user reads the card again after a reload, and does not press on the new page what the old one asked for.
      lookedAgain = true;
      await reloading;
      await run.question.evaluateAll((asks) => asks.map((one) => Object.assign(one, { seen: false }).tagName));
    } else if (ask?.kind === "teach" && hand) await hand(page, ask.value);
    else if (ask?.kind === "travel" && reloading && job.sequel) await page.goto(host.url + job.sequel());
    else if (ask?.kind === "doubt" && reloading) {
      // The user looks whether it went through, and says so.
      doubts++;
      await page.waitForTimeout(1000);
      const through = run.record?.outcomes.filter(({ commits, state }) => commits && state === "done").length ?? 0;
      await run.button((await job.writes()).length > through ? "It worked" : "It did not, try again").click();
    } else throw new Error(`The run stopped to ask: ${ask?.text}`);
    return false;
  }

  try {
    await page.goto(host.url + job.path);
    await run.start(task.plan, { pace, values: job.values });
    for (let ended = false, excused = false; !ended; ) {
      ended = await answer().catch((error) => {
        // The reload may pull the page from under the user's hand, once.
        if (!reloading || excused || String(error).includes("stopped to ask")) throw error;
        excused = true;
        return false;
      });
    }
    await reloading;
    await expect.poll(() => run.record?.status).toBe("done");
    // A write that was only just sent when the run ended would be a false success, so there is no waiting here.
    expect(await job.writes()).toEqual(job.expected);
    const steps = run.record?.outcomes.filter(({ state }) => state !== "unneeded") ?? [];
    return { reloaded: !!reloading, doubts, millis: steps.map(({ millis = 0 }) => millis) };
  } catch (error) {
    await page.screenshot({ path: test.info().outputPath("failure.png") });
    throw new Error(`${error}\n${JSON.stringify(run.record?.outcomes)}`);
  } finally {
    ground.moment = run.record = undefined;
    await page.evaluate(() => sessionStorage.clear());
  }
}

const key = () => `k${randomUUID().slice(0, 8)}`;

for (const task of tasks) {
  for (const pace of ["do", "teach"] as const) {
    test(`${task.host} ${task.plan} ${pace}: repeated`, async ({ ground }) => {
      const host = await ground.host(task.host);
      const [millis, failures] = [[] as number[], [] as string[]];
      for (let round = 0; round < repeat; round++) {
        await play(ground, host, task, await task.job(host, key()), pace).then(
          (result) => millis.push(...result.millis),
          (error) => failures.push(String(error)),
        );
      }
      millis.sort((a, b) => a - b);
      const at = (share: number) => millis[Math.ceil(share * millis.length) - 1];
      console.log(
        `${task.plan} ${pace}: ${repeat - failures.length} of ${repeat}; ${ground.ollama.requests.length} model calls; ` +
          `ms a step: median ${at(0.5)}, p95 ${at(0.95)}, most ${at(1)} (${millis.length} steps)`,
      );
      expect(failures).toEqual([]);
      expect(ground.ollama.requests).toEqual([]);
    });

    test(`${task.host} ${task.plan} ${pace}: reloaded at every moment`, async ({ ground }) => {
      const host = await ground.host(task.host);
      let [reloads, doubts] = [0, 0];
      for (;;) {
        const result = await play(ground, host, task, await task.job(host, key()), pace, reloads + 1);
        if (!result.reloaded) break;
        reloads++;
        doubts += result.doubts;
      }
      console.log(`${task.plan} ${pace}: ${reloads} reloads, no double write; the user was asked after ${doubts}`);
      expect(reloads).toBeGreaterThan(0);
    });
  }
}
