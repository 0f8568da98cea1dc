// find_elements.

import type { Reading } from "../protocol.gen";
import { attr } from "./dom";
import { foldedControls } from "./folded";
import { toElement } from "./handles";
import { blindSpots } from "./outline-text";
import { nounOf } from "./roles";
import { Query } from "./score";
import { Refusal } from "./secrets";
import { mention, nounFor, whereIs } from "./state";
import { memo, quote } from "./strings";
import type { Item, Survey } from "./survey";
import { type Box, rawText, within } from "./tree";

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

export function findElements(survey: Survey, query: string): Reading {
  if (!query) throw new Refusal("find_elements needs a query: the element's label, or words for it.");
  return report(survey, rank(survey, query), "Nothing on the page has that name.");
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
  if (miss) lines.unshift(...blindSpots(survey), missText + (shown.length ? " Closest:" : ""));
  else if (found.length > MAX_FOUND) lines.push(`${found.length - MAX_FOUND} more match.`);
  return { text: lines.join("\n"), elements: shown.map(({ element }) => element), ...(miss && { miss }) };
}

/** Best first, and without those far behind the best. */
export function rank(survey: Survey, text: string, among?: Item[]): Found[] {
  const query = new Query(text);
  const rows = memo<Box, string>();
  const found: Found[] = (among ?? [...survey.items, ...survey.zones]).map((item) => {
    const context = () => contextOf(survey, item, rows);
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
  const best = found.reduce((most, f) => Math.max(most, f.score), 0);
  const floor = best < MATCH ? 0 : Math.max(MATCH, best - 0.17);
  const seen = new Set<string>();
  return found
    .filter((f) => f.score > 0 && f.score >= floor)
    .map((f) => [standing(f), f] as const)
    .sort((a, b) => b[0] - a[0])
    .flatMap(([, f]) => (!seen.has(f.item.label) && seen.add(f.item.label) ? f : []));
}

/** What else a user may call it: a named sidebar "sidebar", and a control by what it shows. */
function aliasOf(survey: Survey, { kind, alias, box, name }: Item): string | undefined {
  if (kind === "zone") return alias;
  if (!box.el.matches("[placeholder],[aria-label],[aria-labelledby]") || survey.guard.isCredential(box.el))
    return undefined;
  const others = [attr(box.el, "placeholder"), attr(box.el, "aria-label"), rawText(box)];
  return others.map((text) => survey.tidy(text)).find((text) => text && text !== name);
}

function contextOf(survey: Survey, item: Item, rows: (row: Box, make: () => string) => string): string {
  const { row } = item;
  // The row's other buttons are no context: "delete Müller" does not mean the link "Müller".
  const text = row ? rows(row, () => survey.text(row, (box) => box.role === "button").slice(0, 300)) : "";
  return `${item.label} ${text} ${item.section?.name ?? ""} ${survey.zoneOf(item.box)?.name ?? ""}`;
}
