import { call } from "./api.ts";
import { openDialog } from "./dialog.ts";
import { toast } from "./toast.ts";

function showOnly(ids: Set<string | undefined>): void {
  const rows = [...document.querySelectorAll<HTMLElement>("#applications tbody tr")];
  for (const row of rows) row.hidden = !ids.has(row.dataset.id);
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown")?.replaceChildren(String(shown));
  document.getElementById("no-applications")?.toggleAttribute("hidden", shown > 0);
}

function wireFilters(form: HTMLFormElement): void {
  let latest = 0;
  const apply = async () => {
    const query = new URLSearchParams();
    for (const [name, value] of new FormData(form)) if (value) query.set(name, String(value));
    const mine = ++latest;
    const result = await call<{ id: string }[]>("GET", `api/applications?${query}`);
    // Answers can overtake each other while the user types.
    if (mine !== latest) return;
    if (!result.ok) {
      toast(result.problem.message, "failed");
      return;
    }
    showOnly(new Set(result.value.map(({ id }) => id)));
    history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
  };
  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void apply();
  });
}

function askToDelete(id: string): void {
  const form = document.querySelector<HTMLFormElement>("#delete-dialog form");
  if (!form) return;
  form.dataset.api = `DELETE api/applications/${id}`;
  form.querySelector("#delete-id")?.replaceChildren(id);
  form.querySelector(".alert")?.toggleAttribute("hidden", true);
  openDialog("delete-dialog");
}

export function wireList(): void {
  const filters = document.querySelector<HTMLFormElement>("#filters");
  if (filters) wireFilters(filters);
  for (const button of document.querySelectorAll<HTMLElement>("[data-delete]")) {
    button.addEventListener("click", () => askToDelete(button.dataset.delete ?? ""));
  }
}
