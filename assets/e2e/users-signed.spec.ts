import { expect, Gate, test } from "./harness/fixtures.ts";
import { Panel } from "./harness/panel.ts";
import { Driver } from "./run-driver.ts";
import { identify, orders, plans, secret, tokenFor, traces } from "./users-host.ts";

const signed = (rules = "") => `identity: signed\nusers: {signed: {secrets: [guest]}, ${rules}}`;
const answer = "The office opens at 8 in the morning.";

test.beforeEach(({ server }) => server.command(["secret", "set", "guest"], secret));

test("a token lets its user in, and is renewed under an answer and a run", async ({ panel, guest, ollama, page }) => {
  await guest.configure(signed(), plans);
  const run = new Driver(page);
  await page.goto(guest.page(orders));
  await panel.launcher.click();
  await expect(panel.dialog).toContainText("You are not signed in");
  await expect(identify(page, tokenFor("anna", { aud: "crm" }))).rejects.toThrow(/Set its aud to "guest"/);
  await expect(panel.dialog).toContainText("Your sign-in was not accepted");
  await panel.expectAccessible();

  await identify(page, tokenFor("anna"));
  const gate = new Gate();
  ollama.say(gate, answer);
  const turn = await panel.send("When does the office open?");
  const sockets = panel.count("hello");
  const reminded = page.evaluate(() => new Promise((done) => window.lotse.on("expiring", done)));
  await identify(page, tokenFor("anna", { seconds: 4 }));
  await reminded;
  await identify(page, tokenFor("anna"));
  gate.open();
  await expect(turn).toContainText(answer);
  expect(panel.count("hello")).toBe(sockets);

  await run.start("archive", { pace: "do" });
  await expect(run.approve).toBeVisible();
  await expect(identify(page, tokenFor("anna", { seconds: -100 }))).rejects.toThrow(/has expired/);
  await expect(panel.dialog).toContainText("Your sign-in has expired");
  await expect(panel.root).not.toContainText(/office|Archive/);
  await identify(page, tokenFor("anna"));
  await run.button("Resume").click();
  await run.approve.click();
  await run.expectEnd("done");
});

test("the next user sees nothing of the last", async ({ panel, guest, ollama, page, context }) => {
  await guest.configure(signed(), plans);
  const run = new Driver(page);
  const url = guest.page(orders);
  const other = new Panel(await context.newPage());
  for (const tab of [other, panel]) {
    await tab.page.goto(url);
    await identify(tab.page, tokenFor("anna"));
    await tab.launcher.click();
  }
  ollama.say(answer);
  await panel.ask("When does the quokka office open?");
  await panel.input.fill("An unsent quokka");
  await run.start("archive", { pace: "do" });
  await expect(run.approve).toBeVisible();
  ollama.say("The quokka ", new Gate());
  await other.send("Where is the quokka?");

  await identify(page, tokenFor("ben"));
  expect(await run.result()).toEqual({ status: "stopped" });
  await expect(other.dialog).toContainText("You are not signed in");
  for (const tab of [page, other.page]) expect(await traces(tab)).not.toMatch(/quokka|opens at|Archive/);
  await panel.button("Past conversations").click();
  await expect(panel.dialog).toContainText("Nothing here yet");

  await panel.button("My Context").click();
  await panel.root.getByLabel("New note").fill("An unsaved numbat");
  await panel.input.fill("An unsent numbat");
  await page.goto(url);
  await expect(panel.dialog).toContainText("You are not signed in");
  await expect(panel.input).toBeHidden();
  await identify(page, tokenFor("anna"));
  await panel.button("Past conversations").click();
  await expect(panel.dialog).toContainText("quokka office");
  expect(await traces(page)).not.toContain("numbat");
  await identify(page, null);
  expect(await traces(page)).not.toContain("quokka");
});

test("two long numbers are two users", async ({ panel, guest, page }) => {
  await guest.configure(signed(), plans);
  await page.goto(guest.page(orders));
  await identify(page, tokenFor(1200000000000000001n));
  await panel.launcher.click();
  await panel.input.fill("An unsent quokka");
  await identify(page, tokenFor(1200000000000000002n));
  await expect(panel.input).toHaveValue("");
  expect(await traces(page)).not.toContain("quokka");
});

test("a level holds at once, for the panel and a run under way", async ({ panel, guest, page }) => {
  const level = (access: string) =>
    guest.configure(signed(`access: off, groups: [{group: clerks, access: ${access}}]`), plans);
  await level("full");
  const run = new Driver(page);
  await page.goto(guest.page(orders));
  await expect(panel.launcher).toBeHidden();
  await identify(page, tokenFor("anna", { groups: ["clerks"] }));
  await panel.launcher.click();
  await panel.button("Guides").click();
  await panel.button("Archive an order").click();
  await panel.button("Do it for me").click();
  await expect(run.approve).toBeVisible();

  await level("teach-only");
  await expect(run.card).toContainText("may no longer act for you");
  await expect(run.coach).toBeVisible();
  await expect(panel.button(/Approve|Do it for me/)).toHaveCount(0);
  await expect(page.evaluate(() => window.lotse.run("archive", { pace: "do" }))).rejects.toThrow(/not do them/);

  await level("answer-only");
  await run.expectEnd("stopped");
  await run.button("Close").click();
  await expect(panel.input).toBeVisible();
  await expect(panel.button("Guides")).toBeHidden();

  await level("off");
  await expect(panel.dialog).toContainText("switched off");
  await panel.button("Close the assistant").click();
  await expect(panel.launcher).toBeHidden();
  await expect(page.getByText("Archived")).toBeHidden();
});
