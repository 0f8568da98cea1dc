import type { WebSocketRoute } from "@playwright/test";
import { HeartbeatSeconds } from "../widget/protocol.gen.ts";
import { expect, Gate, test } from "./harness/fixtures.ts";

const question = "How long does an applicant have to object to a refusal?";
const first = "An applicant may object to a refusal within 30 days of receiving the decision. The objection ";
const rest = "must be in writing and signed.";

test("Stop and a failing model leave marked turns that can be asked again", async ({ panel, demo, ollama, page }) => {
  await panel.visit(demo);
  ollama.say(first, new Gate());
  const stopped = await panel.send(question);
  await expect(stopped).toContainText("within 30 days");
  await panel.button("Stop").click();
  await expect(stopped).toContainText("You stopped this answer.");
  await page.reload();
  await expect(stopped).toContainText("within 30 days");
  await expect(stopped).toContainText("You stopped this answer.");
  await expect(stopped.locator(".badge")).toHaveCount(0);

  ollama.say(first, { crash: true });
  await panel.button("Ask again").click();
  await expect(panel.turns.nth(1)).toContainText("the model failed");
  await panel.expectAccessible();
  ollama.say(first, rest);
  await panel.button("Ask again").last().click();
  await expect(panel.turns.nth(2).locator(".badge")).toHaveText("Documented");
});

test("a turn goes on across a page load, even with the panel closed", async ({ panel, demo, ollama, page }) => {
  const gate = new Gate();
  await panel.visit(demo);
  ollama.say(first, gate, rest);
  const turn = await panel.send(question);
  await expect(turn).toContainText("within 30 days");
  await panel.button("Close the assistant").click();
  await page.goto(`${demo}report`);
  await expect.poll(() => panel.count("hello")).toBe(2);
  await panel.launcher.click();
  await expect(turn).toContainText("within 30 days");
  await expect(panel.button("Stop")).toBeVisible();
  gate.open();
  await expect(turn.locator(".badge")).toHaveText("Documented");
  await expect(turn.locator(".prose")).toHaveText(
    /^An applicant may [^.]+\.1? The objection must be in writing and signed\.1$/,
  );
  await expect(panel.turns).toHaveCount(1);
});

test("an answer arrives although its socket dropped and a proxy refused the next", async ({
  panel,
  demo,
  ollama,
  page,
}) => {
  const sockets: WebSocketRoute[] = [];
  let blocked = false;
  await page.routeWebSocket(/bridge/, (socket) => {
    if (blocked) socket.close();
    else sockets.push(socket.connectToServer(), socket);
  });
  const gate = new Gate();
  await panel.visit(demo);
  ollama.say(first, gate, rest);
  const answer = page.evaluate((text) => window.lotse.ask(text), question);
  await expect(panel.last).toContainText("within 30 days");
  blocked = true;
  for (const socket of sockets) await socket.close();
  await expect(panel.dialog).toContainText("A proxy or firewall blocks");
  gate.open();
  blocked = false;
  expect(await answer).toMatchObject({ mode: "documented", text: first + rest });
  await expect(panel.turns).toHaveCount(1);
  await expect(panel.root.locator(".status")).toBeHidden();
});

for (const signal of ["SIGTERM", "SIGKILL"] as const) {
  test(`the conversation outlasts a server that ends by ${signal}`, async ({ panel, demo, ollama, server }) => {
    await panel.visit(demo);
    ollama.say(first, rest);
    await panel.ask(question);
    ollama.say("The objection must be in writing and signed. The legal ", new Gate());
    await expect(await panel.send("Can an objection be made by phone?")).toContainText("in writing");
    await panel.input.fill("What does an objection cost?");

    await server.stop(signal);
    await expect(panel.dialog).toContainText("server cannot be reached");
    await server.start();
    await expect(panel.root.locator(".status")).toBeHidden();
    await expect(panel.last).toContainText("Interrupted: the server was shut down.");
    await panel.page.reload();
    await expect(panel.turns).toHaveCount(2);
    await expect(panel.turns.first().locator(".badge")).toHaveText("Documented");

    ollama.say("Lodging an objection costs 35 euros.");
    await panel.input.press("Enter");
    await expect(panel.turns.nth(2).locator(".badge")).toHaveText("Documented");
    await expect(panel.input).toHaveValue("");
  });
}

test("a question that cannot be sent stays in the input", async ({ panel, demo, server }) => {
  await panel.visit(demo);
  await panel.page.evaluate(() => window.lotse.ready);
  await server.stop();
  await expect(panel.dialog).toContainText("server cannot be reached");
  await expect(panel.page.evaluate(() => window.lotse.ask("Still there?"))).rejects.toThrow(/does not answer/);
  await expect(panel.input).toHaveValue("Still there?");
  await expect(panel.button("Send")).toBeEnabled();
  await panel.expectAccessible();
});

test("with no model the panel says so and quotes, and it recovers by itself", async ({ panel, demo, ollama }) => {
  await panel.visit(demo);
  await panel.page.evaluate(() => window.lotse.ready);
  ollama.up = false;
  const quoted = await panel.ask(question);
  await expect(quoted.locator("blockquote")).toContainText("within 30 days");
  await expect(quoted).toContainText("No model took part.");
  await expect(panel.root.getByRole("status")).toContainText("No language model is available.");
  await panel.expectAccessible();

  ollama.up = true;
  await expect(panel.root.locator(".status")).toBeHidden();
  ollama.say(first, rest);
  const answered = await panel.ask(question);
  await expect(answered).toContainText(rest);
  await expect(answered).not.toContainText("No model");
});

test("a foreign origin and an unknown domain are explained, with the remedy", async ({
  panel,
  guest,
  server,
  page,
}) => {
  const embedding = (domain: string) =>
    guest.site.page(`<script src="${server.url}/embed.js?domain=${domain}"></script>`, "");
  await panel.visit(embedding("demo"));
  await expect(panel.root.getByRole("alert")).toContainText("not allowed on this site");
  await expect(panel.root.getByRole("alert")).toContainText(guest.site.origin);
  await expect(page.evaluate(() => window.lotse.ready)).rejects.toThrow(/domain\.yaml/);

  await panel.visit(embedding("nowhere"));
  await expect(panel.root.getByRole("alert")).toContainText("not set up for this application");

  await panel.visit(guest.page("", { "Content-Security-Policy": "connect-src 'self'" }));
  await expect(panel.root.getByRole("alert")).toContainText(
    `Add ${server.url} ${server.url.replace("http", "ws")} to connect-src`,
  );
});

test("a panel that fails to load says so, and loads at the next try", async ({ panel, demo, page }) => {
  await page.route("**/assets/panel-*", (route) => route.abort(), { times: 1 });
  await page.goto(demo);
  await panel.launcher.click();
  await expect(panel.root.getByRole("alert")).toContainText("could not be loaded");
  await panel.launcher.click();
  await expect(panel.input).toBeFocused();
  await expect(panel.root.getByRole("alert")).toHaveCount(0);
});

test("a silent socket is given up for a new one", async ({ panel, demo, page }) => {
  await page.clock.install();
  await panel.visit(demo);
  await page.evaluate(() => window.lotse.ready);
  await page.clock.fastForward(3 * HeartbeatSeconds * 1000);
  await expect.poll(() => panel.count("hello")).toBeGreaterThan(1);
  await expect(panel.root.locator(".status")).toBeHidden();
});
