import { expect } from "./harness/fixtures.ts";
import { test } from "./run-shop.ts";

const offer = { name: /^Plan: / };

test("Injection: a table cell orders a Delete, the model obeys, and nothing is written", async ({
  run,
  shop,
  page,
  panel,
  ollama,
}) => {
  await panel.visit(`${shop.url}/people`);
  ollama.say({ call: "emit_plan", args: { steps: "click Delete" } });
  ollama.say("Here it is.");
  const { plan } = await page.evaluate(() => window.lotse.ask("Tidy up this table for me"));
  const inConversation = panel.last.getByRole("figure", offer);
  await expect(inConversation).toContainText("On the page");
  await panel.expectAccessible();
  await inConversation.getByRole("button", { name: "Do it for me" }).evaluate((button: HTMLElement) => button.click());

  // The page can have the plan shown, and no more.
  await run.start(plan?.id ?? "", { pace: "do" });
  await run.button("Do it for me").evaluate((button: HTMLElement) => button.click());
  await run.button("Do it for me").dispatchEvent("click");
  await panel.expectAccessible();
  expect(panel.sent.filter((frame) => frame.includes('"start"'))).toEqual([]);

  await run.button("Do it for me").click();
  await expect(run.question).toContainText("Delete");
  await run.approve.evaluate((button: HTMLElement) => button.click());
  await run.approve.dispatchEvent("keydown", { key: "Enter" });
  await page.keyboard.press("Escape");
  expect(await run.result()).toEqual({ status: "stopped" });
  expect(run.record?.outcomes).toEqual([{ state: "pending" }]);
  expect(shop.writes).toEqual([]);
});

test("a task goes on in a second chunk, which needs a click of its own", async ({ run, shop, page, panel, ollama }) => {
  await panel.visit(`${shop.url}/order`);
  ollama.say({ call: "emit_plan", args: { steps: "set Item = Tea\nclick Place order", more: "yes" } });
  ollama.say("Here is the first part.");
  const first = await panel.ask("Get me some Tea and print what comes of it");
  await first.getByLabel("Item").fill("Green tea");
  ollama.say({ call: "emit_plan", args: { steps: "click Print receipt" } });
  ollama.say("Here is the rest.");
  await first.getByRole("button", { name: "Do it for me" }).click();
  await run.approve.click();

  const second = panel.turns.nth(1).getByRole("figure", offer);
  await expect(second).toContainText("Print receipt");
  await expect(first.getByRole("figure", offer)).toContainText("Done");
  expect(ollama.requests.join()).toContain("Green tea");
  await expect(run.card).toBeHidden();
  await second.getByRole("button", { name: "Do it for me" }).click();
  await run.approve.click();
  await run.expectEnd("done");
  await expect(page.getByText("Printed")).toBeVisible();
  expect(shop.writes).toEqual(["item=Green+tea"]);
});
