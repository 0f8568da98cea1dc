import "select2/dist/css/select2.css";
import $ from "jquery";
import select2 from "select2";
import * as shop from "./order.ts";
import { fillTable, table } from "./table.ts";

const { update } = shop;
update({});
select2(window, $);

const options = (names) => names.map((name) => `<option>${name}</option>`).join("");

// Around the three select2 widgets is what such pages have: hand-made tabs, menu and toast, with no roles.
shop.root().innerHTML = `
  <ul class="tabs">${shop.tabs.map((tab) => `<li><a href="#">${tab}</a>`).join("")}</ul>
  <form class="fields" novalidate>
    <p><label for="customer">Customer</label> <input id="customer" required> <span class="error"></span></p>
    <p><label for="password">Portal password</label> <input id="password" type="password"></p>
    <p><label for="country">Country</label> <select id="country">${options(shop.countries)}</select></p>
    <p><label for="tags">Tags</label> <select id="tags" multiple>${options(shop.tags)}</select></p>
    <p><label for="city">City</label> <select id="city">${options(["", ...shop.cities])}</select></p>
    <p><label for="date">Delivery date</label> <input id="date" type="date"></p>
    <p><label><input id="urgent" type="checkbox"> Urgent</label></p>
    <div>
      <button>Save</button> <button type="button" id="actions">Actions</button>
      <div id="menu" hidden>${shop.actions.map((action) => `<div style="cursor: pointer">${action}</div>`).join("")}</div>
    </div>
  </form>
  ${table}
  <dialog>
    <h2>Delete order?</h2><p>This cannot be undone.</p>
    <button id="cancel">Cancel</button> <button id="confirm">Confirm</button>
  </dialog>`;

$("#country").val(order.country).select2({ width: "16em", minimumResultsForSearch: Infinity });
$("#tags").select2({ width: "16em" });
$("#city").select2({ width: "16em", placeholder: "Choose a city" });

$("input[id], select").on("input change", ({ target }) =>
  update({ [target.id]: target.type === "checkbox" ? target.checked : $(target).val() }),
);
$(".tabs a").on("click", (event) => {
  event.preventDefault();
  update({ tab: event.target.textContent });
});
$("#actions").on("click", () => $("#menu").toggle());
$("#menu").on("click", ({ target }) => {
  update({ action: target.textContent });
  $("#menu").hide();
});
$("#cancel").on("click", () => update({ asking: "" }));
$("dialog").on("cancel", () => update({ asking: "" }));
$("#confirm").on("click", shop.confirmDelete);
$("form").on("submit", (event) => {
  event.preventDefault();
  update({ saves: order.saves + 1 });
  $(".error").text(order.customer ? "" : "Enter a customer");
  if (!order.customer) return;
  const toast = $('<div class="toast">Order saved</div>').css({ position: "fixed", bottom: 16 }).appendTo("body");
  setTimeout(() => toast.remove(), 1500);
});

shop.subscribe(() => {
  $(".tabs li").each((_, tab) => void $(tab).toggleClass("active", tab.textContent === order.tab));
  const [dialog] = $("dialog");
  if (!order.asking) dialog.close();
  else if (!dialog.open) dialog.showModal();
});
fillTable("button");
