import { expect } from "@playwright/test";
import { MaxReading } from "../widget/protocol.gen";
import { test } from "./read-host";

const times = (n: number, markup: (i: number) => string) => Array.from({ length: n }, (_, i) => markup(i)).join("");

test("the outline names zones, headings, controls and a sample of the rows", async ({ host }) => {
  await host.open("desk");
  host.rules.zones = [
    { name: "Action bar", locator: "#tools" },
    { name: "Absent", locator: "#nothing" },
    { name: "Broken", locator: "##" },
  ];
  const { text, elements = [] } = await host.read("get_page_outline");
  expect(text.split("\n")).toEqual([
    "Page: Orders",
    'Zone "Sections": links "Orders" (current), "Issues 20", "Settings"; button "Account"',
    'Zone "Main content"',
    'Heading "All orders": tabs "Open" (current), "Shipped"; link "Invoice 20"',
    'Heading "Delivery"',
    'Heading "Returns"',
    'Zone "Action bar": link "New order"; buttons "Export as CSV", "print icon", "Archive selection", "Größe ändern", "Facturación" (disabled), "Narrow the results"',
    'Table "Table" of 3 rows: Customer | City | Actions',
    "Row 1: Müller | Bonn | Delete",
    "Row 2: García | Vigo | Delete",
    'Row 1 has button "Delete in row Müller"',
    'Zone "Sidebar"',
    'Heading "Tips"',
    'Zone "Footer": link "Imprint"',
    'Other zones: "Header"',
    "Left out: 1 row.",
  ]);
  const quoted = [...text.matchAll(/"([^"]+)"/g)].map((match) => match[1]);
  expect(elements.map((el) => el.label).sort()).toEqual(quoted.sort());
  expect(new Set(elements.map((el) => el.handle)).size).toBe(elements.length);
  expect(elements.filter((el) => el.zone).map((el) => el.label)).toEqual(
    expect.arrayContaining(["Action bar", "Sidebar"]),
  );
});

test("the outline is the same with our panel open and focused", async ({ host, page }) => {
  await host.open("desk");
  await page.focus("#export");
  const before = await host.read("get_page_outline");
  await page.evaluate(() => {
    const panel = document.body.appendChild(document.createElement("lotse-assistant"));
    const root = panel.attachShadow({ mode: "open" });
    root.innerHTML = `<div role="dialog" style="position:fixed;inset:0"><p role="status">Ready</p><input><button>Delete</button></div>`;
    root.querySelector("input")?.focus();
  });
  expect(await host.read("get_page_outline")).toEqual(before);
});

test("an open dialog takes the place of the page behind it, with or without a role", async ({ host, page }) => {
  await host.open("desk");
  await page.evaluate(() => document.querySelector("dialog")?.showModal());
  expect(await host.text("get_page_outline")).toBe(
    'Page: Orders\nOpen dialog "Rename order": field "New name"; button "Rename"\nLeft out: the page behind the dialog.',
  );
  await page.evaluate(() => {
    document.querySelector("dialog")?.close();
    document.querySelector(".shade")?.removeAttribute("hidden");
  });
  expect(await host.text("get_page_outline")).toContain(
    'Open dialog "Discard the draft?": buttons "Keep", "Discard"\nLeft out',
  );
});

test("a huge page stays in budget and says what was left out", async ({ host }) => {
  const links = times(400, (i) => `<a href="/${i}">Topic ${i}</a> `);
  await host.show(
    `<nav>${links}</nav>${times(200, (i) => `<div class="r"><b>Item ${i}</b> <button>Edit</button></div>`)}`,
  );
  const outline = await host.text("get_page_outline");
  expect(outline.length).toBeLessThan(1500);
  expect(outline).toContain("List of 200 rows");
  const shown = outline.match(/"Topic/g)?.length ?? 0;
  expect(shown).toBeGreaterThan(20);
  expect(outline).toMatch(new RegExp(`Left out: ${400 - shown} links, .*198 rows\\.$`));
  expect((await host.find("edit item 150"))[0]?.label).toBe("Edit in row Item 150");
});

test("no reading outgrows the limit", async ({ host }) => {
  const long = "語".repeat(5000);
  await host.show(
    times(
      60,
      (i) =>
        `<section aria-label="${i}${long}"><h2>${long}</h2><p role="alert">${i}${long.slice(0, 400)}</p><input aria-label="${i}${long}" value="${long}"></section>`,
    ),
  );
  expect((await host.text("get_page_outline")).length).toBeLessThan(900);
  for (const tool of ["read_form_state", "get_visible_text", "wait_for"]) {
    expect(Buffer.byteLength(await host.text(tool))).toBeLessThan(MaxReading / 4);
  }
});

test("the readers see through shadow roots, slots and frames, and say where they cannot", async ({ host }) => {
  await host.open("components");
  expect(await host.text("get_page_outline")).toBe(
    'Page: Components\nbuttons "Slotted save", "Framed action"; field "Town"\nCannot read: 1 frame from another site, 1 closed component.',
  );
  expect(await host.text("read_form_state")).toContain('"Town": "Vigo"');
  expect(await host.text("get_visible_text")).toContain("Framed text");
  expect(await host.resolve({ label: "Framed action", role: "button" })).toBe("Framed action");
});

test("the readers work under a strict content policy", async ({ host, page }) => {
  await host.open("desk");
  const violations = await page.evaluate(async () => {
    const seen: string[] = [];
    const meta = Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy" });
    meta.content = "style-src 'self'; img-src 'none'; require-trusted-types-for 'script'";
    document.head.append(meta);
    const waiting = readers.read({ tool: "wait_for", args: { text: "Saved", seconds: 10 } });
    const toast = Object.assign(document.createElement("p"), { role: "status", textContent: "Saved" });
    toast.style.color = "green";
    const last = new Promise<void>((resolve) => {
      document.addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
        if (effectiveDirective === "img-src") resolve();
        else seen.push(effectiveDirective);
      });
    });
    document.body.append(toast);
    await waiting;
    await readers.read({ tool: "wait_for", args: { text: "never", seconds: 0.1 } });
    // Violations are reported in order, so this one closes the list.
    new Image().src = "/end.png";
    await last;
    return seen;
  });
  expect(violations).toEqual([]);
});
