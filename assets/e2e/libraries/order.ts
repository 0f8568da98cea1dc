// What the library pages have in common: their choices, and the state that tests assert on.

export const countries = ["France", "Germany", "Spain"];
export const tags = ["Express", "Fragile", "Gift"];
export const cities = ["Berlin", "Bern", "Madrid"];
export const actions = ["Export as CSV", "Duplicate"];
export const tabs = ["Details", "History"];
export const people = ["Müller", "García", "Okafor", "Tanaka", "Novak"];

export const blank = {
  customer: "",
  password: "",
  country: "Spain",
  tags: [] as string[],
  city: "",
  /** As 2031-04-05. */
  date: "",
  urgent: false,
  tab: "Details",
  /** The last item chosen in the Actions menu. */
  action: "",
  /** Whose row the open dialog asks about. */
  asking: "",
  deleted: [] as string[],
  saves: 0,
};

export type Order = typeof blank;

declare global {
  var order: Order;
}

export const remaining = (): string[] => people.filter((name) => !order.deleted.includes(name));

export const lacksCustomer = (): boolean => order.saves > 0 && !order.customer;

const listeners = new Set<() => void>();

export function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function update(change: Partial<Order>): void {
  globalThis.order = { ...blank, ...globalThis.order, ...change };
  for (const listener of listeners) listener();
}

export const confirmDelete = (): void => update({ deleted: [...order.deleted, order.asking], asking: "" });

export const root = (): HTMLElement => document.getElementById("app") as HTMLElement;
