import { expect, test } from "./harness/fixtures.ts";

test("a pointer rings its element, also after a page load, and says when it is elsewhere", async ({
  panel,
  demo,
  ollama,
  page,
}) => {
  await panel.visit(demo);
  ollama.say("Use [[New application]].");
  const turn = await panel.ask("Where is the New application button?");
  await expect(turn.locator(".badge")).toHaveAttribute("data-mode", "page");
  const chip = turn.locator(".chip");
  await chip.click();
  await panel.expectRingAround(page.locator("#new-application"));
  await panel.expectAccessible();

  await page.reload();
  await chip.press("Enter");
  await panel.expectRingAround(page.locator("#new-application"));
  await expect(panel.button("Go there")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.locator("#new-application")).toBeFocused();

  await page.goto(`${demo}settings`);
  await chip.click();
  await expect(turn).toContainText("not on this page");
  await expect(panel.ring).toHaveCount(0);
});

test("a plan's hidden target is reached by way of its menu", async ({ panel, demo, ollama, page }) => {
  await panel.visit(demo);
  ollama.say("NO_ANSWER");
  await panel.ask("How do I export the applications?");
  const plan = panel.last.getByRole("figure", { name: "Plan: Export the applications" });
  await expect(plan.getByRole("listitem")).toContainText(["Hover over More.", "Download the file with Export as CSV."]);
  await plan.getByRole("button", { name: "Show Export as CSV on the page" }).click();
  await panel.expectRingAround(page.locator("#more-menu"));
  await expect(panel.root.locator(".hint")).toContainText("Open “More” to reach “Export as CSV”");
  await panel.expectAccessible();
  await page.locator("#more-menu").hover();
  await panel.expectRingAround(page.locator("#export-csv"));
  await page.keyboard.press("Escape");
  await expect(panel.ring).toHaveCount(0);
  await expect(panel.dialog).toBeVisible();
});

test("a Zone is ringed whole", async ({ panel, demo, ollama, page }) => {
  await panel.visit(demo);
  ollama.say("Use the [[Filter bar]].");
  const turn = await panel.ask("Where is the filter bar?");
  await turn.locator(".pill.pointer").first().click();
  await panel.expectRingAround(page.locator("#filters"));
});

test("the ring follows a target that is far down, moves and lies under the panel", async ({
  panel,
  guest,
  ollama,
  page,
}) => {
  const body = `<div style="height:3000px"></div><p style="text-align:right"><button>Archive</button></p><div style="height:3000px"></div>`;
  await panel.visit(guest.page(body));
  ollama.say("Use [[Archive]].");
  const chip = (await panel.ask("Where is Archive?")).locator(".chip");
  const target = page.getByRole("button", { name: "Archive", exact: true });
  await chip.click();
  await expect(target).toBeInViewport();
  await panel.expectRingAround(target);
  await page.evaluate(() => scrollBy(0, 90));
  await panel.expectRingAround(target);
  // The click would time out if the panel covered the button.
  await target.click();
  await expect(panel.ring).toHaveCount(0);

  await page.setViewportSize({ width: 360, height: 640 });
  expect(await panel.dialog.boundingBox()).toEqual({ x: 0, y: 0, width: 360, height: 640 });
  await chip.click();
  await panel.expectRingAround(target);
  await expect(panel.dialog).toBeHidden();
  await panel.button("Remove the highlight").click();
  await expect(chip).toBeFocused();
});
