import { expect, test as withServer } from "./harness/fixtures.ts";
import { test } from "./read-host.ts";

const PAGE = `<main><h1>Staff</h1><label>Nickname <input value="zqopenvalue"></label>
  <section id="payroll"><h2>zqpayroll</h2><p role="alert">zqalert</p><button id="raise">Raise</button>
    <label>zqlabel <input value="zqamount"></label></section>
  <section class="salary"><button>zqsalary</button></section>
  <button aria-labelledby="payroll" aria-describedby="payroll">Go</button></main>`;
const MARKERS = ["zqpayroll", "zqalert", "zqlabel", "zqamount", "zqsalary"];
const HINTS = { version: 2, privateSelectors: ["#payroll"], operations: [] };
const RAISE = { label: "Raise", locator: "#raise" };

test("the hints file's regions are closed to readers, probes and pointers", async ({ host, page }) => {
  await host.show(PAGE);
  const probe = () =>
    page.evaluate(() => readers.probe({ selectors: ["h1", "#raise", ".salary"], private: [".salary"] }).matched);
  expect(await probe()).toEqual(["h1", "#raise"]);
  expect(await host.resolve(RAISE)).toBe("raise");

  await page.route("**/hints.json", (route) => route.fulfill({ body: `\ufeff${JSON.stringify(HINTS)}` }));
  // Until the file has arrived, nothing is known to be public.
  const early = await page.evaluate(() => {
    void readers.followHints("/hints.json");
    return readers.resolve({ label: "Nickname" }, []);
  });
  expect(early).toBeNull();
  host.rules.hints = "/hints.json";
  expect(await host.text("get_visible_text")).not.toContain("zqpayroll");
  expect(await probe()).toEqual(["h1"]);
  expect(await host.resolve(RAISE)).toBeNull();
  expect(await host.resolve({ label: "Nickname" })).not.toBeNull();
});

test("a hints file that cannot be used stops every reader until it can", async ({ host, page }) => {
  await host.show(PAGE);
  host.rules.hints = "/broken.json";
  const cases: [body: unknown, problem: string, status?: number][] = [
    ["", "gave status 404", 404],
    ["<!doctype html><title>Sign in</title>", "is not JSON"],
    [{ version: 3 }, 'lacks "version": 2'],
    [{ version: 2, privateSelectors: "#payroll" }, "as a list of strings"],
    [{ version: 2, private_selectors: ["#payroll"] }, "as a list of strings"],
  ];
  const serve = (body: unknown, status = 200) =>
    page.route("**/broken.json", (route) =>
      route.fulfill({ status, body: typeof body === "string" ? body : JSON.stringify(body) }),
    );
  for (const [body, problem, status] of cases) {
    await serve(body, status);
    const { text, miss } = await host.read("get_visible_text");
    expect(miss).toBe(true);
    expect(text).toContain("hints file /broken.json");
    expect(text).toContain(problem);
    expect(await host.resolve({ label: "Nickname" })).toBeNull();
    expect(await page.evaluate(() => readers.probe({ selectors: ["h1"] }).matched)).toEqual([]);
  }
  await serve(HINTS);
  expect(await host.text("get_visible_text")).toContain("Nickname");

  await page.route("**/invalid.json", (route) => route.fulfill({ json: { version: 2, privateSelectors: ["##"] } }));
  host.rules.hints = "/invalid.json";
  expect(await host.text("get_page_outline")).toMatch(/"##" is not valid CSS.*invalid\.json/);
});

withServer(
  "nothing of a hinted region reaches the socket, model, log or disk",
  async ({ panel, guest, server, ollama, page }) => {
    await server.apply({
      "domain.yaml": `id: guest\napp: Host\norigins: ["${guest.site.origin}"]\nhints: /agent-hints.json\nprivate_selectors: [".salary"]\n`,
      "views.yaml": "- {id: payroll, name: Payroll, detect: '#payroll, .salary'}\n",
    });
    let status = 503;
    await page.route("**/agent-hints.json", (route) => route.fulfill({ status, json: HINTS }));
    await panel.visit(guest.page(PAGE));
    ollama.say({ call: "get_visible_text" });
    ollama.say("NO_ANSWER");
    await panel.ask("What does the page say?");
    expect(panel.sent.join()).not.toContain("Nickname");
    expect(server.log).toContain("hints file /agent-hints.json gave status 503");

    status = 200;
    ollama.say({ call: "read_form_state" }, { call: "get_visible_text" }, { call: "wait_for", args: { seconds: 1 } });
    ollama.say(
      { call: "find_elements", args: { selector: "section *" } },
      { call: "inspect_element", args: { element: "Go" } },
    );
    ollama.say("NO_ANSWER");
    await panel.ask("What have I filled in?");
    await server.stop();

    const probes = panel.sent.flatMap((frame) => JSON.parse(frame).result?.location ?? []);
    expect(probes).not.toEqual([]);
    expect(probes.flatMap(({ matched }) => matched)).toEqual([]);
    const places = { socket: panel.sent.join(), model: ollama.requests.join(), data: server.stored() };
    for (const [place, text] of Object.entries(places)) expect(text.includes("zqopenvalue"), place).toBe(true);
    for (const [place, text] of Object.entries({ ...places, log: server.log }))
      expect(
        MARKERS.filter((marker) => text.includes(marker)),
        place,
      ).toEqual([]);
  },
);
