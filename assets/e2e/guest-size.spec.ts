import { gzipSync } from "node:zlib";
import { expect, test } from "./harness/fixtures.ts";

const markdown = `## Hours

The office opens at **8** in the *morning*.

1. Visitors sign in
   - at the \`front desk\`

| Office | Opens |
|---|---|
| morning | 8 |
`;

test("the script is small until it is needed, and through a first answer", async ({
  panel,
  guest,
  server,
  ollama,
  page,
}) => {
  const bodies: Promise<Buffer>[] = [];
  page.on("response", (response) => response.url().startsWith(server.url) && bodies.push(response.body()));
  async function measure(moment: string): Promise<number> {
    const bytes = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body, { level: 9 }).length, 0);
    console.log(`Script, gzipped, ${moment}: ${bytes} bytes`);
    return bytes;
  }

  await page.goto(guest.page("<h1>Orders</h1><button>Archive</button>"));
  await page.evaluate(() => window.lotse.ready);
  expect(await measure("until it is needed")).toBeLessThanOrEqual(6000);

  await panel.launcher.click();
  ollama.say(markdown);
  const turn = await panel.ask("When does the office open?");
  await expect(turn.locator("ol ul code")).toHaveText("front desk");
  await expect(turn.getByRole("columnheader")).toHaveText(["Office", "Opens"]);
  expect(await measure("through a first answer with Markdown")).toBeLessThanOrEqual(50_000);
});
