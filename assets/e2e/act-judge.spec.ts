// Finding a target, and what is known of a step before it is done.

import { expect } from "@playwright/test";
import type { Action, Commit, Handover } from "../widget/act";
import { type Actor, step, test } from "./act-host.ts";

/** Judges the element with the id "it" in each piece of markup. */
async function judgeEach(actor: Actor, action: Action, pieces: string[]) {
  await actor.show("");
  const verdicts = [];
  for (const piece of pieces) {
    await actor.page.evaluate((html) => {
      document.body.innerHTML = html;
    }, piece);
    verdicts.push(await actor.judge(action));
  }
  return verdicts;
}

test("clicks that may commit", async ({ actor }) => {
  const cases: [string, Commit | null][] = [
    ["<a id=it href=/orders?state=closed>Closed</a>", null],
    ["<a id=it href=/users/add/>Add user</a>", null],
    ["<a id=it href=/issues/7>Delete button does not work on phones</a>", null],
    ["<div role=tab id=it aria-selected=false>Saved</div>", null],
    ["<form><button id=it aria-expanded=false>Options</button></form>", null],
    ["<details><summary id=it>Advanced</summary></details>", null],
    ["<button id=it data-bs-toggle=modal>Edit</button>", null],
    ["<form role=search><input name=q><button id=it>Go</button></form>", null],
    ["<input id=it>", null],
    ["<form><input name=title><button id=it>Search</button></form>", "submit"],
    ["<form id=f method=post></form><button id=it form=f type=submit aria-expanded=false>More</button>", "submit"],
    ["<a id=it href=/orders/7/delete/>7</a>", "action_link"],
    ["<a id=it href=/orders?action=archive&id=7>7</a>", "action_link"],
    ["<a id=it href=/orders/7?_wpnonce=1>7</a>", "action_link"],
    ["<a id=it href=/orders/7 data-turbo-method=delete>7</a>", "action_link"],
    ["<a id=it href=/x>Sign out</a>", "action_link"],
    ["<a id=it href=/x>Antrag löschen</a>", "action_link"],
    ["<a id=it href=#>Anything</a>", "action_link"],
    ["<button id=it>Next</button>", "button"],
    ["<button id=it aria-expanded=false hx-post=/x>More</button>", "button"],
    ["<div role=menu><div role=menuitem id=it>Rename</div></div>", "button"],
    ["<div id=it>Plain text</div>", "button"],
    ["<label><input id=it type=checkbox> Done</label>", "autosave"],
  ];
  const verdicts = await judgeEach(
    actor,
    step("click", "#it"),
    cases.map(([markup]) => markup),
  );
  expect(verdicts.map(({ commit }, i) => [cases[i]?.[0], commit])).toEqual(cases);
});

test("fields that may save by themselves", async ({ actor }) => {
  const select = (attributes = "") => `<select id=it ${attributes}><option>a<option>b</select>`;
  const cases: [string, Commit | null][] = [
    [`<form>${select()}<button>Go</button></form>`, null],
    [`<div role=dialog>${select()}<button>Save</button></div>`, null],
    ["<input id=it type=search>", null],
    [select(), "autosave"],
    [`<form>${select()}</form>`, "autosave"],
    [`${select()}<form><button>Save</button></form>`, "autosave"],
    [`<form>${select("onchange=this.form.submit()")}<button>Go</button></form>`, "autosave"],
    [`<form>${select("hx-post=/x")}<button>Go</button></form>`, "autosave"],
    [`<form data-autosave>${select()}<button>Go</button></form>`, "autosave"],
    [`<form><div data-update-url=/x>${select()}</div><button>Go</button></form>`, "autosave"],
    [`<form data-remote=true>${select()}<button>Go</button></form>`, null],
    ["<button id=it aria-haspopup=menu>Actions</button>", "button"],
  ];
  const verdicts = await judgeEach(
    actor,
    step("select", "#it", "b"),
    cases.map(([markup]) => markup),
  );
  expect(verdicts.map(({ commit }, i) => [cases[i]?.[0], commit])).toEqual(cases);
});

