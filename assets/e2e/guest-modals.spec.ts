import { expect, test } from "./harness/fixtures.ts";
import { libraryBody, orderOf } from "./read-libraries.ts";

for (const library of ["mui", "antd", "vaadin", "shoelace"] as const) {
  test(`it works by mouse and keyboard over a modal of ${library}, which stays open`, async ({
    panel,
    guest,
    ollama,
    page,
  }) => {
    await page.goto(guest.page(libraryBody(library)));
    await page.getByRole("button", { name: "Delete" }).first().click();
    const confirm = page.getByRole("button", { name: "Confirm", exact: true });
    await confirm.click({ trial: true });
    // antd takes the focus once more as its animation ends, and a button can stand still before that has begun.
    if (library === "antd") await expect(page.locator("body[data-opened]")).toBeAttached();

    await panel.launcher.click();
    await expect(panel.input).toBeFocused();
    await confirm.focus();
    await panel.input.click();
    ollama.say("Use [[Confirm]].");
    await page.keyboard.type("Where is Confirm?");
    await page.keyboard.press("Tab");
    await expect(panel.button("Send")).toBeFocused();
    await page.keyboard.press("Enter");
    await expect(panel.last).toHaveAttribute("data-status", "complete");
    await panel.last.locator(".chip").click();
    await panel.expectRingAround(confirm);
    await expect(page.locator("[inert] lotse-assistant, lotse-assistant:is([inert], [aria-hidden])")).toHaveCount(0);
    await page.keyboard.press("Escape");
    await page.keyboard.press("Escape");
    await expect(panel.dialog).toBeHidden();

    await confirm.focus();
    await page.keyboard.press("Control+F6");
    await expect(panel.input).toBeFocused();
    await page.keyboard.press("Control+F6");
    await expect(confirm).toBeFocused();
    expect((await orderOf(page)).asking).toBe("Müller");
    await page.keyboard.press("Enter");
    await expect.poll(async () => (await orderOf(page)).deleted).toEqual(["Müller"]);
  });
}

test("a trap that takes the focus back as it leaves does not keep it from the panel", async ({
  panel,
  guest,
  page,
}) => {
  const body = `<div role="dialog" aria-label="Edit"><input aria-label="Name"></div><script>
    document.addEventListener("focusout", (e) => e.target.matches("input") && e.target.focus());
  </script>`;
  await panel.visit(guest.page(body));
  await page.getByLabel("Name", { exact: true }).click();
  await panel.input.click();
  await page.keyboard.type("here");
  await expect(panel.input).toHaveValue("here");
});
