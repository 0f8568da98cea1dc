// Whether acting on an element may change data. What is not known to be harmless may.

import { attr, lineage } from "../read/dom";
import { isField, roleOf } from "../read/roles";
import { fold, spaced } from "../read/strings";
import type { Survey } from "../read/survey";
import { closest, outermost } from "../read/tree";
import { type Field, ownerOfOption } from "./field";
import type { Commit } from "./step";

const words = (list: string): string => `(${list.trim().split(/\s+/).join("|").replaceAll("_", " ?")})`;

const ACTIONS = words(`
  delete remove destroy purge erase trash discard revoke reset restore archive unarchive approve reject decline accept
  confirm cancel close reopen publish unpublish enable disable activate deactivate toggle lock unlock block unblock ban
  subscribe unsubscribe follow unfollow star unstar watch unwatch vote upvote like pay buy send resend submit save merge
  mark duplicate assign unassign leave join execute run retry restart stop sync clear empty log_out log_off sign_out
  add_to_cart loschen entfernen verwerfen widerrufen zurucksetzen wiederherstellen archivieren genehmigen freigeben
  ablehnen annehmen bestatigen stornieren kundigen schliessen veroffentlichen aktivieren deaktivieren sperren entsperren
  abonnieren abbestellen bezahlen kaufen bestellen senden absenden speichern markieren abmelden ausloggen leeren
  eliminar borrar quitar descartar revocar restablecer restaurar archivar aprobar rechazar aceptar confirmar cancelar
  anular cerrar publicar activar desactivar bloquear suscribirse pagar comprar enviar guardar marcar salir vaciar`);
/** English and Spanish put the verb first, and German last. */
const ACTION_NAME = new RegExp(`^${ACTIONS}\\b|\\b(?=\\w+(en|ern)$)${ACTIONS}$`);
const ACTION_PART = new RegExp(`^(do )?${ACTIONS}\\b`);
const SAVING = new RegExp(
  `\\b${words(`save submit create add send apply update confirm continue next finish ok search speichern senden absenden
  erstellen anlegen hinzufugen ubernehmen weiter suchen guardar enviar crear anadir aplicar siguiente continuar buscar`)}\\b`,
);
const SEARCHING = /\b(search|filter|query|q|suche\w*|filtern|buscar|busqueda|filtr\w+)\b/;
const HARMLESS = new RegExp(
  `^${words(`search suchen buscar filters? filtern filtrar more mehr mas menu show_more show_less load_more mehr_anzeigen
  mostrar_mas expand collapse aufklappen zuklappen preview vorschau vista_previa help hilfe ayuda next_page previous_page
  nachste_seite vorherige_seite pagina_siguiente pagina_anterior`)}$`,
);

export const namesAction = (name: string): boolean => ACTION_NAME.test(fold(name)) || SAVING.test(fold(name));

/** Attributes by which frameworks send a request without a form. */
const SENDS =
  /^(data-)?((turbo-)?(method|confirm)|remote|(hx|up)-(post|put|patch|delete|method)|ajax.*|auto-?(save|submit).*|.*(update|save|post)-url)$/;
const REVEALS =
  "summary,[aria-expanded],[aria-haspopup]:not([aria-haspopup=false]),[popovertarget],[command=show-modal],[command$=popover],[data-tab],[class*=dropdown-trigger]";
const TOGGLES = /^(modal|dropdown|collapse|tab|pill|offcanvas)$/;

const sends = (el: Element): boolean =>
  el
    .getAttributeNames()
    .some(
      (name) =>
        SENDS.test(name) && !/^(get|false)$/i.test(attr(el, name)) && !(name.endsWith("url") && !attr(el, name)),
    );

/** The element, and the components whose inside it is. */
const withHosts = (el: Element): Element[] => {
  const host = (el.getRootNode() as ShadowRoot).host;
  return host ? [el, ...withHosts(host)] : [el];
};

export const formOf = (el: Element): Element | undefined =>
  (el as HTMLInputElement).form ?? lineage(el).find((at) => at.matches("form,[role=form]"));

const isSubmit = (el: Element): boolean =>
  withHosts(el).some((at) => /^(submit|image)$/.test((at as HTMLButtonElement).type)) && !!formOf(el);

const isSearchField = (el: Element, label = ""): boolean =>
  (roleOf(el) !== "combobox" && el.matches("[type=search],[role=searchbox]")) ||
  (/^(text|search)box$/.test(roleOf(el)) &&
    SEARCHING.test(
      fold(spaced(`${label.split(" ")[0]} ${attr(el, "name")} ${attr(el, "placeholder").split(" ")[0]}`)),
    ));

/** A form with no method is not enough: scripts submit those in any way they like. */
function isSearchForm(form: Element | undefined): boolean {
  if (!form || !/^(get)?$/i.test(attr(form, "method")) || sends(form)) return false;
  const typed = [
    ...form.querySelectorAll("textarea,input:not([type]),[type=text],[type=search],[type=email],[type=number]"),
  ];
  return !!form.closest("search,[role=search]") || (typed.length > 0 && typed.every((el) => isSearchField(el)));
}

