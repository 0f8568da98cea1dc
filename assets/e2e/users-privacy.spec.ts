import { text } from "node:stream/consumers";
import { expect, test } from "./harness/fixtures.ts";
import { identify, orders, traces } from "./users-host.ts";

test("users export and delete their history, and are told the truth", async ({
  panel,
  server,
  guest,
  ollama,
  page,
}) => {
  await guest.configure("users: {limits: {user: 2}}");
  await panel.visit(guest.page(orders));
  for (const question of ["Where is the quokka?", "Where is the numbat?"]) {
    await panel.button("New conversation").click();
    ollama.say("I do not know.");
    await panel.ask(question);
  }
  await panel.input.fill("And the bilby?");
  await panel.input.press("Enter");
  await expect(panel.dialog).toContainText(/Too many requests. Please try again in \d+ s/);
  await expect(panel.input).toHaveValue("And the bilby?");

  await panel.button("Past conversations").click();
  async function exported() {
    const [file] = await Promise.all([page.waitForEvent("download"), panel.button("Export").click()]);
    return JSON.stringify(JSON.parse(await text(await file.createReadStream())));
  }
  const row = panel.root.getByRole("listitem").filter({ hasText: "numbat" });
  await row.getByRole("button", { name: "Delete" }).click();
  await panel.expectAccessible();
  await row.getByRole("group").getByRole("button", { name: "Delete" }).click();
  await expect(row).toBeHidden();
  expect((await exported()).match(/quokka|numbat/g)?.join()).toMatch(/^(quokka,?)+$/);
  await panel.button("Delete all").click();
  await panel.root.getByRole("group").getByRole("button", { name: "Delete" }).click();
  await expect(panel.dialog).toContainText("Nothing here yet");
  expect(await exported()).not.toContain("quokka");

  await expect(panel.input).toHaveAccessibleDescription(/administrators can read conversations\.$/);
  await guest.configure("recording: none");
  await expect(panel.input).toHaveAccessibleDescription(/Conversations are not stored\.$/);

  const outside = `{outside: {kind: ollama, url: "${ollama.url}", model: "${ollama.model}", on_premises: false}}`;
  server.settings = { LOTSE_PROVIDERS: outside, LOTSE_ALLOW_THIRD_PARTIES: "true" };
  await server.stop();
  await server.start();
  await guest.configure("provider: outside\nprivacy_notice: Ask us.");
  await expect(panel.input).toHaveAccessibleDescription(/Ask us\. .* go to a provider outside your organisation/);
});

test("a kept identity outlasts the browser session, but no sign-out", async ({ panel, guest, ollama, context }) => {
  await guest.configure("users: {keep_anonymous: true}");
  const url = guest.page(orders);
  await panel.visit(url);
  ollama.say("I do not know.");
  await panel.ask("Where is the quokka?");
  await context.clearCookies();
  await panel.page.reload();
  await expect(panel.last).toContainText("quokka");

  const other = await context.newPage();
  await other.goto(url);
  await identify(other, null);
  await expect(panel.turns).toHaveCount(0);
  await panel.button("Past conversations").click();
  await expect(panel.dialog).toContainText("Nothing here yet");
  expect(await traces(panel.page)).not.toContain("quokka");
});
