// find_elements.

import type { Reading } from "../protocol.gen";
import { attr, isSelector } from "./dom";
import { foldedControls } from "./folded";
import { toElement } from "./handles";
import { nounOf } from "./roles";
import { Query } from "./score";
import { Refusal, refuseValueSelector } from "./secrets";
import { mention, nounFor, whereIs } from "./state";
import { quote } from "./strings";
import type { Item, Survey } from "./survey";
import { rawText, within } from "./tree";

export interface Found {
  item: Item;
  score: number;
  partial?: boolean;
  fits?: boolean;
  /** What was asked for, when the item only reveals it. */
  reveals?: string;
}

const MAX_FOUND = 5;
/** Below this an element is only close. */
export const MATCH = 0.5;

export function findElements(survey: Survey, query: string, selector: string): Reading {
  if (!query && !selector) throw new Refusal("find_elements needs a query: the element's label, or words for it.");
  const found = selector ? bySelector(survey, selector) : rank(survey, query);
  return report(
    survey,
    found,
    selector ? "Nothing visible matches that selector." : "Nothing on the page has that name.",
  );
}

/** Lists the best of what was found. With no real match it is a miss that says what is close. */
export function report(
  survey: Survey,
  found: Found[],
  missText: string,
  miss = (found[0]?.score ?? 0) < MATCH,
): Reading {
  const shown = found.slice(0, MAX_FOUND).map(({ item, score, reveals }) => {
    const where = whereIs(survey, item) + (reveals ? `; open it for ${quote(reveals)}` : "");
    return { line: `${mention(item)}: ${where}`, element: { ...toElement(survey, item), where, score } };
  });
  const lines = shown.map(({ line }) => line);
  if (miss) lines.unshift(missText + (shown.length ? " Closest:" : ""));
  else if (found.length > MAX_FOUND) lines.push(`${found.length - MAX_FOUND} more match.`);
  return { text: lines.join("\n"), elements: shown.map(({ element }) => element), ...(miss && { miss }) };
}

function bySelector(survey: Survey, selector: string): Found[] {
  if (!isSelector(selector)) throw new Refusal("That selector is not valid CSS. Correct it, or use query.");
  refuseValueSelector(selector);
  const boxes = survey.select(selector).slice(0, 200);
  return [...new Set(boxes.map((box) => survey.adopt(box)))].map((item) => ({ item, score: 1 }));
}

/** Best first, and without those far behind the best. */
export function rank(survey: Survey, text: string, among?: Item[]): Found[] {
  const query = new Query(text);
  const found: Found[] = (among ?? [...survey.items, ...survey.zones]).map((item) => {
    const context = () => contextOf(survey, item);
    const match = query.match({ name: item.name, label: item.label, noun: nounFor(item), context });
    const alias = aliasOf(survey, item);
    const other = alias ? query.match({ name: alias, label: "", noun: nounFor(item), context }) : match;
    return other.score - 0.05 > match.score ? { item, ...other, score: other.score - 0.05 } : { item, ...match };
  });
  for (const { name, role, opener } of among ? [] : foldedControls(survey)) {
    const match = query.match({ name, label: name, noun: nounOf(role), context: () => opener.name });
    // Behind any visible control that is named as well, and of no use as a guess.
    if (match.score >= 0.8) found.push({ item: opener, ...match, score: 0.8 + (match.score - 0.8) / 2, reveals: name });
  }

  const sharing = new Set(found.filter((f) => f.partial).map((f) => f.reveals ?? f.item.name));
  for (const f of found) if (f.partial && sharing.size > 3) f.score -= 0.2;
  // Asked for a checkbox, a checkbox that matches beats a link that matches better. Users call links buttons.
  const fitting = found.reduce((most, f) => (f.fits && !f.reveals ? Math.max(most, f.score) : most), 0);
  for (const f of found) {
    const rival = fitting >= 0.8 && !f.fits && f.score < 1 && !(f.item.role === "link" && query.asksFor("button"));
    f.score = Math.round((rival ? Math.min(f.score, fitting - 0.01) : f.score) * 100) / 100;
  }

  const { dialog } = survey;
  const standing = ({ item, score }: Found) =>
    score +
    (dialog && within(item.box, dialog.box) ? 0.004 : 0) +
    (item.kind === "heading" ? 0 : 0.002) +
    (item.box.inView ? 0.001 : 0);
  const sorted = found.filter((f) => f.score > 0).sort((a, b) => standing(b) - standing(a));
  const best = sorted[0]?.score ?? 0;
  const floor = best < MATCH ? 0 : Math.max(MATCH, best - 0.17);
  const seen = new Set<string>();
  return sorted.filter((f) => f.score >= floor && !seen.has(f.item.label) && seen.add(f.item.label));
}

/** What else a user may call it: a named sidebar "sidebar", and a control by what it shows. */
function aliasOf(survey: Survey, { kind, alias, box }: Item): string | undefined {
  if (kind === "zone") return alias;
  if (survey.guard.isCredential(box.el)) return undefined;
  const renamed = box.el.matches("[aria-label],[aria-labelledby]");
  return survey.tidy(attr(box.el, "placeholder") || (renamed ? rawText(box) : ""));
}

function contextOf(survey: Survey, item: Item): string {
  // The row's other buttons are no context: "delete Müller" does not mean the link "Müller".
  const row = item.row ? rawText(item.row, (box) => box.role === "button").slice(0, 300) : "";
  return `${item.label} ${survey.guard.clean(row)}  ${item.section?.name ?? ""} ${survey.zoneOf(item.box)?.name ?? ""}`;
}
