// Doing steps, and telling the truth about their effect.

import { expect } from "@playwright/test";
import { step, test } from "./act-host.ts";

const done = { state: "done" };
const failed = (reason: string) => ({ state: "failed", reason });
const RECORD = `<script>addEventListener("change", ({ target: t }) => {
  state[t.name || t.id] = t.type === "checkbox" ? t.checked : t.multiple ? [...t.selectedOptions].map((o) => o.label) : t.value;
})</script>`;

test("dates and numbers are entered as each field wants them", async ({ actor }) => {
  actor.options.locale = "de";
  const fields: [string, string, string][] = [
    ["type=date", "01.02.2026", "2026-02-01"],
    ["type=datetime-local", "1.2.2026 14:30", "2026-02-01T14:30"],
    ["type=month", "02/2026", "2026-02"],
    ["type=time", "2:30 pm", "14:30"],
    ["placeholder=MM/DD/YYYY", "01.02.2026", "02/01/2026"],
    ["placeholder=TT.MM.JJJJ", "2026-02-01", "01.02.2026"],
    ["pattern='\\d{4}-\\d\\d-\\d\\d' lang=de", "01/02/2026", "2026-02-01"],
    ["aria-label=Fecha lang=es", "1. Februar 2026", "01/02/2026"],
    ["aria-label=Version", "1.2.26", "1.2.26"],
    ["type=number step=any", "1.234,56", "1234.56"],
    ["inputmode=decimal lang=de", "1,234.56", "1234,56"],
    ["inputmode=decimal", "1.234", "1234"],
    ["inputmode=numeric", "01234", "01234"],
    ["type=range", "30", "30"],
  ];
  await actor.show(fields.map(([attributes], i) => `<p><input id=f${i} ${attributes}>`).join("") + RECORD);
  for (const [i, [, written]] of fields.entries())
    expect.soft(await actor.set(`#f${i}`, written), written).toMatchObject(done);
  expect(Object.values(await actor.state())).toEqual(fields.map(([, , entered]) => entered));
});

test("a value that a field cannot take leaves it as it was", async ({ actor }) => {
  await actor.show(`<input id=day type=date value=2026-01-01><input id=n type=number value=1><input id=short maxlength=3>
    <input id=fixed readonly><input id=box type=checkbox><button id=go>Go</button>${RECORD}`);
  const values = { day: "30.02.2026", n: "many", short: "abcd", box: "perhaps" };
  for (const [id, value] of Object.entries(values))
    expect(await actor.set(`#${id}`, value)).toMatchObject(failed("bad_value"));
  for (const id of ["#fixed", "#go"]) expect(await actor.set(id, "x")).toMatchObject(failed("not_editable"));
  expect(await actor.state()).toEqual({});
});

test("selects, radios and checkboxes", async ({ actor }) => {
  await actor.show(`<form>
    <label>Size <select id=size><option value="">Choose<option value=s>Small box<option value=l>Large box<option disabled>Pallet</select></label>
    <label>Days <select id=days multiple><option selected>Monday<option>Tuesday<option>Friday</select></label>
    <fieldset><legend>Shipping</legend><label><input type=radio name=ship value=post checked> Post</label>
      <label><input type=radio name=ship value=courier> By courier</label><label><input type=radio name=ship value=own> Collect</label></fieldset>
    <fieldset><legend>Extras</legend><label><input type=checkbox id=wrap> Wrapping</label><label><input type=checkbox id=note checked> Note</label></fieldset>
    <button>Save</button></form>${RECORD}`);
  expect(await actor.select("Size", "box")).toMatchObject({
    ...failed("ambiguous_option"),
    options: ["Small box", "Large box"],
  });
  expect(await actor.select("Size", "Pallet")).toMatchObject(failed("no_option"));
  expect(await actor.select("Days", "Friday, Sunday")).toMatchObject(failed("no_option"));
  expect(await actor.state()).toEqual({});
  expect(await actor.select("Size", "large")).toMatchObject({ ...done, held: "Large box" });
  expect(await actor.select("Days", "Friday und Tuesday")).toMatchObject(done);
  expect(await actor.select("Shipping", "courier")).toMatchObject({ ...done, held: "By courier" });
  expect(await actor.select("Extras", "Wrapping")).toMatchObject(done);
  expect(await actor.set("Note", "nein")).toMatchObject(done);
  expect(await actor.state()).toEqual({
    size: "l",
    days: ["Monday", "Tuesday", "Friday"],
    ship: "courier",
    wrap: true,
    note: false,
  });
  expect(await actor.click("[name=ship]", "own")).toMatchObject(done);
  expect(await actor.select("[name=ship]", "own")).toMatchObject({ effect: "already" });
  expect(await actor.select("Days", "")).toMatchObject(done);
  expect(await actor.state()).toMatchObject({ ship: "own", days: [] });
});

