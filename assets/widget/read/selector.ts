// find_elements with a selector, which the model derives from a UI-patterns Knowledge entry.

import type { Reading } from "../protocol.gen";
import { isSelector, lineage, queryAll } from "./dom";
import { rank, report } from "./find";
import { Refusal } from "./secrets";
import type { Survey } from "./survey";

/** A query beside the selector orders its matches, and says what is close if there are none. */
export function findBySelector(survey: Survey, selector: string, query: string): Reading {
  if (!isSelector(selector)) throw new Refusal("That selector is not valid CSS. Correct it, or use query.");
  // It could spell out a password, one match at a time.
  if (/\[[^\]=]*((?<![\w-])value|\\)/i.test(selector)) {
    throw new Refusal("A selector may not test a field's value. Use read_form_state.");
  }
  const items = [
    ...new Set(
      survey
        .select(selector)
        .slice(0, 200)
        .map((box) => survey.adopt(box)),
    ),
  ];
  const named = query ? rank(survey, query, items.length ? items : undefined) : [];
  if (items.length) {
    const ordered = new Set([...named.map(({ item }) => item), ...items]);
    return report(
      survey,
      [...ordered].map((item) => ({ item, score: 1 })),
      "",
    );
  }
  const { guard } = survey;
  const unseen = queryAll(selector, guard.roots).some(
    (el) => !lineage(el).some((at) => guard.excludes(at)) && !el.checkVisibility({ visibilityProperty: true }),
  );
  const why = unseen ? " What it matches is hidden: a menu, tab or section may have to be opened first." : "";
  return report(survey, named, `Nothing visible matches that selector.${why}`, true);
}
