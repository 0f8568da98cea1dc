import { expect } from "@playwright/test";
import { test } from "./read-host.ts";

test("list_controls tells forms, closed tabs and the rows that the query names", async ({ host }) => {
  const rows = Array.from({ length: 40 }, (_, i) => `<tr><td><a href="/r/${i}">R-${i}</a><td>Town ${i}`).join("");
  await host.show(`<form><label>Title <input required value="Old"></label>
    <button type="button" role="tab" aria-controls="more">More</button>
    <div id="more" role="tabpanel" hidden><label>Kind <select><option value="a">Adult</select></label></div>
    <button>Save</button></form><table><tr><th>No.<th>Place${rows}</table>`);
  const { elements = [] } = await host.read("list_controls", { query: "Open R-37" });
  const details = Object.fromEntries(elements.map(({ label, detail }) => [label, detail]));
  expect(details).toMatchObject({
    Title: { form: 1, required: true, value: "Old" },
    Kind: { form: 1, via: "More", options: ["Adult"] },
    Save: { form: 1, submits: true },
    "R-37": { path: "/r/37", row: "R-37 | Town 37" },
  });
  expect(elements.filter(({ detail }) => detail?.row)).toHaveLength(12);
});

test("a heading may open its section, and a button with nothing to send only leads somewhere", async ({ host }) => {
  await host.show(`<form method="post"><h3><a href="#more">More</a></h3><div hidden><label>Kind <input></label></div>
    <h3>Notes <a href="#notes">link</a></h3><div hidden><label>Note <input></label></div></form>
    <form method="get"><input type="hidden" name="action" value="edit"><button>Edit</button></form>
    <form method="post"><button>Delete</button></form><form><button>Star</button></form>
    <form method="get"><input aria-label="Words"><button>Find</button></form>`);
  const { elements = [] } = await host.read("list_controls");
  const having = (key: "via" | "submits") => elements.filter(({ detail }) => detail?.[key]).map(({ label }) => label);
  expect(having("via")).toEqual(["Kind"]);
  expect(having("submits")).toEqual(["Delete", "Star", "Find"]);
});

test("an entry of an invisible menu is called by its text", async ({ host }) => {
  await host.show(`<button aria-controls="menu">Reports <b style="visibility: hidden">new</b></button>
    <ul id="menu" style="visibility: hidden"><li><a href="/late"><i class="icon-clock"></i><span>Late loans</span></a></ul>`);
  const { elements = [] } = await host.read("list_controls");
  expect(elements.map(({ label }) => label)).toEqual(["Reports", "Late loans"]);
});

test("only a modal dialog takes the place of the page", async ({ host, page }) => {
  await host.show(`<button>Archive</button><dialog open aria-label="Cookies"><button>OK</button></dialog>`);
  const areas = async () => (await host.read("list_controls")).elements?.map((e) => `${e.label} ${e.detail?.area}`);
  expect(await areas()).toEqual(["Archive undefined", "OK region"]);
  await page.locator("dialog").evaluate((dialog: HTMLDialogElement) => {
    dialog.close();
    dialog.showModal();
  });
  expect(await areas()).toEqual(["OK dialog"]);
});
