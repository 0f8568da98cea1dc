import { expect } from "@playwright/test";
import type { Pointer } from "../widget/protocol.gen";
import { type Host, test } from "./read-host";

async function pointerTo(host: Host, query: string): Promise<Required<Pick<Pointer, "label" | "role" | "handle">>> {
  const [found] = await host.find(query);
  if (!found) throw new Error(`nothing found for ${query}`);
  return { label: found.label, role: found.role, handle: found.handle };
}

test.beforeEach(({ host }) => host.open("desk"));

test("a handle lasts through an insertion and a re-render", async ({ host, page }) => {
  const { handle } = await pointerTo(host, "Delete in row García");
  await page.evaluate(() => {
    const body = document.querySelector("tbody") as Element;
    body.innerHTML = `<tr><td>Novak<td>Brno<td><button>Delete</button>${body.innerHTML}`;
  });
  expect(await host.resolve({ label: "", handle })).toContain("García");
  expect(await host.text("inspect_element", { element: handle })).toContain("Row: García | Vigo | Delete");
});

test("a pointer fails when its element is reused for another record", async ({ host, page }) => {
  const pointer = await pointerTo(host, "Delete in row García");
  await page.getByText("García").evaluate((cell) => cell.replaceChildren("Novak"));
  expect(await host.resolve(pointer)).toBeNull();
});

test("a pointer finds its row when the twins have gone", async ({ host, page }) => {
  const [kept, gone] = [await pointerTo(host, "Delete in row Smith"), await pointerTo(host, "Delete in row Müller")];
  await host.open("desk");
  await page.evaluate(() => {
    for (const row of document.querySelectorAll("tbody tr:not(:last-child)")) row.remove();
  });
  expect(await host.resolve(kept)).toContain("Smith");
  expect(await host.resolve(gone)).toBeNull();
});

test("after a page load a handle means nothing, and the label still resolves", async ({ host }) => {
  const pointer = await pointerTo(host, "Export as CSV");
  await host.open("desk");
  await host.read("get_page_outline");
  expect(await host.resolve({ label: "", handle: pointer.handle })).toBeNull();
  expect(await host.resolve(pointer)).toBe("export");
  expect(await host.resolve({ ...pointer, role: "link" })).toBeNull();
});

test("a changed count resolves, and a changed record number does not", async ({ host, page }) => {
  const [issues, invoice] = [await pointerTo(host, "Issues 20"), await pointerTo(host, "Invoice 20")];
  await host.open("desk");
  await page.locator("#open-count").evaluate((badge) => badge.replaceChildren("21"));
  await page.locator("#latest").evaluate((link) => link.replaceChildren("Invoice 21"));
  expect(await host.resolve(issues)).toBe("Issues21");
  expect(await host.resolve(invoice)).toBeNull();
});

test("a locator comes before the label, and only what is visible resolves", async ({ host }) => {
  expect(await host.resolve({ label: "Export as CSV", locator: "#print" })).toBe("print");
  expect(await host.resolve({ label: "Filter", locator: "#tools > :is(#export, #filter)" })).toBe("export");
  expect(await host.resolve({ label: "Facturación", locator: "#tools button" })).toBe("invoices");
  expect(await host.resolve({ label: "export as csv", locator: "##" })).toBe("export");
  expect(await host.resolve({ label: "Sign out", locator: "[href='/leave']" })).toBeNull();
  expect(await host.resolve({ label: "Delete" })).toBeNull();
});

test("authored and automatic zones resolve", async ({ host }) => {
  expect(await host.resolve({ label: "Main content", role: "main", zone: true })).toBe("content");
  expect(await host.resolve({ label: "Action bar", zone: true, locator: "#tools" })).toBe("tools");
  host.rules.zones = [{ name: "Action bar", locator: "#tools" }];
  const { handle } = await pointerTo(host, "Action bar");
  expect(await host.resolve({ label: "", zone: true, handle })).toBe("tools");
  expect(await host.resolve({ label: "Action bar", zone: true })).toBe("tools");
});

test("probe reports the selectors that match something visible", async ({ page }) => {
  const location = await page.evaluate(() => readers.probe({ selectors: ["#tools", "dialog", "##", "#nothing"] }));
  expect(location).toEqual({ url: "http://host.test/desk.html", title: "Orders", matched: ["#tools"] });
  const matched = (sole: boolean) =>
    page.evaluate((sole) => readers.probe({ selectors: ["#tools", "button"], sole }).matched, sole);
  expect(await matched(false)).toEqual(["#tools", "button"]);
  expect(await matched(true)).toEqual(["#tools"]);
});
