import { execFile, execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { Page } from "@playwright/test";
import type { Server } from "../harness/server.ts";

const testdata = fileURLToPath(new URL("../../../testdata", import.meta.url));
const ground = process.env.GROUND ?? join(tmpdir(), "lotse-ground");
/** The account that the scripts in testdata/hosts create. */
export const account = { name: "groundadmin", password: "ground-Pass-123" };

const kinds = {
  gitea: { port: 3301, domain: "tracker", login: "/user/login", user: "#user_name", database: "gitea.db" },
  django: {
    port: 3302,
    domain: "django",
    login: "/admin/login/?next=/admin/",
    user: "#id_username",
    database: "db.sqlite3",
  },
  wagtail: { port: 3303, domain: "wagtail", login: "/admin/login/", user: "#id_username", database: "db.sqlite3" },
};

const connect = `import json, sqlite3, sys
database = sqlite3.connect(sys.argv[1], timeout=30)
database.row_factory = sqlite3.Row
`;

/** Host is a real application on loopback. */
export class Host {
  readonly url: string;
  /** The id of its domain in Lotse. */
  readonly domain: string;
  private pid?: number;

  constructor(
    readonly kind: keyof typeof kinds,
    private readonly port = kinds[kind].port,
  ) {
    this.url = `http://127.0.0.1:${port}`;
    this.domain = kinds[kind].domain;
  }

  /** Applies the example content, and launches the application with its script tag. */
  async start(server: Server): Promise<void> {
    await this.describe(server);
    await this.launch(`${server.url}/embed.js?domain=${this.domain}`);
  }

  /** Applies the example content. */
  async describe(server: Server): Promise<void> {
    const folder = join(testdata, this.kind);
    const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) =>
      /\.(yaml|md)$/.test(path),
    );
    const read = (path: string) => readFileSync(join(folder, path), "utf8").replace(/\$\{\w+_ORIGIN[^}]*\}/, this.url);
    await server.apply(Object.fromEntries(paths.map((path) => [path, read(path)])));
  }

  /** `script` is the address for the script tag, or empty for none. `settings` are more variables for its script. */
  async launch(script: string, settings: Record<string, string> = {}): Promise<void> {
    const env = { ...process.env, ...settings, GROUND: ground, SCRIPT_SRC: script };
    const { stdout } = await promisify(execFile)(join(testdata, "hosts", `${this.kind}.sh`), [`${this.port}`], { env });
    this.pid = Number(stdout);
  }

  private get folder(): string {
    return join(ground, "run", `${this.kind}-${this.port}`);
  }

  stop(): void {
    if (this.pid) process.kill(this.pid, "SIGKILL");
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  async signIn(page: Page): Promise<void> {
    const { login, user } = kinds[this.kind];
    await page.goto(this.url + login);
    await page.locator(user).fill(account.name);
    await page.locator("input[type=password]").fill(account.password);
    await page.keyboard.press("Enter");
    await page.waitForURL((url) => !url.pathname.includes("login"));
  }

  /** Calls Gitea's API, by default with a POST if there is a body. */
  async api<T>(path: string, body?: object, method = body ? "POST" : "GET"): Promise<T> {
    const response = await fetch(`${this.url}/api/v1/${path}`, {
      method,
      body: JSON.stringify(body),
      headers: {
        authorization: `Basic ${btoa(`${account.name}:${account.password}`)}`,
        "content-type": "application/json",
      },
    });
    if (!response.ok) throw new Error(`${path} gave ${response.status}`);
    return JSON.parse((await response.text()) || "null");
  }

  /** Reads the application's database. */
  rows(query: string, ...parameters: string[]): object[] {
    const select = "print(json.dumps([dict(row) for row in database.execute(sys.argv[2], sys.argv[3:])]))";
    return JSON.parse(this.python(select, query, ...parameters));
  }

  /** Runs a script in the application's folder, with its SQLite file open as `database`, and returns what it printed. */
  python(script: string, ...parameters: string[]): string {
    const djangos = join(ground, "apps", "django", "bin", "python");
    const args = ["-c", connect + script, kinds[this.kind].database, ...parameters];
    return execFileSync(existsSync(djangos) ? djangos : "python3", args, { cwd: this.folder, encoding: "utf8" });
  }
}