test("options move to the chosen pane of a two-pane select", async ({ actor, page }) => {
  await actor.show(`<fieldset><legend>Groups:</legend><select id=from multiple ondblclick="to.append(...this.selectedOptions)"><option>Editors<option>Support</select>
    <button type=button>All</button><button type=button>None</button><select id=to name=groups multiple></select></fieldset>`);
  expect(await actor.select("Groups", "support")).toMatchObject({ ...done, held: "Support" });
  expect(await actor.select("#to", "support")).toMatchObject({ effect: "already" });
  await expect(page.locator("#to option")).toHaveText(["Support"]);
});

test("a change that the application undoes or objects to fails", async ({ actor }) => {
  await actor.show(`<select id=now onchange="this.value = 'a'"><option>a<option>b</select>
    <select id=later onchange="fetch('/slow').then(() => this.value = 'a')"><option>a<option>b</select>
    <input id=box type=checkbox onclick="return false">
    <input id=saved onchange="fetch('/refuse', { method: 'POST' })">
    <p><label>Age <input type=number min=18></label></p>
    <p><label>Name <input onblur="this.ariaInvalid = true; fault.hidden = false" aria-describedby=fault></label> <span id=fault hidden>Taken</span>`);
  expect(await actor.select("#now", "b")).toMatchObject({ ...failed("rejected"), held: "a" });
  expect(await actor.select("#later", "b")).toMatchObject({ ...failed("rejected"), held: "a" });
  expect(await actor.set("#box", "yes")).toMatchObject(failed("rejected"));
  expect(await actor.set("#saved", "x")).toMatchObject(failed("rejected"));
  expect(await actor.set("Age", "7")).toMatchObject(failed("invalid"));
  expect(await actor.set("Name", "Ada")).toMatchObject({ ...failed("invalid"), messages: ["Name: Taken"] });
});

test("a click is done only when something shows for it", async ({ actor, page }) => {
  await actor.show(`<p id=clock></p><button>Nothing</button><div id=note></div>
    <button onclick="this.textContent = 'One moment'; fetch('/slow', { method: 'POST' }).then(() => say('alert-danger', 'Out of stock'))">Order</button>
    <button onclick="const x = new XMLHttpRequest(); x.open('POST', '/refuse'); x.send(); this.remove()">Archive</button>
    <button onclick="this.ariaBusy = true; setTimeout(() => { this.ariaBusy = null; say('toast', 'Sent') }, 400)">Send</button>
    <form><label>Title <input required></label><button>Create</button></form>
    <script>
      const say = (style, text) => { note.className = style; note.textContent = text };
      const tick = () => clock.textContent = new Date().toLocaleTimeString('de');
      tick();
      setInterval(tick, 100);
      state.own = [fetch, XMLHttpRequest.prototype.send];
    </script>`);
  expect(await actor.click("Nothing")).toEqual({ state: "unverified", messages: [] });
  expect(await actor.click("Order")).toEqual({ ...failed("invalid"), messages: ["Out of stock"] });
  expect(await actor.click("Send")).toEqual({ ...done, effect: "banner", messages: ["Sent"] });
  expect(await actor.click("Archive")).toMatchObject(failed("rejected"));
  expect(await actor.click("Create")).toMatchObject({
    ...failed("invalid"),
    messages: [expect.stringMatching(/^Title: /)],
  });
  expect(await page.evaluate("state.own[0] === fetch && state.own[1] === XMLHttpRequest.prototype.send")).toBe(true);
});

test("a dropdown with no roles, an autocomplete and a virtual list of options", async ({ actor }) => {
  await actor.open("widgets");
  expect(await actor.select("#colour", "green")).toMatchObject({
    ...failed("ambiguous_option"),
    options: ["Dark green", "Light green"],
  });
  expect(await actor.select("#colour", "light green")).toMatchObject({ ...done, held: "Light green" });
  expect(await actor.select("Street", "Mill")).toMatchObject({ ...failed("ambiguous_option"), held: "" });
  expect(await actor.select("Street", "high")).toMatchObject({ ...done, held: "High Street" });
  expect(await actor.select("Part", "M300")).toMatchObject(done);
  expect(await actor.state()).toEqual({ colour: "Light green", street: "High Street", part: "Bolt M300" });
  expect(await actor.set("Street", "Nowhere 1")).toMatchObject({ ...done, held: "Nowhere 1" });
});

