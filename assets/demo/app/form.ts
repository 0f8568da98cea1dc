// A form says in its markup what it does: data-api is "METHOD path", data-done the toast, and data-then
// the next page (by default this one again). In the last two, {id} stands for the application's file number.
import { address, call, type Problem } from "./api.ts";
import { markInvalidTabs, openTabOf } from "./tabs.ts";
import { toast, toastOnNextPage } from "./toast.ts";

type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

function fieldsIn(parent: Element): Field[] {
  return [...parent.querySelectorAll<Field>("input, select, textarea")];
}

function read(field: Field): string | number | boolean {
  if (field instanceof HTMLInputElement && field.type === "checkbox") return field.checked;
  return field.type === "number" ? Number(field.value) : field.value;
}

/** data-when="name=value" shows an element only while that field has that value. */
function applyVisibility(form: HTMLFormElement): void {
  const values = new FormData(form);
  for (const element of form.querySelectorAll<HTMLElement>("[data-when]")) {
    const [name = "", value] = (element.dataset.when ?? "").split("=");
    const hidden = values.get(name) !== value;
    element.hidden = hidden;
    for (const field of fieldsIn(element)) {
      field.disabled = hidden;
      if (hidden && field.ariaInvalid) showFault(field, undefined);
    }
  }
}

export function showFault(field: Field, message: string | undefined): void {
  const note = document.getElementById(`${field.id}-fault`);
  if (!note) return;
  note.textContent = message ?? "";
  note.hidden = !message;
  field.ariaInvalid = message ? "true" : null;
  markInvalidTabs();
  if (!field.form?.querySelector("[aria-invalid=true]"))
    field.form?.querySelector(".alert")?.setAttribute("hidden", "");
}

function showProblem(form: HTMLFormElement, problem: Problem): void {
  for (const field of fieldsIn(form)) showFault(field, problem.fields?.[field.name]);
  const first = form.querySelector<Field>("[aria-invalid=true]");
  if (first) {
    openTabOf(first);
    first.focus();
  }
  const alert = form.querySelector<HTMLElement>(".alert");
  if (!alert) {
    toast(problem.message, "failed");
    return;
  }
  alert.textContent = problem.message;
  alert.hidden = false;
}

async function submit(form: HTMLFormElement): Promise<void> {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const [method = "", path = ""] = (form.dataset.api ?? "").split(" ");
  const entries = fieldsIn(form)
    .filter((field) => !field.disabled)
    .map((field) => [field.name, read(field)]);
  const result = await call<{ id?: string }>(method, path, entries.length ? Object.fromEntries(entries) : undefined);
  if (!result.ok) {
    form.ariaBusy = null;
    showProblem(form, result.problem);
    return;
  }
  const withId = (text = "") => text.replace("{id}", result.value.id ?? "");
  toastOnNextPage(withId(form.dataset.done));
  if (form.dataset.then) location.assign(address(withId(form.dataset.then)));
  else location.reload();
}

export function wireForms(): void {
  for (const form of document.querySelectorAll<HTMLFormElement>("form[data-api]")) {
    form.addEventListener("change", () => applyVisibility(form));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      void submit(form);
    });
    for (const field of fieldsIn(form)) field.addEventListener("input", () => showFault(field, undefined));
    // Going back restores the fields' values without an event.
    window.addEventListener("pageshow", () => {
      form.ariaBusy = null;
      applyVisibility(form);
    });
  }
}
