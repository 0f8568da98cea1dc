import { expect, Gate, test } from "./harness/fixtures.ts";
import { Panel } from "./harness/panel.ts";

const question = "When does the office open?";
const answer = "The office opens at 8 in the morning.";

test("the page API is there at once, and works with the panel closed", async ({ panel, guest, ollama, page }) => {
  const watch = `<script>
    window.events = [];
    for (const name of ["open", "close", "answer", "connection"]) lotse.on(name, (detail) => events.push([name, detail]));
    lotse.on("open", () => { throw new Error("the host's own mistake"); });
    lotse.run("unheeded");
  </script>`;
  await page.goto(guest.site.page(guest.tag + watch, "<h1>Orders</h1><button>Archive</button>"));
  await page.evaluate(() => window.lotse.ready);
  expect(await page.evaluate(() => window.lotse.read("find_elements", { query: "archive" }))).toContain("Archive");
  await expect(panel.dialog).toBeHidden();
  await expect(page.evaluate(() => window.lotse.read("nonsense", {}))).rejects.toThrow(/get_page_outline/);
  await expect(page.evaluate(() => window.lotse.read("find_elements", { query: "x".repeat(3e5) }))).rejects.toThrow(
    /bytes/,
  );
  await expect(page.evaluate(() => window.lotse.run("plan"))).rejects.toThrow(/There is no plan/);
  await expect(page.evaluate(() => window.lotse.identify("token"))).rejects.toThrow(/identity: signed/);

  ollama.say(answer);
  const expected = {
    text: answer,
    mode: "documented",
    citations: [{ source: "handbook", title: "Office handbook" }],
    plan: null,
  };
  expect(await page.evaluate((text) => window.lotse.ask(text), question)).toEqual(expected);
  await expect(panel.last).toContainText(answer);
  await expect(page.evaluate(() => window.lotse.ask(" "))).rejects.toThrow(/empty/);
  await page.evaluate(() => window.lotse.close());
  expect(await page.evaluate("events")).toEqual([
    ["connection", { connected: true }],
    ["open", undefined],
    ["answer", expected],
    ["close", undefined],
  ]);
});

test("there is one panel and one conversation, however the script is run", async ({ panel, guest, ollama, page }) => {
  const deferred = guest.tag.replace("<script", "<script defer");
  await panel.visit(guest.site.page(deferred + guest.tag, `<h1>One</h1>${guest.tag}`));
  ollama.say(answer);
  await panel.ask(question);
  await page.evaluate(async () => {
    history.pushState({}, "", "/elsewhere");
    document.body.replaceWith(document.body.cloneNode(true));
    const script = document.createElement("script");
    script.src = document.scripts[0]?.src ?? "";
    await new Promise((resolve) => document.body.appendChild(script).addEventListener("load", resolve));
  });
  await expect(panel.root).toHaveCount(1);
  await expect(panel.last).toContainText(answer);
  await expect(panel.last).toBeVisible();
  expect(panel.count("hello")).toBe(1);
});