test("what only the user can do", async ({ actor }) => {
  const cases: [string, Handover | null][] = [
    ["<input id=it type=file>", "file"],
    ["<div><button id=it>Upload</button><input type=file hidden></div>", "file"],
    ["<input id=it autocomplete=one-time-code>", "credential"],
    ["<a id=it href=/x target=_blank>Manual</a>", "gesture"],
    ["<button id=it>Copy link</button>", "gesture"],
    ["<form><input type=file><button id=it>Upload</button></form>", null],
  ];
  const verdicts = await judgeEach(
    actor,
    step("click", "#it"),
    cases.map(([markup]) => markup),
  );
  expect(verdicts.map(({ handover }, i) => [cases[i]?.[0], handover])).toEqual(cases);
  await actor.show("<input id=name><button onclick=picker.click()>Logo</button><p><input id=picker type=file hidden>");
  expect((await actor.judge(step("hover", "Logo"))).handover).toBe("hover");
  expect((await actor.judge(step("set_value", "#name"))).handover).toBe("no_value");
  expect(await actor.click("Logo")).toMatchObject({ state: "failed", reason: "handover" });
});

test("the values for an approval hold no credential and nothing private", async ({ actor }) => {
  actor.options.privateSelectors = [".salary"];
  await actor.show(`<input aria-label=Elsewhere value=no><form>
    <label>Name <input value=Ada></label><label>Password <input type=password value=MARKER-1></label>
    <label>Note <textarea>It is MARKER-1</textarea></label><input type=hidden name=csrf value=MARKER-2>
    <label class=salary>Salary <input value=MARKER-3></label><label><input type=checkbox checked> Staff</label>
    <div role=tabpanel hidden><label>Team <select><option value=1>Sales</select></label><input class=salary value=MARKER-4></div>
    <button>Save</button></form>`);
  expect(await actor.formValues(step("click", "Save"))).toEqual([
    { label: "Name", value: "Ada" },
    { label: "Password", value: "", secret: "filled" },
    { label: "Note", value: "It is [secret]" },
    { label: "Staff", value: "", checked: true },
    { label: "Team", value: "Sales" },
  ]);
});

test("a target that is missing, private, ambiguous, disabled or covered", async ({ actor }) => {
  actor.options = { locale: "en", privateSelectors: [".private"], patience: 100 };
  await actor.show(`<button>Save changes</button><p class=private><button id=pay>Save salary</button></p>
    <p><button>Edit</button><button id=second>Edit</button></p><button disabled>Send</button>
    <p style="position: relative"><button>Print</button><span style="position: absolute; inset: 0; background: #fff">We use cookies</span>`);
  const missing = await actor.locate({ verb: "click", target: { label: "Save", locator: "#pay" } });
  expect(missing).toMatchObject({ state: "missing", nearest: [{ pointer: { label: "Save changes" } }] });
  const twins = await actor.locate(step("click", "Edit"));
  const second = twins.state === "ambiguous" && twins.twins[1]?.pointer;
  expect(second && (await actor.locate({ verb: "click", target: second })).id).toBe("second");
  expect(await actor.locate(step("click", "Send"))).toMatchObject({ state: "disabled" });
  expect(await actor.locate(step("click", "Print"))).toMatchObject({ state: "covered", by: "We use cookies" });
  actor.options.privateSelectors = ["p["];
  expect(await actor.locate(step("click", "Print"))).toMatchObject({
    refusal: expect.stringContaining("not valid CSS"),
  });
});

test("a late target is waited for and scrolled to, and a dialog's twin is preferred", async ({ actor, page }) => {
  await actor.show(`<div id=list style="height: 99px; overflow: auto"><p style="height: 900px">Text</p><p>More</p></div><button>OK</button>
    <dialog aria-label=Question><button id=inner>OK</button></dialog>
    <script>setTimeout(() => list.insertAdjacentHTML("beforeend", "<button id=late>Late</button>"), 500)</script>`);
  expect((await actor.locate(step("click", "Late"))).id).toBe("late");
  await expect(page.locator("#late")).toBeInViewport();
  await page.evaluate(() => document.querySelector("dialog")?.showModal());
  expect((await actor.locate(step("click", "OK"))).id).toBe("inner");
  actor.options.patience = 0;
  expect(await actor.locate(step("click", "Late"))).toMatchObject({ state: "covered", by: "Question" });
});
