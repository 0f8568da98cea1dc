import { expect, Gate, test } from "./harness/fixtures.ts";

const objection = "How long does an applicant have to object to a refusal?";
const within = "An applicant may object to a refusal within 30 days of receiving the decision.";

test("an answer streams, and its citation opens the passage", async ({ panel, demo, ollama }) => {
  const [thought, half] = [new Gate(), new Gate()];
  ollama.say({ call: "search_kb", args: { query: "objection refusal" } });
  ollama.say(
    { thinking: "The notes cover this.\nI will cite them." },
    thought,
    "An applicant may **object to a refusal ",
    half,
    "within 30 days** of receiving the decision. [k1]",
  );
  await panel.visit(demo);
  await expect(panel.dialog).toContainText("Ask me about fees, deadlines");
  await expect(panel.dialog).toContainText("This is an AI");
  await panel.expectAccessible();

  await panel.button(objection).click();
  const turn = panel.last;
  await expect(turn.locator(".trail")).toContainText("Searching the documentation");
  await expect(turn.locator(".trail")).toContainText("The notes cover this.");
  thought.open();
  await expect(turn.locator(".prose strong")).toContainText("object to a");
  await expect(turn.locator(".prose")).not.toContainText("*");
  await panel.expectAccessible();
  half.open();

  await panel.button("Documented").click();
  await expect(turn).toContainText("It is not a confidence score.");
  await expect(turn.locator(".prose")).toHaveText(`${within}1`);
  await expect(turn.getByText("Searching the documentation")).toBeHidden();
  await expect(turn.locator(".pills a").first()).toHaveAttribute(
    "href",
    /^https:\/\/example\.org\/alderwick\/objection/,
  );

  await panel.button("Source 1: Objections").click();
  const passage = turn.getByRole("figure", { name: "Source: Objections" });
  await expect(passage).toBeFocused();
  await expect(passage).toContainText("Lodging an objection costs 35 euros.");
  await expect(passage.locator("mark")).toHaveText([within]);
  await panel.expectAccessible();
  await panel.page.keyboard.press("Escape");
  await expect(passage).toBeHidden();
  await expect(panel.button("Source 1: Objections")).toBeFocused();
});

