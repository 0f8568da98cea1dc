import "@vaadin/button";
import "@vaadin/checkbox";
import "@vaadin/combo-box";
import "@vaadin/date-picker";
import "@vaadin/dialog";
import "@vaadin/grid";
import "@vaadin/menu-bar";
import "@vaadin/multi-select-combo-box";
import "@vaadin/password-field";
import "@vaadin/select";
import "@vaadin/tabs";
import "@vaadin/text-field";
import { Notification } from "@vaadin/notification";
import * as shop from "./order.ts";

const { update } = shop;
update({});

shop.root().innerHTML = `
  <vaadin-tabs>${shop.tabs.map((tab) => `<vaadin-tab>${tab}</vaadin-tab>`).join("")}</vaadin-tabs>
  <div class="fields">
    <vaadin-text-field label="Customer" required error-message="Enter a customer"></vaadin-text-field>
    <vaadin-password-field label="Portal password"></vaadin-password-field>
    <vaadin-select label="Country" value="Spain"></vaadin-select>
    <vaadin-multi-select-combo-box label="Tags" style="width: 24em"></vaadin-multi-select-combo-box>
    <vaadin-combo-box label="City"></vaadin-combo-box>
    <vaadin-date-picker label="Delivery date"></vaadin-date-picker>
    <vaadin-checkbox label="Urgent"></vaadin-checkbox>
    <div><vaadin-button>Save</vaadin-button><vaadin-menu-bar></vaadin-menu-bar></div>
  </div>
  <vaadin-grid all-rows-visible>
    <vaadin-grid-column path="name"></vaadin-grid-column>
    <vaadin-grid-column path="total"></vaadin-grid-column>
    <vaadin-grid-column></vaadin-grid-column>
  </vaadin-grid>
  <vaadin-dialog header-title="Delete order?"></vaadin-dialog>`;

function part<K extends keyof HTMLElementTagNameMap>(tag: K, event = "", react = (_: HTMLElementTagNameMap[K]) => {}) {
  const el = [...shop.root().querySelectorAll(tag)].at(-1) as HTMLElementTagNameMap[K];
  (el as Element).addEventListener(event, () => react(el));
  return el;
}

function button(text: string, onclick: () => void): Element {
  return Object.assign(document.createElement("vaadin-button"), { textContent: text, onclick });
}

const customer = part("vaadin-text-field", "value-changed", (el) => update({ customer: el.value }));
part("vaadin-password-field", "value-changed", (el) => update({ password: el.value }));
part("vaadin-tabs", "selected-changed", (el) => update({ tab: shop.tabs[el.selected ?? 0] }));
part("vaadin-select", "change", (el) => update({ country: el.value })).items = shop.countries.map((value) => ({
  value,
  label: value,
}));
part("vaadin-multi-select-combo-box", "change", (el) => update({ tags: [...el.selectedItems] })).items = shop.tags;
part("vaadin-combo-box", "change", (el) => update({ city: el.value })).items = shop.cities;
part("vaadin-date-picker", "change", (el) => update({ date: el.value }));
part("vaadin-checkbox", "change", (el) => update({ urgent: el.checked }));
part("vaadin-button", "click", () => {
  update({ saves: order.saves + 1 });
  if (customer.validate()) Notification.show("Order saved", { duration: 1500 });
});

const menu = part("vaadin-menu-bar");
menu.items = [{ text: "Actions", children: shop.actions.map((text) => ({ text })) }];
menu.addEventListener("item-selected", (event) => update({ action: event.detail.value.text }));

const dialog = part("vaadin-dialog", "opened-changed", (el) => el.opened || update({ asking: "" }));
dialog.renderer = (content) => content.replaceChildren("This cannot be undone.");
dialog.footerRenderer = (footer) =>
  footer.replaceChildren(
    button("Cancel", () => update({ asking: "" })),
    button("Confirm", shop.confirmDelete),
  );

part("vaadin-grid-column").renderer = (cell, _, { item }) =>
  cell.replaceChildren(button("Delete", () => update({ asking: item.name })));
const grid = part("vaadin-grid");

shop.subscribe(() => {
  dialog.opened = !!order.asking;
  if (grid.items?.length === shop.remaining().length) return;
  grid.items = shop.remaining().map((name) => ({ name, total: `${name.length}0 €` }));
});
update({});
