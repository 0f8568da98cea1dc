import { readFileSync } from "node:fs";
import { expect, test } from "./harness/fixtures.ts";

test("notes are added, pinned, edited, exported and deleted", async ({ panel, demo, ollama, page }) => {
  await panel.visit(demo);
  await panel.button("My Context").click();
  await expect(panel.dialog).toContainText("Pinned notes go to the model with every question, unmasked.");
  const draft = panel.root.getByLabel("New note");
  const notes = panel.root.locator(".context li");
  await draft.fill("I work in the harbour office.");
  await page.reload();
  await panel.button("My Context").click();
  await panel.button("Add note").dblclick();
  await expect(draft).toHaveValue("");
  await draft.fill("My desk is <b>B12</b>.");
  await draft.press("Control+Enter");
  await expect(notes).toHaveText([/^My desk is <b>B12/, /^I work/]);

  await notes.last().getByRole("button", { name: "Pin" }).click();
  await expect(notes.last()).toContainText("Pinned");
  await notes.last().getByRole("button", { name: "Edit" }).click();
  await panel.root.getByLabel("Text of the note").fill("I work in the lighthouse.");
  await panel.expectAccessible();
  await panel.button("Save").click();
  await expect(notes.last()).toContainText("I work in the lighthouse.Pinned");
  await expect(notes.last().getByRole("button", { name: "Edit" })).toBeFocused();

  ollama.say("NO_ANSWER");
  await panel.ask("Who won the regatta?");
  const asked = ollama.requests.find((request) => request.includes("regatta"));
  expect(asked).toContain("I work in the lighthouse.");
  expect(asked).not.toContain("B12");

  await panel.button("My Context").click();
  const download = page.waitForEvent("download");
  await panel.button("Export").click();
  expect(JSON.parse(readFileSync(await (await download).path(), "utf8")).notes).toMatchObject([
    { text: "My desk is <b>B12</b>." },
    { text: "I work in the lighthouse.", pinned: true },
  ]);

  await notes.first().getByRole("button", { name: "Delete" }).click();
  await panel.expectAccessible();
  await page.keyboard.press("Escape");
  await expect(notes).toHaveCount(2);
  await page.keyboard.press("Enter");
  await panel.root.locator(".confirmation").getByRole("button", { name: "Delete" }).click();
  await expect(notes).toHaveText([/^I work/]);
  await panel.button("Delete all").click();
  await panel.root.locator(".confirmation").getByRole("button", { name: "Delete" }).click();
  await expect(notes).toHaveCount(0);
  await expect(panel.button("Export")).toBeDisabled();
});

test("a note past a limit is held back, and kept", async ({ panel, demo }) => {
  await panel.visit(demo);
  await panel.button("My Context").click();
  const draft = panel.root.getByLabel("New note");
  await draft.fill("x".repeat(1001));
  await expect(panel.button("Add note")).toBeDisabled();
  for (const letter of "abc") {
    await draft.fill(letter.repeat(900));
    await panel.root.getByRole("checkbox", { name: "Pin" }).check();
    await panel.button("Add note").click();
    if (letter !== "c") await expect(draft).toHaveValue("");
  }
  await expect(panel.dialog).toContainText("Pinned notes may have 2,000 characters together.");
  await expect(draft).toHaveValue("c".repeat(900));
});

test("the preferred language applies at once, and on later pages", async ({ panel, demo, page }) => {
  await panel.visit(demo);
  await panel.button("My Context").click();
  await panel.root.getByLabel("Answer style").selectOption("Brief");
  await panel.root.getByRole("combobox", { name: /^Language/ }).selectOption("Deutsch");
  await expect(panel.dialog).toHaveAccessibleName("KI-Assistent");
  await page.reload();
  await expect(panel.dialog).toContainText("Fragen Sie mich nach Gebühren");
  await panel.button("Mein Kontext").click();
  await expect(panel.root.getByLabel("Antwortstil")).toHaveValue("brief");
  await panel.root.getByRole("combobox", { name: /^Sprache/ }).selectOption("Wie die Seite");
  await expect(panel.dialog).toHaveAccessibleName("AI assistant");
});
