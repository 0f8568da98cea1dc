// The same order, entered into five component libraries and checked in the application's own state.

import { expect } from "@playwright/test";
import { step, test } from "./act-host.ts";
import { libraries, openLibrary, orderOf } from "./read-libraries.ts";

const done = { state: "done" };

for (const library of libraries) {
  test(`${library}: an order is filled in and saved`, async ({ actor, page }) => {
    await openLibrary(page, library);
    expect.soft(await actor.click("Save"), "empty").toMatchObject({ state: "failed", reason: "invalid" });
    expect.soft(await actor.set("Customer", "Ada Müller"), "customer").toMatchObject({ ...done, messages: [] });
    expect.soft((await actor.judge(step("select", "Country", "spain"))).met, "met").toBe(true);
    expect.soft(await actor.select("Country", "germany"), "country").toMatchObject({ ...done, held: "Germany" });
    expect.soft(await actor.select("Tags", "Gift and express"), "tags").toMatchObject(done);
    expect.soft(await actor.select("Tags", ["Gift", "Fragile"]), "more tags").toMatchObject(done);
    expect.soft(await actor.select("City", "Bern"), "city").toMatchObject({ ...done, held: "Bern" });
    expect.soft(await actor.set("Delivery date", "01.02.2031"), "date").toMatchObject(done);
    expect.soft(await actor.set("Urgent", "ja"), "urgent").toMatchObject(done);
    expect.soft(await actor.set("Urgent", "sí"), "urgent again").toMatchObject({ effect: "already" });
    expect.soft(await actor.set("Portal password", "hunter22")).toMatchObject({ reason: "handover" });
    expect.soft(await actor.select("Country", "Atlantis"), "no such").toMatchObject({ reason: "no_option" });
    expect.soft(await actor.click("Save"), "save").toMatchObject({ ...done, messages: ["Order saved"] });

    const order = await orderOf(page);
    expect({ ...order, tags: order.tags.toSorted() }).toMatchObject({
      customer: "Ada Müller",
      password: "",
      country: "Germany",
      tags: ["Express", "Fragile", "Gift"],
      city: "Bern",
      date: "2031-02-01",
      urgent: true,
      saves: 2,
    });
    expect(await actor.set("Customer", "")).toMatchObject({ held: "" });
    expect((await orderOf(page)).customer).toBe("");
  });

  test(`${library}: tabs, a menu and a dialog`, async ({ actor, page }) => {
    await openLibrary(page, library);
    expect.soft(await actor.click("History"), "tab").toMatchObject(done);
    expect.soft(await actor.click("History"), "tab again").toMatchObject({ effect: "already" });
    expect.soft(await actor.click("Actions"), "menu").toMatchObject(done);
    expect.soft(await actor.click("Actions"), "menu again").toMatchObject({ effect: "already" });
    expect.soft((await actor.judge(step("click", "Duplicate"))).commit).not.toBeNull();
    expect.soft(await actor.click("Duplicate"), "item").toMatchObject(done);
    expect.soft(await actor.locate(step("click", "Delete"))).toMatchObject({ state: "ambiguous" });
    expect.soft(await actor.click("Delete", "Okafor"), "row").toMatchObject(done);
    expect.soft(await actor.click("Confirm"), "confirm").toMatchObject(done);
    expect(await orderOf(page)).toMatchObject({ tab: "History", action: "Duplicate", deleted: ["Okafor"] });
  });

  test(`${library}: the user is followed through a select`, async ({ actor, page }) => {
    await openLibrary(page, library);
    const action = step("select", "Country", "France");
    await actor.teach(action);
    const { x, y } = await page.evaluate(async (action) => {
      const found = await acting.locate(action, { privateSelectors: [], locale: "en", signal: stopper.signal });
      return (found.state === "found" ? found.surface : document.body).getBoundingClientRect().toJSON();
    }, action);
    await page.mouse.click(x + 20, y + 10);
    const option = page.getByText("France", { exact: true }).filter({ visible: true }).last();
    await option.hover();
    expect(await actor.hooks()).toBe("");
    await option.click();
    expect(await actor.taught()).toMatchObject({ ...done, held: "France" });
    expect((await orderOf(page)).country).toBe("France");
  });
}
