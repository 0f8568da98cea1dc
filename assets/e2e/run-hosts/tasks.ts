import type { Page } from "@playwright/test";
import { account, type Host } from "./host.ts";

/** Hand does one step on the page, as a user who is taught it would. */
type Hand = (page: Page, value: string) => Promise<unknown>;

/** Job is one repetition of a task, with values that no other has. */
export interface Job {
  path: string;
  values: Record<string, string>;
  /** What the application holds of this job, an entry for each write. */
  writes(): Promise<object[]> | object[];
  expected: object[];
  /** The page that the first write leads to, for a user who reloaded before it came. */
  sequel?(): string;
}

export interface Task {
  host: Host["kind"];
  plan: string;
  job(host: Host, key: string): Promise<Job> | Job;
  /** By the label of the step's target. */
  hands: Record<string, Hand>;
}

const click =
  (selector: string): Hand =>
  (page) =>
    page.locator(selector).first().click();

const type =
  (selector: string, fixed?: string): Hand =>
  async (page, value) => {
    await page.locator(selector).fill(fixed ?? value);
    await page.keyboard.press("Tab");
  };

const pickLabel: Hand = async (page, value) => {
  const dropdown = page.locator('.issue-sidebar-combo:has([name="label_ids"]) > .dropdown');
  await dropdown.click();
  await dropdown.locator(".item").getByText(value, { exact: true }).click();
  // Gitea takes the choice when the list closes.
  await page.mouse.click(5, 400);
};

const repository = `/${account.name}/shop`;
const api = `repos${repository}`;
const newIssue = async (host: Host, title: string) =>
  (await host.api<{ number: number }>(`${api}/issues`, { title })).number;
const save = click("input[name=_save]");

/** Django logs each save, even one that changes nothing. */
const saves = (host: Host, name: string) =>
  host.rows("select action_flag as action from django_admin_log where object_repr like ? order by id", `%${name}%`);

