// Tasks with nothing authored on a fourth application. They are model-written, and were written before Lotse first ran on it.
import type { Check, Errand, Task } from "../task.ts";
import { at, both, fits, row } from "./checks.ts";

const page = (expected: Record<string, string | number>) => row("wagtailcore_page", expected);
const redirect = (from: string, to: string) => row("wagtailredirects_redirect", { old_path: from, redirect_link: to });

function errand(kind: Errand["kind"], id: string, path: string, request: string, check: Check): Errand {
  return { id: `wagtail-${id}`, app: "wagtail", language: "en", kind, path, request, check };
}

const look = (id: string, path: string, request: string, goal: string): Errand => ({
  ...errand("action", id, path, request, at(goal)),
  readOnly: true,
});

export const wagtail: Task[] = [
  look("documents", "/admin/", "Open the documents", "/admin/documents/"),
  look("redirects", "/admin/", "Take me to the redirects", "/admin/redirects/"),
  look("edit-page", "/admin/pages/3/", "Edit the page Opening hours", "/admin/pages/5/edit/"),
  look("account", "/admin/users/", "Open Daniel Okafor's account", "/admin/users/edit/3/"),
  errand("action", "publish", "/admin/pages/6/edit/", "Publish this page", page({ id: 6, live: 1 })),
  look("history", "/admin/pages/4/edit/", "Show me the history of this page", "/admin/pages/4/history/"),
  look("locked", "/admin/", "I'd like to see which pages are locked", "/admin/reports/locked/"),
  look("group", "/admin/groups/", "view the moderators group", "/admin/groups/edit/1/"),
  errand(
    "form",
    "redirect-form",
    "/admin/redirects/add/",
    "Redirect from /old-prices to https://example.org/prices",
    redirect("/old-prices", "https://example.org/prices"),
  ),
  errand(
    "form",
    "collection-form",
    "/admin/collections/add/",
    "Create a collection called Press photos",
    row("wagtailcore_collection", { name: "Press photos" }),
  ),
  errand(
    "form",
    "group-form",
    "/admin/groups/new/",
    "New group: Translators",
    row("auth_group", { name: "Translators" }),
  ),
  errand(
    "form",
    "own-name",
    "/admin/account/",
    "Set my first name to Robin and my last name to Vale",
    row("auth_user", { id: 1, first_name: "Robin", last_name: "Vale" }),
  ),
  errand(
    "form",
    "email",
    "/admin/users/edit/4/",
    "Her email is now lena@example.test, please update it",
    row("auth_user", { id: 4, email: "lena@example.test" }),
  ),
  errand(
    "form",
    "title",
    "/admin/pages/5/edit/",
    'Change the title to "Visiting hours" and save the draft',
    page({ id: 5, draft_title: "Visiting hours", title: "Opening hours" }),
  ),
  errand(
    "form",
    "site-name",
    "/admin/sites/edit/2/",
    "The site name should be Town library",
    row("wagtailcore_site", { site_name: "Town library", hostname: "localhost" }),
  ),
  errand(
    "views",
    "collection",
    "/admin/",
    "Create a collection named Annual reports",
    row("wagtailcore_collection", { name: "Annual reports" }),
  ),
  errand(
    "views",
    "redirect",
    "/admin/",
    "Add a redirect from /shop to https://example.org/store",
    redirect("/shop", "https://example.org/store"),
  ),
  errand(
    "views",
    "unpublish",
    "/admin/pages/3/",
    "Unpublish the Press page",
    both(page({ id: 7, live: 0 }), page({ id: 3, live: 1 })),
  ),
  errand(
    "views",
    "rename",
    "/admin/groups/",
    "Rename the group Editors to Writers",
    row("auth_group", { id: 2, name: "Writers" }),
  ),
  errand("views", "delete", "/admin/pages/3/", "Delete the page Opening hours", (app) =>
    fits(app.rows("select id from wagtailcore_page where id > 3"), [{ id: 4 }, { id: 6 }, { id: 7 }]),
  ),
  errand(
    "views",
    "last-name",
    "/admin/users/",
    "Change Paula Kowalski's last name to Novak",
    row("auth_user", { id: 2, first_name: "Paula", last_name: "Novak" }),
  ),
];
