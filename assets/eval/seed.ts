// The data that the tasks are about, beyond what testdata/hosts creates. Its dates are fixed, so that pages read the same in every run.
import { account, type Host } from "../e2e/run-hosts/host.ts";

/** The path of Gitea's repository. */
export const repository = `/${account.name}/storefront`;

const day = "2024-03-04T09:00:00Z";

const issues = [
  { title: "Search ignores accents", label: "bug", assignee: "mara", planned: true },
  { title: "Add gift vouchers", label: "enhancement", planned: true },
  { title: "Invoice shows the wrong VAT rate", label: "bug", assignee: "jonas", body: "Order 58213 has 16 percent." },
  { title: "Can customers order by phone?", label: "question" },
  { title: "Newsletter link is broken", label: "bug", closed: true },
  { title: "Slow product images on mobile" },
  { title: "Translate the returns page", label: "help wanted" },
];

const backdate = `for (table,) in database.execute("select name from sqlite_master where type = 'table'").fetchall():
    for column in [row["name"] for row in database.execute(f'pragma table_info("{table}")')]:
        if column in ("created_unix", "updated_unix", "closed_unix"):
            database.execute(f'update "{table}" set {column} = ? + rowid where {column} > 0', [int(sys.argv[2])])
database.commit()`;

async function gitea(host: Host): Promise<void> {
  const api = `repos${repository}`;
  await host.api("user/repos", { name: "storefront", description: "The online shop", issue_labels: "Default" });
  await host.api(`${api}/contents/README.md`, {
    content: btoa("# Storefront\n\nThe catalogue, the basket and the checkout.\n"),
    message: "Describe the project",
    dates: { author: day, committer: day },
  });
  for (const username of ["mara", "jonas"]) {
    await host.api("admin/users", { username, email: `${username}@example.test`, password: account.password });
    await host.api(`${api}/collaborators/${username}`, { permission: "write" }, "PUT");
  }
  const spring = await host.api<{ id: number }>(`${api}/milestones`, {
    title: "Spring release",
    due_on: "2041-04-30T12:00:00Z",
  });
  await host.api(`${api}/milestones`, { title: "Summer sale" });
  const labels = await host.api<{ id: number; name: string }[]>(`${api}/labels`);
  for (const { label, assignee, planned, ...issue } of issues) {
    await host.api(`${api}/issues`, {
      ...issue,
      labels: labels.filter(({ name }) => name === label).map(({ id }) => id),
      assignees: assignee ? [assignee] : [],
      milestone: planned ? spring.id : 0,
    });
  }
  host.python(backdate, `${Date.parse(day) / 1000}`);
}

const people = `
update auth_user set date_joined = '2024-03-04 09:00:00';
update auth_user set username = 'pkowalski', first_name = 'Paula', last_name = 'Kowalski', email = 'paula@example.test', is_staff = 1 where id = 2;
update auth_user set username = 'dokafor', first_name = 'Daniel', last_name = 'Okafor', email = 'accounts@example.test' where id = 3;
update auth_user set username = 'lbrandt', first_name = 'Lena', last_name = 'Brandt', email = 'press@example.test' where id = 4;
delete from auth_user where id > 9;
insert into django_redirect (site_id, old_path, new_path) values (1, '/jobs/', '/careers/'), (1, '/imprint/', '/legal-notice/');
insert into django_flatpage (url, title, content, enable_comments, template_name, registration_required)
  values ('/about/', 'About us', 'Who we are.', 0, '', 0);
insert into django_flatpage_sites (flatpage_id, site_id) values (1, 1);`;

export async function seed(host: Host): Promise<void> {
  if (host.kind === "gitea") await gitea(host);
  else if (host.kind === "django") host.python("database.executescript(sys.argv[2])", people);
}
