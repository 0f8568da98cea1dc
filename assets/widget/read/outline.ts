// get_page_outline. It is in every prompt, so it is short, and the same for as long as the page is.

import type { Reading } from "../protocol.gen";
import { currentBanners } from "./banners";
import { toElement } from "./handles";
import { isField } from "./roles";
import { cellsOf, partsOf, type Rows } from "./rows";
import { nounFor, statesOf } from "./state";
import { brackets, clip, count, groupBy, plural, quote, some, tokens } from "./strings";
import type { Item, Survey } from "./survey";
import { type Box, closest, rawText, within } from "./tree";

/** What is out of view is added only up to this many tokens. */
const USUAL_TOKENS = 330;
/** What is in view is added up to this many. */
const VIEW_TOKENS = 560;
const MAX_TOKENS = 780;
const MAX_LISTS = 3;

export function getPageOutline(survey: Survey): Reading {
  const lists = survey.lists
    .filter((list) => list.table || list.rows.length)
    .sort((a, b) => Number(b.box.inView) - Number(a.box.inView))
    .slice(0, MAX_LISTS);
  // A list is stood for by the controls of its first row.
  const samples = new Set(lists.map((list) => list.rows[0]));
  const candidates = survey.items.filter(
    (item) =>
      !item.same &&
      !item.name.startsWith("unnamed ") &&
      (!item.row || (samples.has(item.row) && item.kind === "control")),
  );
  const ranked = candidates.map((item) => ({ item, tier: tierOf(survey, item) })).sort((a, b) => a.tier - b.tier);

  const chosen: Item[] = [];
  let spent = tokens(render(survey, lists, [], candidates).text);
  for (const { item, tier } of ranked) {
    const cost = tokens(item.label) + 3;
    if (spent + cost > (tier < 4 ? VIEW_TOKENS : USUAL_TOKENS)) continue;
    chosen.push(item);
    spent += cost;
  }
  for (;;) {
    const { text, named } = render(survey, lists, chosen, candidates);
    if (tokens(text) <= MAX_TOKENS || !(chosen.length || lists.length)) {
      return { text, elements: named.map((item) => toElement(survey, item)) };
    }
    if (!chosen.splice(-5).length) lists.pop();
  }
}

/** Lower comes first; below 4 is in front of the user. */
function tierOf(survey: Survey, item: Item): number {
  const { dialog } = survey;
  if (dialog && within(item.box, dialog.box)) return 0;
  if (closest(item.box, (box) => box.role === "contentinfo")) return 7;
  const behind = dialog?.box.el.matches(":modal,[aria-modal=true]");
  const leads = item.kind === "heading" || item.role === "tab" || statesOf(item).includes("current");
  const weight = leads ? 1 : item.role === "link" ? 3 : 2;
  if (item.box.inView && !behind) return weight;
  return 3 + (weight === 2 && isField(item.role) ? 2.5 : weight);
}

function render(survey: Survey, lists: Rows[], chosen: Item[], candidates: Item[]): { text: string; named: Item[] } {
  const { dialog, guard } = survey;
  const picked = new Set(chosen);
  const items = candidates.filter((item) => picked.has(item));
  const named = new Set<Item>();
  const name = (item: Item) => {
    named.add(item);
    return quote(item.label) + brackets(statesOf(item));
  };
  const byNoun = (controls: Item[]) =>
    [...groupBy(controls, nounFor)]
      .map(([noun, group]) => `${plural(noun, group.length)} ${group.map(name).join(", ")}`)
      .join("; ");

  const lines = [`Page: ${clip(guard.clean(document.title), 100) || "untitled"}`];
  for (const banner of currentBanners(survey).slice(0, 3)) lines.push(`Message: ${quote(clip(banner, 120))}`);

  const listLines = (list: Rows): string[] => {
    const cells = (parts: string[]) =>
      clip(
        parts
          .map((part) => clip(guard.clean(part), 40))
          .filter(Boolean)
          .join(" | "),
        140,
      );
    const total = Number(list.box.el.getAttribute("aria-rowcount")) - Number(!!list.header);
    const columns = list.header ? cells(cellsOf(list.header).map((cell) => rawText(cell))) : "";
    const controls = items.filter((item) => item.row && item.row === list.rows[0]);
    return [
      `${list.table ? "Table" : "List"} of ${count(Math.max(total || 0, list.rows.length), "row")}${columns && `: ${columns}`}`,
      ...list.rows.slice(0, 2).map((row, i) => `Row ${i + 1}: ${cells(partsOf(row))}`),
      ...(controls.length ? [`Row 1 has ${byNoun(controls)}`] : []),
    ];
  };

  const loose = groupBy(
    items.filter((item) => !item.row),
    (item) => survey.zoneOf(item.box),
  );
  const listed = groupBy(lists, (list) => survey.zoneOf(list.box));
  const order = new Map<Box | undefined, number>(survey.tree.boxes.map((box, i) => [box, i]));
  const place = (zone: Item | undefined) => (zone && zone === dialog ? -2 : (order.get(zone?.box) ?? -1));
  const zones = [...new Set([...loose.keys(), ...listed.keys(), ...(dialog ? [dialog] : [])])].sort(
    (a, b) => place(a) - place(b),
  );
  for (const zone of zones) {
    const sections = groupBy(loose.get(zone) ?? [], (item) =>
      item.kind === "heading"
        ? item
        : item.section && picked.has(item.section) && survey.zoneOf(item.section.box) === zone
          ? item.section
          : undefined,
    );
    const title = !zone ? "" : `${zone === dialog ? "Open dialog" : "Zone"} ${name(zone)}`;
    const line = (head: string, controls: Item[]) => [head, byNoun(controls)].filter(Boolean).join(": ");
    // The heading that gave a dialog its name says nothing new.
    const own = [...sections].filter(([heading]) => !heading || heading.name === zone?.name);
    lines.push(
      line(
        title,
        own.flatMap(([, group]) => group.filter((item) => item.kind === "control")),
      ),
    );
    for (const [heading, group] of sections) {
      if (heading && heading.name !== zone?.name)
        lines.push(
          line(
            `Heading ${name(heading)}`,
            group.filter((item) => item !== heading),
          ),
        );
    }
    lines.push(...(listed.get(zone) ?? []).flatMap(listLines));
  }

  const others = survey.zones.filter((zone) => !named.has(zone));
  if (others.length)
    lines.push(
      `Other zones: ${some(
        others.map((zone, i) => (i < 8 ? name(zone) : "")),
        8,
      )}`,
    );
  const omitted = [
    ...groupBy(
      candidates.filter((item) => !picked.has(item)),
      nounFor,
    ),
  ].map(([noun, group]) => count(group.length, noun));
  const rows = survey.lists.reduce(
    (sum, list) => sum + Math.max(list.rows.length - (lists.includes(list) ? 2 : 0), 0),
    0,
  );
  if (rows) omitted.push(count(rows, "row"));
  if (omitted.length) lines.push(`Left out: ${omitted.join(", ")}.`);
  return { text: [...lines, ...blindSpots(survey)].filter(Boolean).join("\n"), named: [...named] };
}

/** Says what the browser does not let a script see. */
export function blindSpots({ tree }: Survey): string[] {
  const spots = [
    tree.foreignFrames && `${count(tree.foreignFrames, "frame")} from another site`,
    tree.closedRoots && count(tree.closedRoots, "closed component"),
  ].filter(Boolean);
  return spots.length ? [`Cannot read: ${spots.join(", ")}.`] : [];
}
