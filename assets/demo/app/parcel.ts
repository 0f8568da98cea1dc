import { call } from "./api.ts";
import { showFault } from "./form.ts";

interface Parcel {
  number: string;
  address: string;
  conservation_area: boolean;
}

function line(text = ""): HTMLElement {
  return Object.assign(document.createElement("p"), { className: "hint", textContent: text });
}

/** Looks the site address up in the land register. */
export function wireParcels(): void {
  const input = document.querySelector<HTMLInputElement>("#address");
  const results = document.getElementById("parcels");
  if (!input || !results) return;
  const { none, inside, outside } = results.dataset;

  input.addEventListener("input", () => results.replaceChildren());
  document.getElementById("find-parcel")?.addEventListener("click", async () => {
    const result = await call<Parcel[]>("GET", `api/parcels?${new URLSearchParams({ q: input.value })}`);
    if (!result.ok) {
      showFault(input, result.problem.fields?.q ?? result.problem.message);
      return;
    }
    showFault(input, undefined);
    const lines = result.value.map((p) =>
      line(`${p.address} (${p.number}): ${p.conservation_area ? inside : outside}`),
    );
    results.replaceChildren(...(lines.length ? lines : [line(none)]));
  });
}