function maySave(survey: Survey, el: Element, label: string): boolean {
  const form = formOf(el);
  const near = lineage(el).slice(0, 4);
  const inline = near.map((at) =>
    ["onchange", "oninput", "onblur", "onclick", "data-action"].map((name) => attr(at, name)),
  );
  if (
    [...near, ...(form && !form.matches("form[action],form[method]") ? [form] : [])].some(
      (at) => at !== form && sends(at),
    )
  )
    return true;
  if (
    form &&
    (/change|input/.test(attr(form, "hx-trigger")) ||
      form.getAttributeNames().some((name) => /auto-?(save|submit)/.test(name)))
  )
    return true;
  if (isSearchForm(form)) return false;
  if (/submit|save|fetch|ajax|post|update/i.test(inline.join() + (form ? attr(form, "onchange") : ""))) return true;
  if (el.matches("[data-url],[data-href]")) return true;
  if (form?.querySelector("[type=submit],[type=image],button:not([type])")) return false;
  if (isSearchField(el, label)) return false;
  if (!form && roleOf(el) === "switch") return true;
  // With no form, a button that saves the surrounding fields shows that they wait for it.
  const box = survey.tree.byElement.get(el);
  const scope = closest(
    box,
    (at) => at.el === form || /^(dialog|alertdialog|main|region|row)$/.test(at.role) || at.el.localName === "body",
  );
  return !(scope ? outermost(scope, (at) => at.role === "button") : []).some(
    (button) =>
      formOf(button.el) === form && SAVING.test(fold(survey.itemAt(button)?.name ?? rawName(survey, button.el))),
  );
}

const rawName = (survey: Survey, el: Element): string => survey.guard.names.control(el, "button");

/** The address that a link loads, if it is one that loads something. */
export function addressOf(el: Element): URL | undefined {
  const href = el.matches("a,area") ? attr(el, "href") : "";
  if (/^(#!?|javascript:.*)?$/is.test(href)) return undefined;
  try {
    return new URL(href, el.baseURI);
  } catch {
    return undefined;
  }
}

function looksLikeAction(el: Element, address: URL, name: string): boolean {
  const route = `${address.pathname}/${address.hash.startsWith("#/") ? address.hash.slice(1) : ""}`;
  const parts = route.split("/").filter((part) => part && !/^[\d-]+$/.test(part));
  for (const [key, value] of address.searchParams) {
    if (/csrf|xsrf|nonce|sesskey|token/i.test(key)) return true;
    parts.push(/^(action|do|op|cmd|task|act|method|_method)$/i.test(key) ? value : key);
  }
  // A long part is the slug of a title, and a long name is the title.
  const isAction = (part: string) => part.split(" ").length < 4 && ACTION_PART.test(part);
  return (
    el.matches("[onclick],[data-url]") ||
    parts.slice(-2 - address.searchParams.size).some((part) => isAction(fold(spaced(part)))) ||
    (name.split(" ").length < 5 && ACTION_NAME.test(name))
  );
}

export function commitOf(survey: Survey, field: Field): Commit | null {
  const { el, kind, label } = field;
  const role = roleOf(el);
  const name = fold(survey.itemAt(survey.tree.byElement.get(el))?.name ?? label);
  if (kind !== "none") {
    // Choosing from a menu runs a command.
    if (
      kind === "dropdown" &&
      !isField(role) &&
      el.matches("button,[role=menu],[aria-haspopup=true],[aria-haspopup=menu]")
    )
      return "button";
    return maySave(survey, el, label) ? "autosave" : null;
  }
  const owner = isField(role) ? undefined : ownerOfOption(el);
  if (owner) return maySave(survey, owner, "") ? "autosave" : null;
  if (isField(role)) return null;

  const link =
    lineage(el).find((at) => at.matches("a[href],area[href]")) ?? el.querySelector(":scope>a[href]:only-child");
  const own = [...withHosts(el), ...(link ? [link] : [])];
  if (own.some(sends)) return link ? "action_link" : "button";
  const address = link && addressOf(link);
  const reveals = own.some(
    (at) => at.matches(REVEALS) || TOGGLES.test(attr(at, "data-toggle") || attr(at, "data-bs-toggle")),
  );
  if (isSubmit(el) && !((reveals || role === "tab") && !el.matches("[type],[name],[formaction]"))) {
    return isSearchForm(formOf(el)) && !el.matches("[formmethod],[formaction]") && !ACTION_NAME.test(name)
      ? null
      : "submit";
  }
  if (link && address) return looksLikeAction(link, address, name) ? "action_link" : null;
  if (role === "tab" || (reveals && !ACTION_NAME.test(name)) || HARMLESS.test(name)) return null;
  return link ? "action_link" : "button";
}
