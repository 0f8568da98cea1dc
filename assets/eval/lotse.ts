// Lotse as the benchmark's operator uses it: its content is applied, and its records are read, through the commands and the API.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Browser, expect } from "@playwright/test";
import type { Server } from "../e2e/harness/server.ts";
import type { Turn } from "../widget/protocol.gen.ts";
import type { App } from "./apps.ts";
import type { Authored } from "./score.ts";
import { type AppName, isAuthored, type Task } from "./task.ts";

/** Inspection is the part of the inspector's JSON that is measured. */
export interface Inspection {
  record: { status: string; calls?: { duration: number; first_token?: number }[] };
  iterations: {
    input: { payload: string; groups?: { entries: { sections?: { kind?: string; text: string }[] }[] }[] } | null;
  }[];
}

type Files = Record<string, string | Buffer>;

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const folders = { demo: "../demo/content", gitea: "../../testdata/gitea", django: "../../testdata/django" };

function exampleContent(name: AppName, origin: string): Record<string, string> {
  if (name === "wagtail") return { "domain.yaml": `id: wagtail\napp: Wagtail\norigins: [${origin}]\n` };
  const folder = here(folders[name]);
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => /\.(yaml|md)$/.test(path));
  const read = (path: string) => readFileSync(join(folder, path), "utf8").replace(/\$\{\w+_ORIGIN[^}]*\}/, origin);
  return Object.fromEntries(paths.map((path) => [path, read(path)]));
}

/** The strings that stand anywhere below keys with these names, or their translations. */
function stringsAt(value: unknown, names: RegExp, inside = false): string[] {
  if (typeof value === "string") return inside ? [value] : [];
  if (typeof value !== "object" || !value) return [];
  return Object.entries(value).flatMap(([key, one]) => stringsAt(one, names, inside || names.test(key)));
}

export class Lotse {
  private token?: string;
  private handbook?: Buffer;

  constructor(
    private readonly server: Server,
    private readonly browser: Browser,
  ) {}

  /** Gives the domain the content for this task, or none, and waits until all of it can be searched by meaning. */
  async prepare(task: Task, app: App, embeds: boolean): Promise<Authored> {
    const content = exampleContent(task.app, app.url);
    const own = (content["domain.yaml"] ?? "").replace(/^(locales|withhold_unsourced):.*\n/gm, "");
    const named = own.match(/^(id|app|origins|private_selectors):.*\n/gm)?.join("");
    const settings = "locales: [en, de, es]\nwithhold_unsourced: true\n";
    const files: Files = isAuthored(task.kind)
      ? { ...content, "domain.yaml": own + settings }
      : { "domain.yaml": named + settings };
    if (isAuthored(task.kind) && task.app === "django") files["files/handbook.pdf"] = await this.printHandbook();
    await this.server.apply(files);
    if (embeds) await this.api(`domains/${app.domain}/vectors`, "POST");
    const catalog = await this.api(`domains/${app.domain}`);
    return {
      labels: stringsAt(catalog, /^(label|name|tab)(_i18n)?$/),
      values: stringsAt(catalog, /^(default|value|values)(_i18n)?$/),
    };
  }

  /** The turn as the inspector has it, once it has been stored. */
  async inspect(app: App, turn: Turn): Promise<Inspection> {
    const read = () => this.api<Inspection>(`domains/${app.domain}/interactions/${turn.conversation}/${turn.id}`);
    await expect.poll(async () => (await read()).record.status).not.toBe("running");
    return read();
  }

  private async printHandbook(): Promise<Buffer> {
    if (this.handbook) return this.handbook;
    const page = await this.browser.newPage();
    await page.setContent(readFileSync(here("handbook.html"), "utf8"));
    this.handbook = await page.pdf({ format: "A4", margin: { top: "2cm", right: "2cm", bottom: "2cm", left: "2cm" } });
    await page.close();
    return this.handbook;
  }

  private async api<T>(path: string, method = "GET"): Promise<T> {
    this.token ??= (await this.server.command(["token", "create", "eval", "author", "reviewer"])).trim();
    const headers = { authorization: `Bearer ${this.token}` };
    const response = await fetch(`${this.server.url}/api/v1/${path}`, { method, headers });
    const body = await response.text();
    if (!response.ok) throw new Error(`${path} gave ${response.status}: ${body}`);
    return JSON.parse(body || "null");
  }
}
