import { test as base, expect } from "./harness/fixtures.ts";
import { identify, orders, Provider, traces } from "./users-host.ts";

const test = base.extend<{ provider: Provider }>({
  provider: async ({ server }, use) => {
    const provider = new Provider();
    await provider.start();
    server.settings = {
      LOTSE_SIGN_IN: `{oidc: {issuer: "${provider.url}", client_id: lotse}}`,
      LOTSE_JWKS_ORIGINS: provider.url,
    };
    await server.stop();
    await server.start();
    await use(provider);
    provider.stop();
  },
});

test("the organisation's sign-in, and its keys", async ({ provider, panel, guest, ollama, page, context }) => {
  const cut = { "Cross-Origin-Opener-Policy": "same-origin" };
  // The header counts only in a secure context.
  const local = (url: string) => url.replace("host.test", "localhost");
  const back = new URL(guest.page("")).pathname;
  const rules = `users: {access: off, groups: [{group: clerks, access: full}], sign_in_page: ${back}}`;
  const origins = `origins: ["${guest.site.origin}", "${local(guest.site.origin)}"]`;
  await guest.configure("", { "domain.yaml": `id: guest\n${origins}\nidentity: sso\n${rules}` });
  const devtools = await context.newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.setCookieControls", { enableThirdPartyCookieRestriction: true });

  await page.goto(guest.page(orders));
  await panel.launcher.click();
  await expect(panel.button("Sign in")).toBeFocused();
  await page.evaluate(() => Object.assign(window, { open: () => null }) && 0);
  await panel.button("Sign in").click();
  await expect(panel.dialog).toContainText("blocked the sign-in window");
  await panel.expectAccessible();

  await page.reload();
  await panel.button("Sign in").click();
  await expect(panel.input).toBeFocused();
  ollama.say("I do not know.");
  await panel.ask("Where is the quokka?");
  await page.reload();
  await expect(panel.last).toContainText("quokka");
  await panel.button("My Context").click();
  await expect(panel.dialog).toContainText("Signed in as anna");
  await panel.button("Sign out").click();
  provider.person = "ben";
  await panel.button("Sign in").click();
  await panel.button("Past conversations").click();
  await expect(panel.dialog).toContainText("Nothing here yet");
  expect(await traces(page)).not.toContain("quokka");

  await page.goto(local(guest.page(orders, cut)));
  await panel.launcher.click();
  await panel.button("Sign in").click();
  await expect(panel.input).toBeVisible();
  expect(guest.site.requested).toContain(back);
  await expect.poll(() => context.pages()).toHaveLength(1);

  const keys = (url: string) => `identity: signed\nusers: {signed: {jwks: "${url}/keys", issuer: "${provider.url}"}}`;
  await guest.configure(keys(ollama.url));
  await devtools.send("Network.clearBrowserCache");
  await page.goto(guest.page(orders));
  await expect(identify(page, provider.token("guest"))).rejects.toThrow(/jwks_origins/);
  await guest.configure(keys(provider.url));
  await identify(page, provider.token("guest"));
});
