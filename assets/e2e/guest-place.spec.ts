import type { Locator } from "@playwright/test";
import { expect, test } from "./harness/fixtures.ts";

/** An application's frame, with each usual way of laying something out against the window. */
const shell = `<style>body { margin: 0 } [id] { outline: 1px solid; background: #eee }</style>
  <header id="bar" style="position: fixed; top: 0; left: 0; width: 100%; height: 40px">Orders</header>
  <nav id="side" style="position: fixed; inset: 40px auto 0 0; width: 200px">Menu</nav>
  <main id="pane" style="position: absolute; inset: 40px 0 200px 200px; overflow: auto">${"Some long text. ".repeat(900)}</main>
  <p id="flow">In the flow</p><p id="wide" style="width: 100vw">As wide as the window</p>
  <button id="add" style="position: fixed; right: 20px; bottom: 90px; width: 60px">Add</button>
  <dialog id="dialog" style="width: 600px; box-sizing: border-box">Sure?</dialog>`;

async function span(element: Locator): Promise<number[]> {
  const { x = Number.NaN, width = 0 } = (await element.boundingBox()) ?? {};
  return [Math.round(x), Math.round(x + width)];
}

test("docked, it covers nothing, and undocked it leaves the page as it was", async ({ panel, guest, page }) => {
  await panel.visit(guest.page(shell));
  const layout = () =>
    Promise.all(["bar", "side", "pane", "flow", "wide", "add"].map((id) => span(page.locator(`#${id}`))));
  const before = [await layout(), await page.content()];
  await panel.button("Move or dock the assistant").click();
  await panel.expectAccessible();

  await panel.button("Dock right").click();
  expect(await panel.dialog.boundingBox()).toEqual({ x: 880, y: 0, width: 400, height: 800 });
  await expect.poll(layout).toEqual([
    [0, 880],
    [0, 200],
    [200, 880],
    [0, 880],
    [0, 880],
    [800, 860],
  ]);
  const end = await page.locator("#pane").evaluate((pane) => {
    pane.scrollTop = pane.scrollHeight;
    return pane.scrollTop;
  });
  await page.evaluate("dialog.showModal()");
  await expect.poll(() => span(page.locator("#dialog"))).toEqual([140, 740]);
  await page.evaluate("dialog.close()");
  await expect(page.locator("#pane")).toHaveJSProperty("scrollTop", end);

  await panel.button("Dock left").click();
  const left = [
    [400, 1280],
    [400, 600],
    [600, 1280],
    [400, 1280],
    [400, 1280],
    [1200, 1260],
  ];
  await expect.poll(layout).toEqual(left);
  await page.reload();
  await expect.poll(layout).toEqual(left);
  expect(await span(panel.dialog)).toEqual([0, 400]);

  await page.setViewportSize({ width: 700, height: 800 });
  await expect.poll(() => span(page.locator("#bar"))).toEqual([0, 700]);
  await page.setViewportSize({ width: 1280, height: 800 });
  await expect.poll(layout).toEqual(left);
  await panel.button("Close the assistant").click();
  expect([await layout(), await page.content()]).toEqual(before);
});

test("a page too wide for the room left can be scrolled out from under it", async ({ panel, guest, page }) => {
  await panel.visit(guest.page(`<p style="min-width: 1200px; text-align: right"><button>Last</button></p>`));
  await panel.button("Move or dock the assistant").click();
  await panel.button("Dock right").click();
  await expect(async () => {
    await page.evaluate(() => scrollTo(9999, 0));
    expect((await span(page.getByText("Last")))[1]).toBeLessThanOrEqual(880);
  }).toPass();
});

test("it is moved by mouse, keyboard and touch, and stays where it was put", async ({
  panel,
  guest,
  page,
  context,
}) => {
  const url = guest.page("<h1>Host</h1>");
  await panel.visit(url);
  const at = (x: number, y: number) => expect.poll(() => panel.dialog.boundingBox()).toMatchObject({ x, y });
  await at(864, 104);
  await page.mouse.move(950, 125);
  await page.mouse.down();
  await page.mouse.move(450, 75, { steps: 3 });
  await page.mouse.up();
  await page.mouse.move(480, 80);
  await at(364, 54);

  await panel.button("Move or dock the assistant").press("Enter");
  await expect(panel.button("Float")).toBeFocused();
  for (const key of ["ArrowLeft", "ArrowUp", "ArrowUp", "Escape"]) await page.keyboard.press(key);
  await at(316, 0);
  await expect(panel.button("Move or dock the assistant")).toBeFocused();

  const tab = await context.newPage();
  await tab.goto(url);
  await tab.evaluate(() => window.lotse.open());
  expect(await tab.locator(".panel").boundingBox()).toMatchObject({ x: 316, y: 0 });
  await tab.setViewportSize({ width: 600, height: 500 });
  expect(await tab.locator(".panel").boundingBox()).toMatchObject({ x: 0, y: 0 });
  await tab.close();

  const device = await context.newCDPSession(page);
  async function swipe(...touches: [number, number][]) {
    for (const [index, [x, y]] of touches.entries()) {
      await device.send("Input.dispatchTouchEvent", {
        type: index ? "touchMove" : "touchStart",
        touchPoints: [{ x, y }],
      });
    }
    await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }
  await swipe([400, 20], [800, 40], [1275, 40]);
  await expect(page.locator("html")).toHaveCSS("padding-right", "400px");
  await swipe([980, 20], [800, 40], [600, 70]);
  await at(500, 50);
  await expect(page.locator("html")).toHaveCSS("padding-right", "0px");
});

for (const [name, width, height] of [
  ["a phone", 320, 568],
  ["200% zoom", 640, 400],
] as const) {
  test(`all of it is in reach at the size of ${name}`, async ({ panel, demo, ollama, page }) => {
    await page.setViewportSize({ width, height });
    await panel.visit(`${demo}?lang=de`);
    ollama.say("Die Gebühr für ein Straßencafé beträgt 210 Euro.");
    await (await panel.ask("Wie hoch ist die Gebühr für ein Straßencafé?")).locator(".cite").click();
    await expect(panel.last.locator(".passage")).toBeVisible();
    for (const part of await panel.root.locator(".head button:visible, .composer :is(textarea, button, a)").all()) {
      await expect(part).toBeInViewport({ ratio: 1 });
    }
    const spills = (selector: string) =>
      panel.root.locator(selector).evaluate((box) => box.scrollWidth > box.clientWidth);
    expect([await spills(".panel"), await spills(".log")]).toEqual([false, false]);
    await panel.expectAccessible();
    await panel.button("Mein Kontext").click();
    await expect(panel.button("Exportieren")).toBeVisible();
    expect(await spills(".screen")).toBe(false);
  });
}