test("row 900 of a virtual list is reached", async ({ actor }) => {
  await actor.open("widgets");
  expect(await actor.click("Open in row Parcel 900")).toMatchObject({ ...done, effect: "url" });
  expect(await actor.state()).toEqual({ opened: 900 });
  expect(await actor.click("Open", "Parcel 40")).toMatchObject(done);
  expect(await actor.state()).toEqual({ opened: 40 });
});

test("a row that has come to mean another record is not acted on", async ({ actor, page }) => {
  await actor.open("widgets");
  const outcome = await page.evaluate(
    async (action) => {
      const setting = { privateSelectors: [], locale: "en", signal: stopper.signal };
      const found = await acting.locate(action, setting);
      document.getElementById("rows")?.scrollTo(0, 400);
      document.getElementById("rows")?.dispatchEvent(new Event("scroll"));
      return found.state === "found" && acting.perform(action, found, setting);
    },
    step("click", "Open in row Parcel 3"),
  );
  expect(outcome).toMatchObject(failed("gone"));
  expect(await actor.state()).toEqual({});
});

test("a slotted button, and a component's menu in a frame, which stays open when opened twice", async ({ actor }) => {
  await actor.open("widgets");
  expect(await actor.click("Pin")).toMatchObject(done);
  expect(await actor.click("File")).toMatchObject({ effect: "opened" });
  expect(await actor.click("File")).toMatchObject({ effect: "already" });
  expect(await actor.click("Move")).toMatchObject(done);
  expect(await actor.state()).toEqual({ slotted: true, command: "Move" });
});

test("rich text is posted, once, and the page load is announced", async ({ actor, page }) => {
  await actor.open("widgets");
  expect(await actor.set("#body", "New <b>words")).toMatchObject({ ...done, held: "New <b>words" });
  await Promise.all([page.waitForURL("**/save"), actor.click("Publish").catch(() => {})]);
  expect(actor.posts).toEqual(["body=New+%3Cb%3Ewords"]);
  expect(await actor.hooks()).toBe("leaving;");
  const arrival = await page.evaluate(() =>
    acting.arrival({ privateSelectors: [], locale: "en", signal: stopper.signal }),
  );
  expect(arrival).toEqual({ errors: [], messages: ["Saved"] });
});

test("a dropdown that saves when it closes is closed, and its answer awaited", async ({ actor, page }) => {
  await actor.open("saving");
  expect(await actor.judge(step("select", "#labels", "bug"))).toEqual({
    met: false,
    commit: "autosave",
    handover: null,
  });
  expect(await actor.select("#labels", "bug, feature")).toMatchObject(failed("no_option"));
  expect(await actor.select("#labels", "bug, duplicate")).toMatchObject({ ...done, held: "bug, duplicate" });
  expect(await actor.select("#labels", "bug")).toMatchObject({ effect: "already" });
  expect(actor.posts).toEqual(["bug,duplicate"]);
  await page.evaluate("state.address = '/refuse'");
  expect(await actor.select("#labels", "question")).toMatchObject(failed("rejected"));
});

test("a target stays itself while the page shifts, and in a modal dialog under a strict policy", async ({
  actor,
  page,
}) => {
  await actor.show(`<dialog><input id=a onfocus="b.before(Object.assign(document.createElement('button'), { textContent: 'Extra' }))">
    <button id=b onclick="state.hit = 'B'; this.append('!')">B</button><div id=rich contenteditable>x</div></dialog>
    <script>document.querySelector("dialog").showModal(); addEventListener("securitypolicyviolation", () => state.violated = true)</script>
    <script>document.head.append(Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content: "style-src 'self'; require-trusted-types-for 'script'" }))</script>`);
  expect(await actor.set("#a", "1")).toMatchObject(done);
  expect(await actor.click("B")).toMatchObject(done);
  expect(await actor.set("#rich", "one\ntwo")).toMatchObject({ ...done, held: "one two" });
  expect(await actor.state()).toEqual({ hit: "B" });
  await expect(page.locator("dialog")).toBeVisible();
});

test("a stop ends a step before its next action", async ({ actor, page }) => {
  await actor.open("widgets");
  await page.evaluate("street.addEventListener('input', () => stopper.abort())");
  expect(await actor.select("Street", "High Street")).toEqual({ state: "aborted" });
  expect(await actor.locate(step("click", "Pin"))).toEqual({ state: "aborted" });
  expect(await actor.state()).toEqual({});
});
