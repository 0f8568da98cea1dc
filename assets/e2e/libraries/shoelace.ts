import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/shoelace.js";
import type { SlAlert, SlDialog, SlInput } from "@shoelace-style/shoelace";
import * as shop from "./order.ts";
import { fillTable, table } from "./table.ts";

const { update } = shop;
update({});

const each = (tag: string, names: string[]) => names.map((name) => `<${tag} value="${name}">${name}</${tag}>`).join("");

// Shoelace has no autocomplete, so City is a plain field.
shop.root().innerHTML = `
  <sl-tab-group>
    ${shop.tabs.map((tab) => `<sl-tab slot="nav" panel="${tab}">${tab}</sl-tab><sl-tab-panel name="${tab}"></sl-tab-panel>`).join("")}
  </sl-tab-group>
  <form class="fields" novalidate>
    <sl-input name="customer" label="Customer" required></sl-input>
    <sl-input name="password" label="Portal password" type="password" password-toggle></sl-input>
    <sl-select name="country" label="Country" value="Spain">${each("sl-option", shop.countries)}</sl-select>
    <sl-select name="tags" label="Tags" multiple>${each("sl-option", shop.tags)}</sl-select>
    <sl-input name="city" label="City"></sl-input>
    <sl-input name="date" label="Delivery date" type="date"></sl-input>
    <sl-checkbox name="urgent">Urgent</sl-checkbox>
    <div>
      <sl-button id="save">Save</sl-button>
      <sl-dropdown>
        <sl-button slot="trigger" caret>Actions</sl-button><sl-menu>${each("sl-menu-item", shop.actions)}</sl-menu>
      </sl-dropdown>
    </div>
  </form>
  ${table}
  <sl-dialog label="Delete order?">
    This cannot be undone.
    <sl-button slot="footer" id="cancel">Cancel</sl-button><sl-button slot="footer" id="confirm">Confirm</sl-button>
  </sl-dialog>`;

const on = (selector: string, type: string, react: (event: CustomEvent) => void) =>
  document.querySelector(selector)?.addEventListener(type, (event) => react(event as CustomEvent));

on("form", "sl-input", ({ target }) => {
  const field = target as SlInput & { checked?: boolean };
  update({ [field.name]: field.checked ?? field.value });
});
on("sl-tab-group", "sl-tab-show", ({ detail }) => update({ tab: detail.name }));
on("sl-menu", "sl-select", ({ detail }) => update({ action: detail.item.value }));
on("sl-dialog", "sl-request-close", () => update({ asking: "" }));
on("#cancel", "click", () => update({ asking: "" }));
on("#confirm", "click", shop.confirmDelete);
on("#save", "click", () => {
  update({ saves: order.saves + 1 });
  const customer = document.querySelector("sl-input") as SlInput;
  customer.setCustomValidity(order.customer ? "" : "Enter a customer");
  if (!order.customer) return;
  const toast: SlAlert = Object.assign(document.createElement("sl-alert"), { duration: 1500 });
  toast.textContent = "Order saved";
  document.body.append(toast);
  void toast.toast();
});

shop.subscribe(() => {
  (document.querySelector("sl-dialog") as SlDialog).open = !!order.asking;
});
fillTable("sl-button");
