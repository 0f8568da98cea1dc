// The applications: started on fixed ports, signed in to, and put back to the same data before each task.
import type { Browser, BrowserContext, Page } from "@playwright/test";
import { type Model, Server } from "../e2e/harness/server.ts";
import { Host } from "../e2e/run-hosts/host.ts";
import { seed } from "./seed.ts";
import type { AppName, Language, Records } from "./task.ts";

/** Lotse and the demo listen here, and the others on the next three. A prompt has the page's address, so they stay the same. */
const port = Number(process.env.EVAL_PORT || 3310);
const locales = { en: "en-US", de: "de-DE", es: "es-ES" };

export interface App extends Records {
  /** The id of its domain in Lotse. */
  readonly domain: string;
  /** Whether its data differs from that with which a task begins. */
  changed(): Promise<boolean>;
  /** Puts that data back. For the demo this restarts Lotse, which brings back the demo's own content. */
  reset(): Promise<void>;
  /** A blank page in a browser profile of its own, which is signed in. Close its context afterwards. */
  newPage(language: Language): Promise<Page>;
}

/** Prints a digest of the database, without what merely looking at a page changes. */
const digest = `import hashlib
passing = {"action", "app_state", "auth_token", "commit_status_summary", "django_session", "issue_user", "language_stat", "notice",
    "notification", "repo_indexer_status", "repo_license", "session", "sqlite_sequence", "system_setting", "user_setting",
    "wagtailadmin_editingsession", "wagtailcore_pagesubscription", "wagtailusers_userprofile"}
stamps = {"updated_unix", "last_login_unix", "last_login", "language", "size", "git_size"}
tables = [name for (name,) in database.execute("select name from sqlite_master where type = 'table'") if name not in passing]
rows = [(table, [row[key] for key in row.keys() if key not in stamps]) for table in tables for row in database.execute(f'select * from "{table}"')]
print(hashlib.sha256(repr(rows).encode()).hexdigest())`;

async function hosted(host: Host, server: Server, browser: Browser): Promise<App> {
  await host.launch(`${server.url}/embed.js?domain=${host.domain}`);
  await seed(host);
  const first = await browser.newContext();
  await host.signIn(await first.newPage());
  // Gitea keeps the language in a cookie, which would beat the browser's.
  const cookies = (await first.cookies()).filter(({ name }) => name !== "lang");
  await first.close();
  host.python('database.backup(sqlite3.connect("seeded.db"))');
  const seeded = host.python(digest);
  return {
    url: host.url,
    domain: host.domain,
    api: (path) => host.api(path),
    rows: (query, ...parameters) => host.rows(query, ...parameters),
    changed: async () => host.python(digest) !== seeded,
    reset: async () => void host.python('sqlite3.connect("seeded.db").backup(database)'),
    newPage: (language) => newPage(browser, language, cookies),
  };
}

async function demo(server: Server, browser: Browser): Promise<App> {
  const read = async (path: string) => (await fetch(`${server.url}/demo/${path}`)).text();
  const data = async () => (await read("api/applications")) + (await read("settings"));
  let seeded = await data();
  const changed = async () => (await data()) !== seeded;
  return {
    url: server.url,
    domain: "demo",
    api: async (path) => JSON.parse(await read(`api/${path}`)),
    rows() {
      throw new Error("The demo has no database. Read its API.");
    },
    changed,
    async reset() {
      if (!(await changed())) return;
      await server.stop();
      await server.start();
      seeded = await data();
    },
    newPage: (language) => newPage(browser, language, []),
  };
}

async function newPage(browser: Browser, language: Language, cookies: Parameters<BrowserContext["addCookies"]>[0]) {
  const context = await browser.newContext({ locale: locales[language] });
  await context.addCookies(cookies);
  return context.newPage();
}

/** Apps is Lotse with the applications that carry its script tag. Each is started when it is first asked for. */
export class Apps {
  readonly server: Server;
  private readonly started = new Map<AppName, App>();
  private readonly hosts: Host[] = [];

  /** With the model "none", Lotse only serves the demo and its script. */
  constructor(
    private readonly browser: Browser,
    model: Model,
  ) {
    this.server = new Server(model);
    this.server.url = `http://127.0.0.1:${port}`;
  }

  start(): Promise<void> {
    return this.server.start();
  }

  /** The application, with the data that every task begins with. */
  async fresh(name: AppName): Promise<App> {
    const app = this.started.get(name) ?? (await this.launch(name));
    this.started.set(name, app);
    await app.reset();
    return app;
  }

  private launch(name: AppName): Promise<App> {
    if (name === "demo") return demo(this.server, this.browser);
    const host = new Host(name, port + { gitea: 1, django: 2, wagtail: 3 }[name]);
    this.hosts.push(host);
    return hosted(host, this.server, this.browser);
  }

  async stop(): Promise<void> {
    for (const host of this.hosts) host.stop();
    await this.server.remove();
  }
}
