// The benchmark: each task is a test, which fails only if the task could not be measured.
import { test as base } from "@playwright/test";
import { Apps } from "./apps.ts";
import { callsOf } from "./calls.ts";
import { close } from "./close.ts";
import { Lotse } from "./lotse.ts";
import { options, revision } from "./options.ts";
import { Relay } from "./relay.ts";
import { readResult, saveResult } from "./results.ts";
import { score } from "./score.ts";
import { select } from "./tasks/index.ts";
import { User } from "./user.ts";

const { model, embedder, ollama, replay, out } = options;
if (!model || (!ollama && model !== "none"))
  throw new Error("Run `make eval`, or name a running Ollama and its model in LOTSE_TEST_OLLAMA and LOTSE_TEST_MODEL.");

const test = base.extend<object, { bench: { apps: Apps; lotse: Lotse; relay: Relay } }>({
  bench: [
    async ({ browser }, use) => {
      const relay = new Relay(ollama, options.replies, replay);
      await relay.start();
      const apps = new Apps(browser, { url: relay.url, model });
      apps.server.settings = { LOTSE_EMBEDDING_MODEL: embedder };
      try {
        await apps.start();
        await use({ apps, relay, lotse: new Lotse(apps.server, browser) });
      } finally {
        await apps.stop();
        relay.stop();
      }
    },
    { scope: "worker", timeout: 120_000 },
  ],
});

for (const entry of select(options.set, options.only)) {
  const { task, set } = entry;
  const earlier = options.fresh ? undefined : readResult(out, entry);
  // A replayed result has no times, so a real run does that task again.
  const finished = earlier?.model === model && (replay || !earlier.replayed);

  (finished ? test.skip : test)(task.id, async ({ bench: { apps, lotse, relay } }) => {
    const app = await apps.fresh(task.app);
    const authored = await lotse.prepare(task, app, embedder !== "none");
    const [page, first] = [await app.newPage(task.language), relay.chats.length];
    const user = new User(page, app, task, model === "none" ? undefined : relay);
    const seen = await user.attempt().finally(() => close(page));
    if (model !== "none" && seen.turns.some(({ answer }) => answer.notices?.includes("no_model")))
      throw new Error(`Lotse answered without the model. Its log ends:\n${apps.server.log.slice(-2000)}`);

    const turns = await Promise.all(seen.turns.map((turn) => lotse.inspect(app, turn)));
    const { id, language, kind, request, shared } = task;
    const result = {
      ...{ id, set, app: task.app, language, kind, request, shared },
      ...score(task, seen, authored),
      chosen: seen.chosen,
      approvals: seen.approvals,
      calls: callsOf(turns, relay.chats, first, replay),
      ...(replay ? {} : { warmUpMs: seen.warmUpMs, readyMs: seen.readyMs }),
      ...{ model, embedder, revision, replayed: replay },
    };
    saveResult(out, entry, result, turns);
  });
}
