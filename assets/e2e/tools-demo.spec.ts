import { expect, test } from "./harness/fixtures.ts";

test("the demo's lookup answers from the land register, with no set-up", async ({ demo, page, panel, ollama }) => {
  await panel.visit(demo);
  ollama.say({ call: "find_parcel", args: { query: "9 Mill Street" } });
  ollama.say("9 Mill Street is parcel 212/9, and its zoning is residential.");
  const answer = await page.evaluate(() => window.lotse.ask("What is the zoning of 9 Mill Street?"));
  expect(ollama.requests.at(-1)).toContain("212/9");
  expect(answer.mode).toBe("verified");
  expect(answer.text).toContain("212/9");
});

test("the demo's write waits for Approve", async ({ demo, page, panel, ollama }) => {
  const status = async () => (await (await page.request.get(`${demo}api/applications/AW-1034`)).json()).status;
  await panel.visit(demo);
  ollama.say({ call: "put_on_hold", args: { application: "AW-1034", note: "Site plan" } });
  ollama.say("AW-1034 is on hold.");
  const answered = page.evaluate(() => window.lotse.ask("Put AW-1034 on hold, the site plan is missing"));
  const approve = page.getByRole("button", { name: "Approve", exact: true });
  await expect(approve).toBeVisible();
  await expect(panel.last).toContainText("What is missing");
  expect(await status()).toBe("review");
  await approve.click();
  await answered;
  expect(await status()).toBe("hold");
  expect(ollama.requests.at(-1)).toContain("Template Logistics");
});
