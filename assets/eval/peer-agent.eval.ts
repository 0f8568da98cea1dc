// page-agent on the shared tasks. Each test fails only if its task could not be measured.
import { test as base } from "@playwright/test";
import { Apps } from "./apps.ts";
import { close } from "./close.ts";
import { type Attempt, Diverged, mostActions, Peer, type Terms } from "./peer-agent.ts";
import { advisedWindow } from "./peer-model.ts";
import { Direct } from "./peer-ollama.ts";
import { isDue, ollama, tasksOf } from "./peer-options.ts";
import { read, save } from "./peer-results.ts";
import type { Errand } from "./task.ts";

type Give = (task: Errand, terms: Terms) => Promise<void>;

const test = base.extend<object, { give: Give }>({
  give: [
    async ({ browser }, use) => {
      const model = await Direct.connect(ollama, advisedWindow);
      const apps = new Apps(browser, { ...ollama, model: "none" });
      apps.server.settings = { LOTSE_EMBEDDING_MODEL: "none" };
      try {
        await apps.start();
        await use(async (task, terms) => {
          const app = await apps.fresh(task.app);
          const page = await app.newPage(task.language);
          const series = terms.cache === "warm" ? "peer" : "peer-cold";
          const keep = (attempt: Attempt) => {
            save(series, task, model, attempt);
            console.log(`${series} ${task.id}: ${describe(attempt)}`);
          };
          await new Peer(page, app, task, model, terms).attempt(keep).finally(() => close(page));
        });
      } finally {
        await apps.stop();
      }
    },
    { scope: "worker", timeout: 120_000 },
  ],
});

function describe({ actions, calls, ended }: Attempt): string {
  const [action, call] = [actions.at(-1), calls.at(-1)];
  const did = action && `${actions.length}. ${action.tool} ${action.target ?? ""} after ${action.ms / 1000} s`;
  return [did, call?.promptTokens && `${call.promptTokens} + ${call.outputTokens} tokens`, ended]
    .filter(Boolean)
    .join(", ");
}

// No step reuses more of the cache than the fixed prompt, so it costs nothing to take all first actions first.
for (const task of tasksOf("peer-first"))
  test(`peer-first ${task.id}`, async ({ give }) => {
    if (isDue("peer", task)) await give(task, { cache: "warm", actions: 1 });
  });

for (const task of tasksOf("peer-rest"))
  test(`peer-rest ${task.id}`, async ({ give }) => {
    const [terms, earlier] = [{ cache: "warm", actions: mostActions } as const, read("peer", task)];
    if (earlier?.ended) return;
    await give(task, { ...terms, earlier }).catch((error) => {
      if (!(error instanceof Diverged)) throw error;
      console.log(`peer ${task.id}: the page is not as it was, so the task begins anew`);
      return give(task, terms);
    });
  });

for (const task of tasksOf("peer-cold"))
  test(`peer-cold ${task.id}`, async ({ give }) => {
    if (isDue("peer-cold", task)) await give(task, { cache: "cold", actions: 1 });
  });
