// Puts the readers into a page of testdata/pages, with no server and no panel.

import { join } from "node:path";
import { test as base, type Page } from "@playwright/test";
import { buildSync } from "esbuild";
import type { Pointer, Read, Reading } from "../widget/protocol.gen";
import type * as Readers from "../widget/read";

declare global {
  var readers: typeof Readers;
}

const PAGES = join(import.meta.dirname, "../../testdata/pages");

export class Host {
  /** Sent with each reading. */
  rules: Pick<Read, "private" | "hints" | "zones"> = {};

  constructor(readonly page: Page) {}

  async open(name: string): Promise<void> {
    await this.page.goto(`http://host.test/${name}.html`);
  }

  /** Replaces the body of a loaded page. */
  async show(markup: string): Promise<void> {
    await this.open("form");
    await this.page.evaluate((html) => {
      document.body.innerHTML = html;
    }, markup);
  }

  read(tool: string, args: Read["args"] = {}): Promise<Reading> {
    return this.page.evaluate((request) => readers.read(request), { tool, args, ...this.rules });
  }

  async text(tool: string, args: Read["args"] = {}): Promise<string> {
    return (await this.read(tool, args)).text;
  }

  async find(query: string): Promise<NonNullable<Reading["elements"]>> {
    return (await this.read("find_elements", { query })).elements ?? [];
  }

  /** The id or else the text of the row or element that a pointer resolves to. */
  resolve(pointer: Pointer): Promise<string | null> {
    return this.page.evaluate(
      ([target, hidden]) => {
        const el = readers.resolve(target, hidden);
        return el && (el.id || (el.closest("tr") ?? el).textContent);
      },
      [pointer, this.rules.private ?? []] as [Pointer, string[]],
    );
  }
}

export const test = base.extend<{ host: Host }, { tab: Page }>({
  // The readers keep nothing across a page load, and opening a tab costs more than most of these tests.
  tab: [
    async ({ browser }, use) => {
      const entryPoints = [join(import.meta.dirname, "../widget/read/index.ts")];
      const { outputFiles } = buildSync({ entryPoints, bundle: true, globalName: "readers", write: false });
      const tab = await browser.newPage({ viewport: { width: 1280, height: 800 }, locale: "en-US" });
      await tab.route("**/*", (route) => {
        const { pathname } = new URL(route.request().url());
        return pathname.endsWith(".html") ? route.fulfill({ path: join(PAGES, pathname) }) : route.abort();
      });
      await tab.addInitScript(`${outputFiles[0]?.text}; globalThis.readers = readers;`);
      await use(tab);
      await tab.close();
    },
    { scope: "worker" },
  ],
  page: ({ tab }, use) => use(tab),
  host: ({ page }, use) => use(new Host(page)),
});
