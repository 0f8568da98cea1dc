import { expect, test } from "./harness/fixtures.ts";

test("it says what it is and who may read along, and links only statements that exist", async ({ panel, guest }) => {
  await panel.visit(guest.page("<h1>Host</h1>"));
  await expect(panel.input).toHaveAccessibleDescription(/This is an AI.*administrators can read conversations/);
  await expect(panel.dialog.getByRole("link")).toHaveCount(0);
});

test("a domain sets name, colour, notice and statements", async ({ panel, guest, ollama, page }) => {
  await guest.configure(`assistant_name: Paula
color: "#ffd400"
privacy_notice: The service desk can read conversations.
privacy_url: /privacy
accessibility_url: https://example.org/accessibility`);
  await page.goto(guest.page("<button>Archive</button>"));
  await expect(panel.launcher).toHaveCSS("background-color", "rgb(255, 212, 0)");
  await expect(panel.launcher).toHaveCSS("color", "rgb(0, 0, 0)");

  await panel.launcher.click();
  await expect(panel.dialog).toHaveAccessibleName("Paula, AI assistant");
  await expect(panel.input).toHaveAccessibleDescription(/This is an AI.*The service desk can read conversations\.$/);
  await expect(panel.dialog.getByRole("link", { name: "Accessibility" })).toHaveAttribute(
    "href",
    "https://example.org/accessibility",
  );
  const opened = page.context().waitForEvent("request");
  await panel.dialog.getByRole("link", { name: "Privacy" }).click();
  expect((await opened).url()).toBe(`${guest.site.origin}/privacy`);

  ollama.say("The office opens at 8 in the morning. Use [[Archive]].");
  await panel.ask("When does the office open, and where is Archive?");
  await panel.input.fill("And");
  await expect(panel.button("Send")).toHaveCSS("background-color", "rgb(255, 212, 0)");
  await expect(panel.last.locator(".chip")).toHaveCSS("background-color", "rgb(255, 251, 230)");
  await panel.expectAccessible();
  await panel.button("Close the assistant").click();
  await expect(panel.launcher).toHaveAccessibleName("Paula: Open the AI assistant");
});
