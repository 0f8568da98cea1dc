// The values that an approval covers.

import { lineage } from "../read/dom";
import { isField, isTickable } from "../read/roles";
import { isChecked } from "../read/state";
import { clip } from "../read/strings";
import type { Survey } from "../read/survey";
import { closest, outermost } from "../read/tree";
import { formOf } from "./commit";
import { fieldFor, heldBy, isTypable, panesOf } from "./field";
import type { FormValue } from "./step";

const MAX_FIELDS = 60;
const MAX_VALUE = 2000;

/** The fields that a form submits from a tab or a section that is not in view. */
function foldedFields(survey: Survey, scope: Element): Element[] {
  const { guard, tree } = survey;
  return tree.folded
    .filter(({ el }) => el.matches("[role=tabpanel],details>*,fieldset,section") && lineage(el).includes(scope))
    .flatMap(({ el }) => [...el.querySelectorAll("input,select,textarea")])
    .filter(
      (el) =>
        !el.matches(":disabled,[type=hidden],[aria-hidden=true]") &&
        (isTypable(el) || !el.matches("[type=button],[type=submit],[type=reset]")),
    )
    .filter((el) => !lineage(el).some((at) => guard.excludes(at)));
}

export function valuesAround(survey: Survey, el: Element): FormValue[] {
  const { guard } = survey;
  const box = survey.tree.byElement.get(el);
  const form = formOf(el);
  const holdsFields = closest(
    box?.parent,
    (at) => at.role.endsWith("dialog") || at.role === "row" || outermost(at, (b) => isField(b.role)).length,
  );
  const scope = form ?? (box && isField(box.role) ? el : holdsFields?.el);
  if (!scope) return [];
  const belongs = (field: Element) =>
    form ? formOf(field) === form : lineage(field).includes(scope) && !formOf(field);
  const shown = survey.items.filter(
    (item) => isField(item.role) && belongs(item.box.el) && !item.box.el.matches(":disabled"),
  );
  const fields = [
    ...shown.map((item) => ({
      el: item.box.el,
      label: item.row ? item.label : item.name,
      role: item.role,
      inRow: !!item.row,
    })),
    ...foldedFields(survey, scope).map((each) => {
      const role = each.matches("[type=radio],[type=checkbox]") ? (each as HTMLInputElement).type : "textbox";
      return { el: each, label: survey.tidy(guard.names.control(each, role)), role, inRow: false };
    }),
  ].sort((a, b) =>
    a.el.getRootNode() === b.el.getRootNode() && a.el.compareDocumentPosition(b.el) & Node.DOCUMENT_POSITION_PRECEDING
      ? 1
      : -1,
  );

  const values = fields.flatMap(({ el: each, label, role, inRow }): FormValue[] => {
    if (isTickable(role))
      return isChecked(each) || (role !== "radio" && !inRow) ? [{ label, value: "", checked: isChecked(each) }] : [];
    if (panesOf(each)?.[0] === each) return [];
    const field = fieldFor(survey, { verb: "set_value", target: { label } }, each, label);
    const text = heldBy(survey, field).join(", ");
    // A box that filters a list is not submitted.
    if (
      !text &&
      form?.matches("[method]") &&
      each.matches("input:not([name],[role],[required])") &&
      !guard.isCredential(each)
    )
      return [];
    if (guard.isCredential(each)) return [{ label, value: "", secret: text ? "filled" : "empty" }];
    return [{ label, value: clip(guard.clean(text), MAX_VALUE) }];
  });
  // In a very long form, what is empty gives way.
  return (
    values.length > MAX_FIELDS ? values.filter(({ value, checked, secret }) => value || checked || secret) : values
  ).slice(0, 5 * MAX_FIELDS);
}