test("it works under a strict CSP with Trusted Types", async ({ panel, guest, server, ollama, page, context }) => {
  const { host } = new URL(server.url);
  const policy = `default-src 'none'; script-src ${server.url}; connect-src ${server.url} ws://${host}; require-trusted-types-for 'script'; trusted-types 'none'`;
  await page.addInitScript(
    `violations = []; addEventListener("securitypolicyviolation", (e) => violations.push(e.violatedDirective))`,
  );

  await page.goto(guest.page("<button>Archive</button>", { "Content-Security-Policy": policy }));
  await expect(panel.launcher).toHaveAccessibleName("Open the AI assistant");
  await panel.expectAccessible();
  expect(await page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
  expect(await context.cookies()).toEqual([]);

  await panel.launcher.click();
  ollama.say(answer);
  await panel.ask(question);

  ollama.say("Use **this**: [[Archive]].");
  const turn = await panel.ask("Where is Archive?");
  await expect(turn.locator("strong")).toHaveText("this");
  await turn.locator(".chip").click();
  await panel.expectRingAround(page.getByRole("button", { name: "Archive", exact: true }));
  await panel.button("Move or dock the assistant").click();
  await panel.button("Dock right").click();
  await expect(page.locator("html")).toHaveCSS("padding-right", "400px");
  await panel.button("My Context").click();
  await expect(panel.root.getByLabel("Answer style")).toHaveCSS("height", "32px");
  expect(await page.evaluate("violations")).toEqual([]);
});

test("neither styles nor keys leak, and composing sends nothing", async ({ panel, guest, page }) => {
  const hostile = `<style>* { color: red !important; font-size: 40px !important; letter-spacing: 9px !important }
    lotse-assistant, div, button { display: none !important; transform: scale(3) !important }</style>
    <script>
      window.keys = [];
      for (const type of ["keydown", "keypress", "keyup", "input"]) addEventListener(type, (e) => keys.push(e.type));
      document.addEventListener("click", (e) => keys.push(e.type), true);
      document.addEventListener("keydown", (e) => { keys.push(e.key); e.preventDefault(); }, true);
    </script>`;
  await panel.visit(guest.page(hostile));
  await expect(panel.input).toHaveCSS("font-size", "14px");
  await expect(panel.input).toHaveCSS("letter-spacing", "normal");
  expect((await panel.dialog.boundingBox())?.width).toBe(400);
  expect(await page.evaluate(() => document.adoptedStyleSheets.length + document.styleSheets.length)).toBe(1);

  await panel.input.click();
  await page.keyboard.type("so");
  await page.keyboard.press("Shift+Enter");
  await panel.input.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await panel.input.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await page.evaluate(() => window.lotse.read("get_page_outline"));
  expect(panel.count("ask")).toBe(0);
  await expect(panel.input).toHaveValue("so\n");
  await page.keyboard.press("Escape");
  await expect(panel.launcher).toBeFocused();
  expect(await page.evaluate("keys")).toEqual([]);
});

test("it is usable above a modal dialog, which stays open", async ({ panel, guest, ollama, page }) => {
  const body = `<style>body { pointer-events: none } dialog { transform: translateX(-90px); overflow: hidden }</style>
    <dialog closedby="any"><button>Archive</button></dialog>
    <script>
      const dialog = document.querySelector("dialog");
      document.addEventListener("pointerdown", (e) => e.target.matches("button") || dialog.close(), true);
      document.addEventListener("focusin", () => dialog.querySelector("button").focus());
    </script>`;
  await page.goto(guest.page(body));
  await page.evaluate("dialog.showModal()");
  await panel.launcher.click();
  ollama.say("Use [[Archive]].");
  await (await panel.ask("Where is Archive?")).locator(".chip").click();
  await panel.expectRingAround(page.getByRole("button", { name: "Archive", exact: true }));
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await expect(panel.dialog).toBeHidden();
  await expect(page.locator("dialog")).toBeVisible();

  await page.evaluate("dialog.remove()");
  await panel.launcher.click();
  await expect(panel.turns).toHaveCount(1);
});

test("tabs share an identity that ends with the browser session", async ({ panel, guest, ollama, context }) => {
  const url = guest.page("<h1>Host</h1>");
  await panel.visit(url);
  ollama.say(answer);
  await panel.ask(question);
  expect(await context.cookies()).toMatchObject([{ value: "", expires: -1 }]);

  const history = async () => {
    const tab = await context.newPage();
    await tab.goto(url);
    await tab.getByRole("button", { name: "Open the AI assistant" }).click();
    await tab.getByRole("button", { name: "Past conversations" }).click();
    return tab.locator(".history");
  };
  await expect(await history()).toContainText(question);
  await context.clearCookies();
  await expect(await history()).toContainText("Nothing here yet");
});

test("each tab has its own conversation, and one may watch another's answer", async ({
  panel,
  guest,
  ollama,
  context,
}) => {
  const url = guest.page("<h1>Host</h1>");
  const gate = new Gate();
  await panel.visit(url);
  ollama.say(gate, answer);
  await panel.send(question);
  await panel.input.fill("Only in the first");

  const other = new Panel(await context.newPage());
  await other.visit(url);
  await expect(other.dialog).toContainText("How can I help?");
  await expect(other.input).toHaveValue("");
  await other.button("Past conversations").click();
  await other.button(/^When does/).click();
  await expect(other.last).toContainText("being written in another tab");
  gate.open();
  await expect(other.last).toContainText(answer);
  await other.button("New conversation").click();
  await other.button("Close the assistant").click();
  await expect(panel.last).toContainText(answer);
  await expect(panel.input).toHaveValue("Only in the first");
});

test("a part that fails to load says so, and breaks neither the panel nor the page", async ({ panel, guest, page }) => {
  await page.route("**/assets/history-*", (route) => route.abort());
  await panel.visit(guest.page("<h1>Host</h1>"));
  await panel.button("Past conversations").click();
  await expect(panel.dialog.getByRole("alert")).toContainText("could not be loaded");
  await page.keyboard.press("Escape");
  await expect(panel.dialog).toContainText("How can I help?");
});

test.describe("below a base path", () => {
  test.use({ basePath: "/tools/lotse" });

  test("everything is fetched from there", async ({ panel, guest, server, ollama, page }) => {
    const paths: string[] = [];
    page.on("request", (request) => request.url().includes("127.0.0.1") && paths.push(new URL(request.url()).pathname));
    expect(server.url).toMatch(/\/tools\/lotse$/);
    await panel.visit(guest.page("<h1>Host</h1>"));
    ollama.say(answer);
    await (await panel.ask(question)).locator(".cite").click();
    await expect(panel.last.locator(".passage")).toContainText("Visitors sign in");
    expect(paths.filter((path) => !path.startsWith("/tools/lotse/"))).toEqual([]);
  });
});

test("it works where storage is blocked, and tells a screen reader the answer once", async ({
  panel,
  guest,
  ollama,
  page,
}) => {
  await page.addInitScript(`for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new DOMException("blocked", "SecurityError"); } })`);
  await page.addInitScript("delete Element.prototype.ariaNotify");
  await panel.visit(guest.page("<h1>Host</h1>"));
  ollama.say(answer);
  await expect(await panel.ask(question)).toContainText(answer);
  await expect(panel.root.locator("[aria-live]")).toHaveText(`Documented. ${answer}`);
});

test("the prompt is warmed on opening, after an answer, and on typing in a changed page", async ({
  panel,
  guest,
  ollama,
  page,
}) => {
  const warmed = async () => {
    await page.evaluate(() => window.lotse.read("get_page_outline"));
    return panel.count("warm");
  };
  await panel.visit(guest.page("<h1>Host</h1>"));
  expect(await warmed()).toBe(1);
  ollama.say(answer);
  await panel.ask(question);
  expect(await warmed()).toBe(2);
  await page.evaluate(() => document.querySelector("h1")?.append(" changed"));
  await panel.input.pressSequentially("And");
  expect(await warmed()).toBe(3);
});
