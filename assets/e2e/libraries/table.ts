// A plain table, for the libraries that have none of their own.

import { remaining, subscribe, update } from "./order.ts";

export const table = "<table><thead><tr><th>Name<th>Total<th></thead><tbody></tbody></table>";

/** Keeps the table's rows up to date. Its Delete buttons are elements with the given tag. */
export function fillTable(tag: string): void {
  const body = document.querySelector("tbody") as HTMLTableSectionElement;
  body.addEventListener("click", ({ target }) => {
    const asking = (target as Element).closest(tag)?.closest("tr")?.cells[0]?.textContent;
    if (asking) update({ asking });
  });
  subscribe(() => {
    if (body.rows.length === remaining().length) return;
    const rows = remaining().map((name) => `<tr><td>${name}<td>${name.length}0 €<td><${tag}>Delete</${tag}>`);
    body.innerHTML = rows.join("");
  });
  update({});
}