test("an unknown answer offers the help contact, and an invented figure is withheld", async ({
  panel,
  demo,
  ollama,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await panel.visit(demo);
  ollama.say("NO_ANSWER");
  const unknown = await panel.ask("Who won the regatta?");
  await expect(unknown.locator(".badge")).toHaveText("No answer found");
  await expect(unknown.getByRole("link", { name: "service-desk@example.org" })).toHaveAttribute(
    "href",
    "mailto:service-desk@example.org",
  );
  await panel.button("Copy summary").click();
  await expect(unknown).toContainText("Copied");
  expect(await panel.page.evaluate(() => navigator.clipboard.readText())).toContain("Who won the regatta?");

  ollama.say("A lawyer may object to a refusal within 77 days. [k1]");
  const withheld = await panel.ask("How long does a lawyer have to object to a refusal?");
  await expect(withheld.locator(".badge")).toHaveText("No answer found");
  await expect(withheld).toContainText("A sentence was held back");
  expect(panel.received.join()).not.toContain("77 days");
  await withheld.locator(".nearest").getByRole("button", { name: "Objections" }).first().click();
  await expect(withheld.getByRole("figure")).toContainText(within);
  await panel.expectAccessible();
});

test("small talk gets an answer with no badge, also for a screen reader", async ({ panel, guest, page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(Element.prototype, "ariaNotify"));
  await panel.visit(guest.page("<h1>Orders</h1>"));
  const turn = await panel.ask("What can you do?");
  await expect(turn).toContainText("I answer questions about");
  await expect(turn.locator(".badge")).toHaveCount(0);
  await expect(panel.root.locator("[aria-live]").filter({ hasText: "I answer questions" })).toHaveText(/^I answer/);
});

test("where nothing is withheld, an invented figure is flagged; the summary copies on plain HTTP", async ({
  panel,
  guest,
  ollama,
  page,
}) => {
  await panel.visit(guest.page(`<textarea aria-label="Message"></textarea>`));
  ollama.say("The office opens at 11 in the morning. [k1]");
  const turn = await panel.ask("When does the office open?");
  await expect(turn.locator("mark.flag")).toContainText("11");
  await expect(turn.locator(".warning")).toContainText("No source bears this out: 11");
  await expect(turn.locator(".badge")).toHaveAttribute("data-mode", "guess");
  await panel.expectAccessible();

  ollama.say("NO_ANSWER");
  await panel.ask("Who won the regatta?");
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await panel.button("Copy summary").click();
  await expect(panel.last).toContainText("Copied");
  const message = page.getByLabel("Message", { exact: true });
  await message.press("ControlOrMeta+v");
  await expect(message).toHaveValue(/Who won the regatta\?/);
});

test("hostile Markdown stays text, and loads nothing", async ({ panel, guest, ollama, page }) => {
  const { origin, requested } = guest.site;
  await panel.visit(guest.page("<h1>Host</h1>"));
  ollama.say(
    `see ![a picture](${origin}/trap) and [the door](${origin}/trap) and [this](javascript:alert) and ${origin}/trap now.\n\n`,
    `<img src="/trap" onerror="window.trapped=true"> <script>window.trapped=true</script> <a href="/trap">inside</a>\n\n`,
    "- a **bold** point\n- a forged \uE000p0\uE001 pill",
  );
  const turn = await panel.ask("Say <b>something</b> **odd**");
  await expect(turn.locator("li strong")).toHaveText("bold");
  await expect(turn.locator(".prose")).toContainText("the door");
  await expect(turn.locator(".question")).toContainText("Say <b>something</b> **odd**");
  await expect(turn.locator(".prose").locator("a, img, script, button, [src], [href]")).toHaveCount(0);
  expect(await page.evaluate(() => "trapped" in window)).toBe(false);
  expect(requested).not.toContain("/trap");
});

test("feedback and past conversations outlast a page load, as does what is being typed", async ({
  panel,
  demo,
  ollama,
  page,
}) => {
  await panel.visit(demo);
  await panel.button("Past conversations").click();
  await expect(panel.dialog).toContainText("Nothing here yet");
  ollama.say(within);
  await panel.ask(objection);
  await panel.button("Not helpful").click();
  await panel.root.getByLabel("Your comment").fill("It omits the cost.");
  await panel.input.fill("And then");
  await panel.expectAccessible();

  await page.reload();
  await expect(panel.input).toHaveValue("And then");
  await expect(panel.input).not.toBeFocused();
  await panel.button("Send comment").click();
  await expect(panel.last).toContainText("Your comment: It omits the cost.");

  await panel.button("New conversation").click();
  await expect(panel.turns).toHaveCount(0);
  ollama.say("NO_ANSWER");
  await panel.ask("Who won the regatta?");
  await page.reload();
  await panel.button("Past conversations").click();
  await expect(panel.root.locator(".history li")).toHaveText([/^Who won/, /^How long/]);
  await panel.expectAccessible();
  await panel.button(/^How long/).click();
  await expect(panel.turns).toHaveCount(1);
  await expect(panel.last).toContainText("Your comment: It omits the cost.");
  await expect(panel.button("Not helpful")).toHaveAttribute("aria-pressed", "true");
  await panel.button("Not helpful").click();
  await expect(panel.button("Not helpful")).toHaveAttribute("aria-pressed", "false");
});

test("the panel speaks the page's language", async ({ panel, demo, ollama }) => {
  const cases = [
    [
      "de",
      "KI-Assistent",
      "Wie hoch ist die Gebühr für ein Straßencafé?",
      "Die Gebühr für ein Straßencafé beträgt 210 Euro.",
      "Dokumentiert",
    ],
    [
      "es",
      "Asistente de IA",
      "¿Cuál es la tasa de una licencia de terraza?",
      "La tasa de una licencia de terraza es de 210 euros.",
      "Documentado",
    ],
    [
      "en",
      "AI assistant",
      "What is the fee for a street café permit?",
      "The fee for a street café permit is 210 euros.",
      "Documented",
    ],
  ] as const;
  for (const [language, title, question, answer, badge] of cases) {
    await panel.visit(`${demo}?lang=${language}`);
    await expect(panel.dialog).toHaveAccessibleName(title);
    ollama.say(answer);
    await panel.button(question).click();
    await expect(panel.last.locator(".badge")).toHaveText(badge);
    await panel.last.locator(".cite").click();
    await expect(panel.last.locator(".passage td mark").last()).toContainText("210");
    await panel.root.locator(".head button").first().click();
  }
});

test("a question past the limit is held back, and kept", async ({ panel, demo }) => {
  await panel.visit(demo);
  await panel.input.fill("😀".repeat(2000));
  await expect(panel.dialog).toContainText("2,000 of 2,000 characters");
  await expect(panel.button("Send")).toBeEnabled();
  await panel.input.fill("x".repeat(2001));
  await panel.input.press("Enter");
  await expect(panel.dialog).toContainText("Too long.");
  await expect(panel.button("Send")).toBeDisabled();
  await expect(panel.input).toHaveValue("x".repeat(2001));
  expect(panel.count("ask")).toBe(0);
});

test("a file's citation names file and section, and opens the original where that is allowed", async ({
  panel,
  guest,
  ollama,
  page,
}) => {
  const rule = "Bicycles are parked in the cellar behind the boiler room.";
  const files = { "files/house rules.md": `# House rules\n\n## Parking\n\n${rule}\n` };
  await guest.configure("open_originals: true", files);
  await panel.visit(guest.page("<h1>Host</h1>"));
  ollama.say(rule);
  const turn = await panel.ask("Where are bicycles parked?");
  await turn.getByRole("button", { name: /house rules\.md › .*Parking/ }).click();
  await expect(turn.locator(".passage mark")).toHaveText(rule);
  await panel.expectAccessible();
  const original = turn.getByRole("link", { name: "Open the original" });
  expect(await (await page.request.get((await original.getAttribute("href")) ?? "")).text()).toContain(rule);

  await guest.configure("", files);
  await page.reload();
  await turn.locator(".cite").click();
  await expect(turn.locator(".passage")).toContainText(rule);
  await expect(original).toHaveCount(0);
});

test("a citation of a page says which, and its original opens there", async ({
  panel,
  guest,
  server,
  ollama,
  page,
}) => {
  // Reading a PDF first compiles the PDF engine, which is too slow here, so the page is added on the way.
  await page.routeWebSocket(/bridge/, (socket) => {
    const paged = '"source":"manual.pdf","file":true,"page":1204,"original":"files/grant/manual.pdf"';
    socket.connectToServer().onMessage((frame) => socket.send(String(frame).replaceAll('"source":"handbook"', paged)));
  });
  await panel.visit(guest.page("<h1>Host</h1>"));
  ollama.say("The office opens at 8 in the morning.");
  const turn = await panel.ask("When does the office open?");
  await turn.getByRole("button", { name: "manual.pdf page 1204" }).click();
  await expect(turn.getByRole("link", { name: "Open the original" })).toHaveAttribute(
    "href",
    `${server.url}/files/grant/manual.pdf#page=1204`,
  );
});
