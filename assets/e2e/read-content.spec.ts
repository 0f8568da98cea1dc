import { expect } from "@playwright/test";
import { test } from "./read-host";

test("read_form_state gives live values, states and errors", async ({ host, page }) => {
  await host.open("form");
  await page.fill("#name", 'Ann "A"');
  await page.selectOption("select", "Peru");
  expect((await host.text("read_form_state", { form: "Applicant" })).split("\n")).toEqual([
    'In "Applicant":',
    `- "Name": "Ann 'A'" (required)`,
    '- "Email": "nope" (required, error: "That is not an address.")',
    '- "Country": "Peru"; options: "Spain", "Peru"',
    '- "Number": "A-17" (disabled)',
    '- "Newsletter": checked',
    '- Delivery: "Post"; options: "Pick-up"',
    '- "Street": "Mill Lane"',
    '- button "Apply"',
    "- 1 hidden field, 1 filled",
  ]);
  expect(await host.resolve({ label: "Newsletter", role: "checkbox" })).toBe("Newsletter");
});

test("read_form_state reads custom widgets", async ({ host }) => {
  await host.open("form");
  expect((await host.text("read_form_state", { form: "widgets" })).split("\n")).toEqual([
    'In "Widgets":',
    '- "Age": "Twenty"',
    '- "Fruit": "Apple"',
    '- "Colour": "Blue"',
    '- "Nickname": "q" (error: "Too short.")',
    '- "Notes": "Call first"',
  ]);
  expect(await host.text("read_form_state", { form: "Payment" })).toContain(
    'There are fields in "Applicant", "Widgets"',
  );
});

test("inspect_element tells where a link goes and what a menu holds", async ({ host }) => {
  await host.open("desk");
  expect(await host.text("inspect_element", { element: "new order" })).toContain("Goes to: /orders/new");
  expect(await host.text("inspect_element", { element: "Account" })).toContain('Opens: "Sign out"');
  expect(await host.text("inspect_element", { element: "Sections" })).toContain(
    'Has: link "Orders" (current), link "Issues 20"',
  );
});

test("get_visible_text reads by region and leaves out what is hidden", async ({ host }) => {
  await host.open("desk");
  const all = await host.text("get_visible_text");
  expect(all).toMatch(/^# All orders\n/);
  expect(all).toContain("Customer | City | Actions\nMüller | Bonn | Delete\n");
  expect(all).not.toMatch(/Skip to|Sign out|Rename|Discard/);
  expect(await host.text("get_visible_text", { region: "sidebar" })).toBe(
    'Text of "Sidebar":\n# Tips\nOrders can be exported.',
  );
  expect(await host.text("get_visible_text", { region: "Delivery" })).toBe(
    'Text of "Delivery":\n# Delivery\nParcels leave at noon.',
  );
});

test("get_visible_text pages a long table, with its header on each page and no row lost", async ({ host }) => {
  const rows = Array.from({ length: 200 }, (_, i) => `Case ${i} | open`);
  await host.show(
    `<table><tr><th>Name<th>State${rows.map((row) => `<tr><td>${row.replace(" | ", "<td>")}`).join("")}</table>`,
  );
  const pages = Number((await host.text("get_visible_text")).match(/Page 1 of (\d+)\. For more, give page 2\./)?.[1]);
  const seen: string[] = [];
  for (let page = 1; page <= pages; page++) {
    const [header, ...lines] = (await host.text("get_visible_text", { page: String(page) })).split("\n");
    expect(header).toBe("Name | State");
    seen.push(...lines.slice(0, -1));
  }
  expect(seen).toEqual(rows);
});

test("a cell with only a picture is read by the picture's name", async ({ host }) => {
  await host.show(
    '<table><tr><th>User<th>Active<tr><td>ann<td><svg class="icon-check" width="9" height="9"></svg></table>',
  );
  expect(await host.text("get_visible_text")).toBe("User | Active\nann | check icon");
});

test("wait_for ends when the text or element appears", async ({ host, page }) => {
  await host.open("desk");
  const texts = await page.evaluate(async () => {
    await readers.read({ tool: "wait_for", args: { seconds: 0 } });
    const waits = [{ text: "import done" }, { element: "Undo" }].map((args) =>
      readers.read({ tool: "wait_for", args: { ...args, seconds: 10 } }),
    );
    setTimeout(() =>
      document.querySelector("main")?.insertAdjacentHTML("afterbegin", "<p>Import done <button>Undo</button>"),
    );
    return (await Promise.all(waits)).map((reading) => reading.text);
  });
  expect(texts).toEqual(['The page shows "import done".', 'button "Undo": top left, in Main content']);
  expect(await host.read("wait_for", { text: "Never", seconds: 0.1 })).toEqual({
    miss: true,
    text: '"Never" did not appear in 0.1 seconds.',
  });
});

test("wait_for knows of a toast that came and went", async ({ host, page }) => {
  await host.open("desk");
  await page.evaluate(async () => {
    readers.watch();
    document.body.insertAdjacentHTML("beforeend", '<div class="toast">Order saved <button>×</button></div>');
    // Timers fire in order, so the observer's shorter one has run by then.
    await Promise.resolve();
    await new Promise((resolve) => setTimeout(resolve, 100));
  });
  expect(await host.text("get_page_outline")).toContain('Message: "Order saved"');
  await page.locator(".toast").evaluate((toast) => toast.remove());
  expect(await host.text("get_page_outline")).not.toContain("Order saved");
  expect(await host.text("wait_for")).toBe('Earlier message: "Order saved"');
  expect(await host.text("wait_for", { text: "saved" })).toBe('Earlier message: "Order saved"');
});