export const tasks: Task[] = [
  {
    host: "gitea",
    plan: "report-bug",
    job: (host, key) => ({
      path: repository,
      values: { title: `Cart is empty ${key}`, body: "It happens after signing in.", label: "bug" },
      expected: [{ body: "It happens after signing in.", labels: ["bug"] }],
      async writes() {
        const issues = await host.api<{ title: string; body: string; labels: { name: string }[] }[]>(
          `${api}/issues?limit=5`,
        );
        const own = issues.filter(({ title }) => title === `Cart is empty ${key}`);
        return own.map(({ body, labels }) => ({ body, labels: labels.map(({ name }) => name) }));
      },
    }),
    hands: {
      Issues: click('.secondary-nav a[href$="/issues"]'),
      "New Issue": click("a.issue-list-new"),
      Title: type("#issue_title"),
      "Leave a comment": type("#new-issue textarea[name=content]"),
      Labels: pickLabel,
      "Create Issue": (page) => page.getByRole("button", { name: "Create Issue" }).click(),
    },
  },
  {
    host: "gitea",
    plan: "label-issue",
    async job(host, key) {
      const number = await newIssue(host, key);
      return {
        path: `${repository}/issues/${number}`,
        values: { "issue-labels": "enhancement" },
        expected: [{ label: "enhancement" }],
        async writes() {
          const events = await host.api<{ label?: { name: string } }[] | null>(`${api}/issues/${number}/timeline`);
          return (events ?? []).map(({ label }) => ({ label: label?.name }));
        },
      };
    },
    hands: { Labels: pickLabel },
  },
  {
    host: "gitea",
    plan: "comment",
    async job(host, key) {
      const number = await newIssue(host, key);
      return {
        path: `${repository}/issues/${number}`,
        values: { text: `Seen again, ${key}.` },
        expected: [{ body: `Seen again, ${key}.` }],
        writes: async () =>
          (await host.api<{ body: string }[]>(`${api}/issues/${number}/comments`)).map(({ body }) => ({ body })),
      };
    },
    hands: { "Comment text": type("#comment-form textarea[name=content]"), Comment: click("#comment-button") },
  },
  {
    host: "gitea",
    plan: "create-milestone",
    job: (host, key) => ({
      path: `${repository}/issues`,
      values: { title: key, due: "01.02.2031" },
      expected: [{ due: "2031-02-01" }],
      writes: async () =>
        (await host.api<{ due_on?: string }[]>(`${api}/milestones?name=${key}`)).map(({ due_on }) => ({
          due: due_on?.slice(0, 10),
        })),
    }),
    hands: {
      Milestones: click('.page-content a[href$="/milestones"]'),
      "New Milestone": click('a[href$="/milestones/new"]'),
      Title: type("input[name=title]"),
      async "Due date"(page) {
        await page.locator("input[name=deadline]").pressSequentially("02012031");
        await page.mouse.click(5, 400);
      },
      "Create Milestone": (page) => page.getByRole("button", { name: "Create Milestone" }).click(),
    },
  },
  {
    host: "gitea",
    plan: "create-repository",
    job: (host, key) => ({
      path: `${repository}/issues`,
      values: { name: key, private: "yes" },
      expected: [{ private: true }],
      writes: async () =>
        (await host.api<{ data: { private: boolean }[] }>(`repos/search?q=${key}`)).data.map((found) => ({
          private: found.private,
        })),
    }),
    hands: {
      "Create…": click('#navbar .dropdown:has(a[href$="/repo/create"])'),
      "New Repository": click('#navbar a[href$="/repo/create"]'),
      "Repository Name": type("#repo_name"),
      "Make repository private": click("input[name=private]"),
      "Create Repository": (page) => page.getByRole("button", { name: "Create Repository" }).click(),
    },
  },
  {
    host: "django",
    plan: "add-group",
    job: (host, key) => ({
      path: "/admin/",
      values: { name: key },
      expected: [{ action: 1 }],
      writes: () => saves(host, key),
    }),
    hands: { "Add group": click(".model-group .addlink"), Name: type("#id_name"), Save: save },
  },
  {
    host: "django",
    plan: "add-redirect",
    job: (host, key) => ({
      path: "/admin/",
      values: { from: `/${key}/`, to: "/new/" },
      expected: [{ new_path: "/new/" }],
      writes: () =>
        saves(host, key).flatMap(() =>
          host.rows("select new_path from django_redirect where old_path = ?", `/${key}/`),
        ),
    }),
    hands: {
      "Add redirect": click(".model-redirect .addlink"),
      async Site(page) {
        await page.locator("#id_site").focus();
        await page.keyboard.press("ArrowDown");
        await page.keyboard.press("Tab");
      },
      "Redirect from": type("#id_old_path"),
      "Redirect to": type("#id_new_path"),
      Save: save,
    },
  },
  {
    host: "django",
    plan: "add-user",
    job: (host, key) => ({
      path: "/admin/",
      values: { username: key, first_name: "Ines", email: "ines@example.org", staff: "yes" },
      expected: [{ action: 1 }, { action: 2, first_name: "Ines", email: "ines@example.org", is_staff: 1 }],
      sequel() {
        const [user] = host.rows("select id from auth_user where username = ?", key) as { id: number }[];
        return `/admin/auth/user/${user?.id}/change/`;
      },
      writes() {
        const [user] = host.rows("select first_name, email, is_staff from auth_user where username = ?", key);
        return saves(host, key).map((entry, index) => (index === 0 ? entry : { ...entry, ...user }));
      },
    }),
    hands: {
      "Add user": click(".model-user .addlink"),
      Username: type("#id_username"),
      Password: type("#id_password1", "plum-Harbour-71"),
      "Password confirmation": type("#id_password2", "plum-Harbour-71"),
      "First name": type("#id_first_name"),
      "Email address": type("#id_email"),
      "Staff status": click("#id_is_staff"),
      Save: save,
    },
  },
];
