// Puts the acting library into a page, with no server and no panel.

import { join } from "node:path";
import { test as base, type Page } from "@playwright/test";
import { buildSync } from "esbuild";
import type * as Acting from "../widget/act";
import type { Action, FormValue, Found, Judgement, Located, Outcome, Setting } from "../widget/act";

declare global {
  var acting: typeof Acting;
  var stopper: AbortController;
  /** What a test's page has been told, as an application would hold it. */
  var state: Record<string, unknown>;
  var lesson: Promise<Outcome> | undefined;
}

const PAGES = join(import.meta.dirname, "../../testdata/acting");

type Options = Omit<Setting, "signal">;

/** A target is a locator if it starts like one, and else a label. */
export function step(verb: Action["verb"], target: string, value?: Action["value"], option?: string): Action {
  return { verb, target: /^[#.[]/.test(target) ? { label: "", locator: target } : { label: target }, value, option };
}

export function bundle(): string {
  const entryPoints = [join(import.meta.dirname, "../widget/act/index.ts")];
  const { outputFiles } = buildSync({ entryPoints, bundle: true, globalName: "acting", write: false });
  return `${outputFiles[0]?.text}; Object.assign(globalThis, { acting, state: {}, stopper: new AbortController() });`;
}

export class Actor {
  options: Options = { privateSelectors: [], locale: "en-US" };
  /** The bodies of what was posted to /save, /slow and /refuse. */
  readonly posts: string[] = [];

  constructor(readonly page: Page) {}

  async serve(): Promise<void> {
    await this.page.unrouteAll();
    await this.page.route("**/*", async (route) => {
      const request = route.request();
      const { pathname } = new URL(request.url());
      if (request.method() === "POST") this.posts.push(request.postData() ?? "");
      if (pathname.endsWith(".html")) return route.fulfill({ path: join(PAGES, pathname) });
      if (pathname === "/slow") await new Promise((resolve) => setTimeout(resolve, 500));
      const body = pathname === "/save" ? '<p role="status">Saved</p><button>Next</button>' : "";
      // The browser may have given the request up by now, as it does a favicon's when the page changes.
      return route
        .fulfill({ status: pathname === "/refuse" ? 422 : 200, contentType: "text/html", body })
        .catch(() => {});
    });
  }

  async open(name: string): Promise<void> {
    await this.page.goto(`http://host.test/${name}.html`);
  }

  async show(markup: string, lang = "en"): Promise<void> {
    const body = `<!doctype html><html lang="${lang}"><meta charset="utf-8"><body>${markup}`;
    await this.page.route("**/shown", (route) => route.fulfill({ body, contentType: "text/html" }), { times: 1 });
    await this.page.goto("http://host.test/shown");
  }

  state(): Promise<Record<string, unknown>> {
    return this.page.evaluate(() => state);
  }

  /** With the id of the element in place of the element. */
  locate(action: Action): Promise<Located & { id?: string }> {
    return this.page.evaluate(
      async ([action, options]) => {
        const located = await acting.locate(action, { ...options, signal: stopper.signal });
        return { ...located, ...(located.state === "found" && { id: located.element.id }) };
      },
      [action, this.options] as const,
    );
  }

  judge(action: Action): Promise<Judgement> {
    return this.call("judge", action);
  }

  formValues(action: Action): Promise<FormValue[]> {
    return this.call("formValues", action);
  }

  perform(action: Action): Promise<Outcome> {
    return this.call("perform", action);
  }

  click(target: string, option?: string): Promise<Outcome> {
    return this.perform(step("click", target, undefined, option));
  }

  set(target: string, value: Action["value"]): Promise<Outcome> {
    return this.perform(step("set_value", target, value));
  }

  select(target: string, value: Action["value"]): Promise<Outcome> {
    return this.perform(step("select", target, value));
  }

  /** Starts to watch. The hooks leave their marks in sessionStorage, which outlasts the page. */
  async teach(action: Action): Promise<void> {
    await this.call("teach", action);
  }

  taught(): Promise<Outcome | undefined> {
    return this.page.evaluate(() => lesson);
  }

  hooks(): Promise<string> {
    return this.page.evaluate(() => sessionStorage.hooks);
  }

  private call<T>(name: "judge" | "formValues" | "perform" | "teach", action: Action): Promise<T> {
    return this.page.evaluate(
      async ([name, action, options]) => {
        const setting = { ...options, signal: stopper.signal };
        const found = (await acting.locate(action, setting)) as Found;
        if (found.state !== "found") throw new Error(`Not located: ${JSON.stringify(found)}`);
        sessionStorage.hooks = "";
        const mark = (word: string) => () => {
          sessionStorage.hooks += word;
        };
        const hooks = { acted: mark("acted;"), leaving: mark("leaving;") };
        if (name === "judge") return acting.judge(action, found, setting);
        if (name === "formValues") return acting.formValues(found, setting);
        if (name === "perform") return acting.perform(action, found, setting, hooks);
        globalThis.lesson = acting.teach(action, found, setting, hooks);
        return undefined;
      },
      [name, action, this.options] as const,
    ) as Promise<T>;
  }
}

export const test = base.extend<{ actor: Actor }, { tab: Page }>({
  // Nothing is kept across a page load, and opening a tab costs more than most of these tests.
  tab: [
    async ({ browser }, use) => {
      const tab = await browser.newPage({ viewport: { width: 1280, height: 800 }, locale: "en-US" });
      await tab.addInitScript(bundle());
      await use(tab);
      await tab.close();
    },
    { scope: "worker" },
  ],
  page: ({ tab }, use) => use(tab),
  actor: async ({ page }, use) => {
    const actor = new Actor(page);
    await actor.serve();
    await use(actor);
  },
});
