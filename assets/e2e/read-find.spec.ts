import { expect } from "@playwright/test";
import { test } from "./read-host";

test.beforeEach(({ host }) => host.open("desk"));

test("a question that names an element finds it with a high score", async ({ host }) => {
  host.rules.zones = [{ name: "Bulk actions", locator: "#tools" }];
  const cases: [question: string, label: string][] = [
    ["Where is the button to create a new order?", "New order"],
    ["Wo finde ich den Export?", "Export as CSV"],
    ["¿Dónde está el botón de exportar?", "Export as CSV"],
    ["¿Dónde está facturacion?", "Facturación"],
    ["wo kann ich die groesse aendern", "Größe ändern"],
    ["Wo sind die Einstellungen?", "Settings"],
    ["where are the setings", "Settings"],
    ["Where can I print?", "print icon"],
    ["How do I archive?", "Archive selection"],
    ["Where is the filter?", "Narrow the results"],
    ["Show me the shipped tab", "Shipped"],
    ["Where do I delete Muller?", "Delete in row Müller"],
    ["delete button for Vigo", "Delete in row García"],
    ["Where are the issues?", "Issues 20"],
    ["Where is the sidebar?", "Sidebar"],
    ["Where are the bulk actions?", "Bulk actions"],
    ["Where do I log out?", "Account"],
  ];
  for (const [question, label] of cases) {
    const [best] = await host.find(question);
    expect.soft(best?.label, question).toBe(label);
    expect.soft(best?.score, question).toBeGreaterThanOrEqual(0.8);
  }
});

test("a knowledge question that shares a stray word is a miss", async ({ host }) => {
  for (const query of [
    "How long does an order take to arrive?",
    "What is the fee for an order?",
    "Who may delete a contract?",
    "Which form do I need for an order?",
    "Is there a limit on export volumes?",
    "Wie lange dauert ein Export nach Peru?",
    "¿Cuánto cuesta la facturación anual?",
  ]) {
    const { miss, elements = [] } = await host.read("find_elements", { query });
    expect.soft(elements[0]?.score, query).toBeLessThan(0.5);
    expect.soft(miss, query).toBe(true);
  }
  expect(await host.read("find_elements", { query: "Import" })).toMatchObject({ miss: true, elements: [] });
});

test("every label of the outline finds its own element with a score of 1", async ({ host }) => {
  const { elements = [] } = await host.read("get_page_outline");
  expect(elements.length).toBeGreaterThan(20);
  for (const { label, handle } of elements)
    expect.soft((await host.find(label))[0], label).toMatchObject({ handle, score: 1 });
});

test("a result gives the place and the zone, and what must be opened first", async ({ host }) => {
  host.rules.zones = [{ name: "Action bar", locator: "#tools" }];
  expect(await host.text("find_elements", { query: "Facturación" })).toBe(
    'button "Facturación" (disabled): top right, in Action bar',
  );
  expect((await host.find("Sign out"))[0]?.where).toBe('top left, in Sections; open it for "Sign out"');
  expect(await host.find("Settings")).toHaveLength(1);
});

test("of many twins, five are given, those in view first", async ({ host, page }) => {
  const rows = Array.from({ length: 100 }, (_, i) => `<tr style="height:100px"><td>Case ${i}<td><button>Edit</button>`);
  await host.show(`<table><tr><th>Name<th>Action${rows.join("")}</table>`);
  await page.evaluate(() => document.querySelectorAll("tr")[51]?.scrollIntoView());
  const { text, elements = [] } = await host.read("find_elements", { query: "Edit" });
  expect(elements.map((el) => el.label)).toEqual([50, 51, 52, 53, 54].map((i) => `Edit in row Case ${i}`));
  expect(text).toContain("95 more match.");
});

test("an action in a row comes before the row's own link", async ({ host }) => {
  const rows = [7, 8].map((i) => `<tr><td><a href="/${i}">Case ${i}</a><td><button>Delete</button>`);
  await host.show(`<table><tr><th>Name<th>Action${rows.join("")}</table>`);
  expect((await host.find("Where do I delete case 8?"))[0]?.label).toBe("Delete in row Case 8");
});

test("a selector is checked against what is visible", async ({ host }) => {
  expect(await host.text("find_elements", { selector: "#tools button:has(.fa-print)" })).toContain(
    'button "print icon"',
  );
  expect(await host.read("find_elements", { selector: "dialog button" })).toMatchObject({ miss: true, elements: [] });
});

test("a bad call is a miss that says what to do", async ({ host }) => {
  const cases: [string, Record<string, unknown>, string][] = [
    ["click", {}, 'There is no reader "click". Use get_page_outline'],
    ["find_elements", {}, "needs a query"],
    ["find_elements", { query: { a: 1 } }, "query must be text"],
    ["find_elements", { selector: "a[]" }, "not valid CSS"],
    ["inspect_element", {}, "needs element"],
    ["inspect_element", { element: "Delete" }, "Give one label"],
    ["inspect_element", { element: "Export parcels to Peru" }, 'Closest:\nbutton "Export as CSV"'],
    ["read_form_state", {}, "no form fields"],
    ["get_visible_text", { page: 9 }, "Give page from 1 to 1"],
    ["get_visible_text", { region: "Basement" }, 'The zones are "Header"'],
    ["wait_for", { seconds: "soon" }, "seconds must be a number"],
  ];
  for (const [tool, args, text] of cases) {
    expect.soft(await host.read(tool, args)).toMatchObject({ miss: true, text: expect.stringContaining(text) });
  }
});
