// Following the user through a step.

import { expect } from "@playwright/test";
import { step, test } from "./act-host.ts";

const done = { state: "done" };
const FORM = `<form onsubmit="event.preventDefault(); state.saved = title.value; note.textContent = 'Saved'">
  <label>Title <input name=title></label><label>Day <input type=date></label><label>Password <input type=password></label>
  <label><input type=checkbox> Urgent</label><label>Size <select><option>S<option>M<option>L</select></label>
  <label>Scan <input type=file></label><button>Save</button></form><p id=note role=status></p><h1>Elsewhere</h1>`;

test("only a real click on the target counts, also after a re-render", async ({ actor, page }) => {
  await actor.show(
    `<div id=box><button onclick="count.textContent++">Add</button></div><p id=count>0</p><button>Other</button>`,
  );
  await actor.teach(step("click", "Add"));
  await page.getByText("Add").dispatchEvent("click");
  await page.getByText("Other").click();
  expect(await actor.hooks()).toBe("");
  await page.evaluate("box.innerHTML += ''");
  await page.getByText("Add").click();
  expect(await actor.taught()).toMatchObject({ ...done, effect: "page" });
  expect(await actor.hooks()).toBe("acted;");
});

test("a click that loads a page is reported before it unloads, and wandering off is not", async ({ actor, page }) => {
  const links = "<a href=/save>Orders</a> <a href=/other>Other</a>";
  for (const [clicked, hooks] of [
    ["Orders", "acted;leaving;"],
    ["Other", ""],
  ] as const) {
    await actor.show(links);
    await actor.teach(step("click", "Orders"));
    await page.getByText(clicked).click();
    await page.waitForURL(/save|other/);
    expect(await actor.hooks()).toBe(hooks);
  }
});

test("a value step ends when the field holds a value and the user moves on", async ({ actor, page }) => {
  await actor.show(FORM);
  await actor.teach(step("set_value", "Title", "Planned"));
  await page.getByLabel("Title").click();
  await page.getByText("Elsewhere").click();
  await page.getByLabel("Title").pressSequentially("Mine");
  expect(await actor.hooks()).toBe("");
  await page.keyboard.press("Tab");
  expect(await actor.taught()).toMatchObject({ ...done, held: "Mine" });

  await actor.teach(step("set_value", "Day", "01.02.2026"));
  await page.keyboard.type("02012026");
  await page.getByLabel("Password").click();
  expect(await actor.taught()).toMatchObject({ ...done, held: "2026-02-01" });

  await actor.teach(step("set_value", "Password"));
  await page.keyboard.type("MARKER-1");
  await page.keyboard.press("Tab");
  expect(await actor.taught()).toEqual({ ...done, effect: "value", messages: [] });

  await actor.teach(step("set_value", "Urgent", "yes"));
  await page.getByText("Urgent").click();
  expect(await actor.taught()).toMatchObject(done);

  await actor.teach(step("select", "Size", "L"));
  await page.getByLabel("Size").press("ArrowDown");
  expect(await actor.hooks()).toBe("");
  await page.keyboard.press("ArrowDown");
  expect(await actor.taught()).toMatchObject({ ...done, held: "L" });

  await actor.teach(step("click", "Scan"));
  await page.getByLabel("Scan").setInputFiles(import.meta.filename);
  expect(await actor.taught()).toMatchObject({ ...done, held: "act-teach.spec.ts" });
});

test("typing just the planned value ends the step", async ({ actor, page }) => {
  await actor.show(FORM);
  await actor.teach(step("set_value", "Title", "Roof"));
  await page.getByLabel("Title").fill("Roof");
  expect(await actor.taught()).toMatchObject({ ...done, held: "Roof" });
  await expect(page.getByLabel("Title")).toBeFocused();
});

test("the click that leaves a field counts for the next step", async ({ actor, page }) => {
  await actor.show(FORM);
  await actor.teach(step("set_value", "Title"));
  await page.getByLabel("Title").pressSequentially("Roof");
  await page.getByText("Save").click();
  expect(await actor.taught()).toMatchObject(done);
  await actor.teach(step("click", "Save"));
  expect(await actor.taught()).toMatchObject({ ...done, messages: ["Saved"] });
});

test("a hover is followed until its menu shows", async ({ actor, page }) => {
  await page.mouse.move(900, 700);
  await actor.show(
    `<style>nav a { display: none } nav:hover a { display: block }</style><nav><button>More</button><a href=/x>Export</a></nav>`,
  );
  await actor.teach(step("hover", "More"));
  await page.getByText("More").hover();
  expect(await actor.taught()).toMatchObject(done);
});

test("a dropdown that saves when it closes is done only then", async ({ actor, page }) => {
  await actor.open("saving");
  await actor.teach(step("select", "#labels", "bug"));
  await page.getByText("Labels").click();
  await page.getByText("Something is wrong").click();
  expect(await actor.hooks()).toBe("");
  await page.getByText("Comments").click();
  expect(await actor.taught()).toMatchObject({ ...done, held: "bug, duplicate" });
  expect(actor.posts).toEqual(["bug,duplicate"]);
});

test("a stop ends the watch", async ({ actor, page }) => {
  await actor.show(FORM);
  await actor.teach(step("click", "Save"));
  await page.evaluate(() => stopper.abort());
  expect(await actor.taught()).toEqual({ state: "aborted" });
  await page.getByText("Save").click();
  expect(await actor.hooks()).toBe("");
});
