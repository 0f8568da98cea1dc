import { expect } from "@playwright/test";
import { test } from "./read-host";

test("options with no role, mounted at the end of the body, are found", async ({ host, page }) => {
  await host.show(`<main><div aria-haspopup="listbox" aria-expanded="true" aria-label="Size">Small</div></main>
    <div style="position: absolute; cursor: pointer"><div>Medium</div><div id="large">Large</div></div>`);
  expect(await host.text("get_page_outline")).toContain('dropdown "Size" (open)');
  const [large] = await host.find("Large");
  expect(large && (await host.resolve(large))).toBe("large");
  await page.evaluate(() => document.getElementById("large")?.remove());
  expect(large && (await host.resolve(large))).toBeNull();
});

test("a virtual list says how many rows it has, and which are in view", async ({ host }) => {
  const row = (i: number) =>
    `<div role="row" style="height: 30px"><b role="gridcell">Item ${i}</b><b role="gridcell"><button>Open</button></b></div>`;
  const rows = Array.from({ length: 12 }, (_, i) => row(900 + i)).join("");
  await host.show(`<div role="grid" aria-rowcount="5000" style="height: 90px; overflow: auto">${rows}</div>`);
  expect(await host.text("get_page_outline")).toContain("of 5000 rows");
  expect(await host.text("get_visible_text")).toContain("(12 of 5000 rows.");
  expect((await host.find("open item 901"))[0]?.where).toContain("top");
  expect((await host.find("open item 910"))[0]?.where).toContain("scrolled out of view");
});

test("a rich-text frame is a field with its textarea's label", async ({ host, page }) => {
  await host.show(`<form><label for="text">Story</label><textarea id="text" hidden></textarea>
    <div><iframe title="Editor" srcdoc="<body contenteditable><p>Once upon a time"></iframe></div></form>`);
  await page.frameLocator("iframe").getByText("Once").waitFor();
  expect(await host.text("read_form_state")).toContain('"Story": "Once upon a time"');
});

test("twins in a short table are told apart by their rows, and others by their summaries", async ({ host }) => {
  await host.show(`<table><tr><th scope="row">Groups<td><a href="/groups/add">Add</a>
    <tr><th scope="row">Users<td><a href="/users/add">Add</a></table>
    <details open><summary>By staff</summary><a href="?staff">Yes</a></details>
    <details open><summary>By active</summary><a href="?active">Yes</a></details>`);
  expect((await host.find("active yes"))[0]?.label).toBe("Yes under By active");
  expect((await host.find("add users"))[0]?.label).toBe("Add in row Users");
});

test("every reader that comes up short says what it cannot see", async ({ host, page }) => {
  await host.show('<button>Pay</button><iframe sandbox srcdoc="<input>"></iframe>');
  await page.frameLocator("iframe").locator("input").waitFor();
  for (const tool of ["find_elements", "inspect_element", "read_form_state", "wait_for"]) {
    const text = await host.text(tool, { query: "Amount", element: "Amount", seconds: 0 });
    expect(text, tool).toContain("Cannot read: 1 frame from another site.");
  }
});

test("a selector from a UI-patterns entry is checked against the page", async ({ host }) => {
  host.rules.private = ["#private"];
  await host.show(`<button class="action CREATE">Neu</button><button class="action SAVE">Speichern</button>
    <div class="FieldRoot" aria-label="Titel"><label>Titel <input></label></div>
    <div hidden><button class="action DELETE">Löschen</button></div><p id="private" hidden></p>`);
  const check = (selector: string, query = "") => host.read("find_elements", { selector, query });
  expect((await check('div.FieldRoot[aria-label="Titel"]')).text).toMatch(/^field "Titel"/);
  expect((await check(".action", "speichern")).elements?.map(({ label }) => label)).toEqual(["Speichern", "Neu"]);
  expect(await check(".action.DELETE")).toMatchObject({ miss: true, text: expect.stringContaining("is hidden") });
  expect((await check(".action.STORE", "speichern")).text).toContain('Closest:\nbutton "Speichern"');
  expect((await check("#private")).text).toBe((await check("#absent")).text);
});

test("a custom dropdown is a credential if the select behind it is", async ({ host }) => {
  await host.show(`<p><select aria-hidden="true" hidden autocomplete="cc-exp-month" aria-label="Month"><option>November</select>
    <span><span role="combobox">November</span></span></p>`);
  expect(await host.text("read_form_state")).toContain('"Month": filled, secret');
  expect(await host.text("get_page_outline")).not.toContain("November");
  expect((await host.read("wait_for", { text: "November", seconds: 0 })).miss).toBe(true);
});
