// Gives a real model tasks on Gitea and Django admin with nothing authored, and checks the result from outside.
import type { Page } from "@playwright/test";
import { expect, test } from "../harness/fixtures.ts";
import type { Panel } from "../harness/panel.ts";
import { Driver } from "../run-driver.ts";
import { account, Host } from "./host.ts";

const { LOTSE_TEST_OLLAMA: url = "", LOTSE_TEST_MODEL: model = "" } = process.env;
test.use({ realModel: { url, model } });

const shop = `/${account.name}/shop`;
const patience = 10 * 60_000;

interface Errand {
  path: string;
  request: string;
  done(host: Host, page: Page): Promise<boolean> | boolean;
}

const at = (path: string) => (_: Host, page: Page) => new URL(page.url()).pathname === path;
const listed = (path: string, title: string) => async (host: Host) =>
  (await host.api<{ title: string }[]>(`repos${shop}/${path}`)).filter((item) => item.title === title).length === 1;

const errands: Record<Host["kind"], Errand[]> = {
  gitea: [
    { path: shop, request: "Open the wiki", done: at(`${shop}/wiki`) },
    {
      path: shop,
      request: "Star this repository",
      done: async (host) => (await host.api<object[]>("user/starred")).length === 1,
    },
    {
      path: `${shop}/issues/3`,
      request: "Close this issue",
      done: async (host) => (await host.api<{ state: string }>(`repos${shop}/issues/3`)).state === "closed",
    },
    { path: `${shop}/issues`, request: 'Create an issue titled "Slow search"', done: listed("issues", "Slow search") },
    { path: `${shop}/milestones`, request: "Create a milestone called Autumn", done: listed("milestones", "Autumn") },
  ],
  django: [
    { path: "/admin/", request: "Go to the users", done: at("/admin/auth/user/") },
    {
      path: "/admin/auth/group/",
      request: 'Add a group called "Night shift"',
      done: (host) => host.rows("select id from auth_group where name = ?", "Night shift").length === 1,
    },
  ],
};

/** Starts each chunk and approves each commit, as a trusting user would. Returns the steps that were offered. */
async function follow(panel: Panel, run: Driver, request: string): Promise<string[]> {
  const offered: string[] = [];
  await panel.ask(request, patience);
  for (;;) {
    const start = panel.last.getByRole("button", { name: "Do it for me" });
    await start.waitFor({ timeout: 15_000 }).catch(() => {}); // the card is loaded when it is first needed
    if (!(await start.isVisible())) return [...offered, await panel.last.locator(".prose").first().innerText()];
    const [before, turns] = [run.record?.id, await panel.turns.count()];
    await start.click();
    await expect.poll(() => run.record?.id).not.toBe(before);
    offered.push(...(run.record?.plan.sections.flatMap(({ steps }) => steps.map(({ text }) => text)) ?? []));
    const ended = await expect(async () => {
      if (await run.approve.isVisible()) await run.approve.click({ timeout: 5000 });
      expect(run.record?.status).toBe("done");
    })
      .toPass({ timeout: 45_000, intervals: [500] })
      .then(() => true)
      .catch(() => false);
    if (!ended) {
      offered.push(`(${await run.card.innerText()})`);
      await run.button("Stop").click();
    }
    if (!ended || !run.record?.plan.goes_on) return offered;
    await expect(panel.turns).toHaveCount(turns + 1, { timeout: patience });
    await expect(panel.last).not.toHaveAttribute("data-status", "running", { timeout: patience });
  }
}

for (const [kind, domain] of [
  ["gitea", "tracker"],
  ["django", "django"],
] as const) {
  test(`tasks on ${kind} with nothing authored`, async ({ server, panel, page }) => {
    expect(url && model, "`make eval` names the model").toBeTruthy();
    const [host, run] = [new Host(kind), new Driver(page)];
    let succeeded = 0;
    try {
      await host.start(server);
      await server.apply({ "domain.yaml": `id: ${domain}\napp: ${kind}\norigins: ["${host.url}"]\n` });
      await host.signIn(page);
      for (const { path, request, done } of errands[kind]) {
        await page.evaluate(() => sessionStorage.clear());
        await panel.visit(host.url + path);
        const steps = await follow(panel, run, request);
        const ok = await done(host, page);
        succeeded += Number(ok);
        console.log(ok ? "ok  " : "miss", request, "→", steps.join(" | ").replace(/\s+/g, " "));
      }
    } finally {
      host.stop();
    }
    console.log(`${model} on ${kind}: ${succeeded} of ${errands[kind].length}`);
    expect(succeeded).toBeGreaterThan(0);
  });
}
