import config from "../playwright.config.ts";
import { expect, test } from "./harness/fixtures.ts";
import { identify, orders, secret, tokenFor } from "./users-host.ts";

test.use({ launchOptions: { ...config.use?.launchOptions, ignoreDefaultArgs: ["--disable-back-forward-cache"] } });

test("Back does not bring the last user's conversation back", async ({ panel, server, guest, ollama, page }) => {
  await server.command(["secret", "set", "guest"], secret);
  await guest.configure("identity: signed\nusers: {signed: {secrets: [guest]}}");
  await page.goto(guest.page(orders));
  await identify(page, tokenFor("anna"));
  await panel.launcher.click();
  ollama.say("I do not know.");
  await panel.ask("Where is the quokka?");
  await panel.input.fill("An unsent quokka");
  // Playwright cannot look into a restored page, so that reports what its first frame shows.
  await page.evaluate(() =>
    addEventListener("pageshow", () =>
      requestAnimationFrame(() => {
        const root = document.querySelector("lotse-assistant")?.shadowRoot;
        const shown = `${root?.querySelector(".panel")?.textContent} ${root?.querySelector("textarea")?.value}`;
        void fetch(`/restored?${encodeURIComponent(shown)}`);
      }),
    ),
  );

  await page.goto(guest.page("<h1>Sign in</h1>"));
  await identify(page, tokenFor("ben"));
  await page.evaluate(() => history.back());
  const report = () => guest.site.requested.find((path) => path.startsWith("/restored"));
  await expect.poll(report).toContain("assistant");
  expect(report()).not.toContain("quokka");
});
