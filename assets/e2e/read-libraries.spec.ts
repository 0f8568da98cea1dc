import { expect, type Page } from "@playwright/test";
import { test } from "./read-host.ts";
import { type Library, libraries, openLibrary, orderOf } from "./read-libraries.ts";

const MARKER = "zqportalsecret";

const field = (page: Page, name: string) => page.getByLabel(name).and(page.locator("input")).first();
const press = (page: Page, text: string) =>
  page.getByText(text, { exact: true }).filter({ visible: true }).last().click();

/** Clicks where Lotse would point. */
async function click(page: Page, label: string): Promise<void> {
  const box = await page.evaluate((name) => readers.resolve({ label: name }, [])?.getBoundingClientRect(), label);
  expect(box, label).toBeTruthy();
  if (box) await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
}

async function fillIn(page: Page, library: Library): Promise<void> {
  await field(page, "Customer").fill("Ada");
  await field(page, "Portal password").fill(MARKER);
  await click(page, "Urgent");
  await click(page, "Country");
  await press(page, "France");
  await expect(page.getByText("Germany").filter({ visible: true })).toHaveCount(0);
  await click(page, "Tags");
  await press(page, "Express");
  if (library === "select2") await click(page, "Tags");
  await press(page, "Gift");
  await page.mouse.click(1200, 20);
  await expect(page.getByText("Fragile").and(page.locator(":not(option)")).filter({ visible: true })).toHaveCount(0);
}

for (const library of libraries) {
  test(`${library}: fields, with their errors and what was chosen`, async ({ host, page }) => {
    await openLibrary(page, library);
    const form = () => host.text("read_form_state");
    const outline = await host.text("get_page_outline");
    for (const name of ["Customer", "Country", "Tags", "City", "Delivery date", "Urgent", "Save", "Actions"])
      expect(outline).toContain(`"${name}"`);
    expect(outline).toContain('"Details" (current)');
    expect(outline).toContain(" of 5 rows: Name | Total\nRow 1: Müller | 60 € | Delete");
    expect(await form()).toContain('"Country": "Spain"');
    expect(await form()).toMatch(/"Tags": empty.*"City": empty/s);

    await press(page, "Save");
    await expect.poll(form).toContain('"Customer": empty (required, error: "Enter a customer")');

    await fillIn(page, library);
    expect(await orderOf(page)).toMatchObject({ country: "France", tags: ["Express", "Gift"], password: MARKER });
    const filled = await form();
    for (const line of ['"Customer": "Ada"', '"Country": "France"', '"Tags": "Express, Gift"', '"Urgent": checked'])
      expect(filled).toContain(line);

    const reveal = (await host.find("show password"))[0];
    if (reveal?.role === "button") await click(page, reveal.label);
    expect(await form()).toContain('"Portal password": filled, secret');
    for (const tool of ["get_page_outline", "read_form_state", "get_visible_text"])
      expect(await host.text(tool)).not.toContain(MARKER);
  });

  test(`${library}: a toast, open lists, tabs and a dialog`, async ({ host, page }) => {
    await openLibrary(page, library);
    const outline = () => host.text("get_page_outline");
    const best = async (query: string) => (await host.find(query))[0]?.label;
    await outline();
    await field(page, "Customer").fill("Ada");
    await press(page, "Save");
    await expect(page.getByText("Order saved")).toBeVisible();
    await expect(page.getByText("Order saved")).toBeHidden();
    expect(await host.text("wait_for", { text: "saved", seconds: 0 })).toBe('Earlier message: "Order saved"');

    await press(page, "History");
    await expect.poll(outline).toMatch(/"Details", "History" \(current\)/);

    for (const [opener, entry] of [
      ["Country", "Germany"],
      ["Actions", "Export as CSV"],
    ] as const) {
      await click(page, opener);
      await expect.poll(() => best(entry)).toBe(entry);
      expect(await outline()).toContain(`"${entry}"`);
      expect(await outline()).not.toContain("dialog");
      expect(await host.text("read_form_state")).toContain('"Customer": "Ada"');
      await press(page, entry);
      await expect.poll(outline).not.toMatch(/France|Duplicate/);
    }

    expect(await best("delete Okafor")).toBe("Delete in row Okafor");
    await click(page, "Delete in row Okafor");
    await expect.poll(outline).toMatch(/Open dialog "Delete order\?":.*"Cancel", "Confirm"/);
    expect(await outline()).toContain("the page behind the dialog");
    expect(await host.text("get_visible_text")).toMatch(/^(# )?Delete order\?\sThis cannot be undone/);
    expect((await orderOf(page)).asking).toBe("Okafor");
  });
}
