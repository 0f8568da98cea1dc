// get_page_outline: how it is written.

import type { Rows } from "./rows";
import { nounFor, statesOf } from "./state";
import { brackets, clip, count, groupBy, plural, quote, tokens } from "./strings";
import type { Item, Survey } from "./survey";
import { type Box, within } from "./tree";

export interface Selection {
  banners: string[];
  /** The dialog that puts the rest of the page out of reach. */
  modal: Box | undefined;
  /** Every list that is collapsed, and those of them that are shown. */
  long: Rows[];
  lists: Rows[];
  /** What could be named, in document order, and what is. */
  candidates: Item[];
  chosen: Item[];
}

const SAMPLE_ROWS = 2;
const MAX_BANNERS = 3;
const OTHER_ZONES_TOKENS = 80;

export function writeOutline(survey: Survey, selection: Selection): { text: string; named: Item[] } {
  const writer = new Writer(survey, selection);
  const lines = [
    `Page: ${clip(survey.guard.clean(document.title), 100) || "untitled"}`,
    ...selection.banners.slice(0, MAX_BANNERS).map((banner) => `Message: ${quote(clip(banner, 120))}`),
    ...writer.zones(),
    writer.otherZones(),
    writer.leftOut(),
    ...blindSpots(survey),
  ];
  return { text: lines.filter(Boolean).join("\n"), named: [...writer.named] };
}

/** Says what the browser does not let a script see. */
export function blindSpots({ tree }: Survey): string[] {
  const spots = [
    tree.foreignFrames && `${count(tree.foreignFrames, "frame")} from another site`,
    tree.closedRoots && count(tree.closedRoots, "closed component"),
  ].filter(Boolean);
  return spots.length ? [`Cannot read: ${spots.join(", ")}.`] : [];
}

class Writer {
  readonly named = new Set<Item>();
  private readonly chosen: Set<Item>;

  constructor(
    private readonly survey: Survey,
    private readonly selection: Selection,
  ) {
    this.chosen = new Set(selection.chosen);
  }

  /** The dialog, then what is in no Zone, then each Zone in document order. */
  zones(): string[] {
    const { survey, selection } = this;
    const items = selection.candidates.filter((item) => this.chosen.has(item));
    const inSample = (item: Item) => selection.lists.some((list) => item.row && item.row === list.rows[0]);
    const loose = items.filter((item) => !inSample(item));
    const itemsByZone = groupBy(loose, (item) => survey.zoneOf(item.box));
    const listsByZone = groupBy(selection.lists, (list) => survey.zoneOf(list.box));
    const inOrder = [...survey.zones].sort((a, b) => a.box.order - b.box.order);
    return [...new Set([survey.dialog, undefined, ...inOrder])].flatMap((zone) => {
      const members = itemsByZone.get(zone) ?? [];
      const lists = listsByZone.get(zone) ?? [];
      if (!members.length && !lists.length && !(zone && zone === survey.dialog)) return [];
      const table = members.length ? undefined : lists.find((list) => list.box === zone?.box);
      if (zone && table) return this.list(table, items, ` ${this.name(zone)}`);
      return [...this.sections(zone, members), ...lists.flatMap((list) => this.list(list, items))];
    });
  }

  otherZones(): string {
    const { modal } = this.selection;
    const others = this.survey.zones.filter((zone) => !this.named.has(zone) && (!modal || within(zone.box, modal)));
    const names: string[] = [];
    for (const zone of others.slice(0, 50))
      if (tokens(names.join() + zone.label) < OTHER_ZONES_TOKENS) names.push(this.name(zone));
    const more = others.length - names.length;
    return names.length ? `Other zones: ${names.join(", ")}${more ? ` and ${more} more` : ""}` : "";
  }

  leftOut(): string {
    const { modal, long, lists, candidates } = this.selection;
    const rest = candidates.filter((item) => !this.chosen.has(item));
    const parts = [...groupBy(rest, nounFor)].map(([noun, group]) => count(group.length, noun));
    let rows = 0;
    for (const list of long) rows += list.rows.slice(lists.includes(list) ? SAMPLE_ROWS : 0).length;
    if (rows) parts.push(count(rows, "row"));
    if (modal) parts.push("the page behind the dialog");
    return parts.length ? `Left out: ${parts.join(", ")}.` : "";
  }

  private sections(zone: Item | undefined, members: Item[]): string[] {
    const { survey } = this;
    // The heading that gave a dialog its name says nothing new.
    const headings = members.filter((item) => item.kind === "heading" && item.name !== zone?.name);
    const controls = members.filter((item) => item.kind === "control");
    const under = groupBy(controls, (item) => headings.find((heading) => heading === item.section));
    const line = (head: string, group: Item[] = []) => [head, this.byNoun(group)].filter(Boolean).join(": ");
    const title = zone ? `${zone === survey.dialog ? "Open dialog" : "Zone"} ${this.name(zone)}` : "";
    return [
      line(title, under.get(undefined)),
      ...headings.map((heading) => line(`Heading ${this.name(heading)}`, under.get(heading))),
    ];
  }

  private list({ box, table, header, rows }: Rows, items: Item[], name = ""): string[] {
    const cells = (parts: string[]) => {
      const texts = parts.map((part) => clip(part, 40));
      return clip(texts.join(" | ").replace(/^[\s|]+|[\s|]+$/g, ""), 140);
    };
    // A virtual list states how many rows it has, rendered or not.
    const stated = Number(box.el.getAttribute("aria-rowcount")) - Number(!!header) || 0;
    const columns = header ? `: ${cells(this.survey.rowParts(header))}` : "";
    const controls = items.filter((item) => item.row && item.row === rows[0]);
    return [
      `${table ? "Table" : "List"}${name} of ${count(Math.max(stated, rows.length), "row")}${columns}`,
      ...rows.slice(0, SAMPLE_ROWS).map((row, i) => `Row ${i + 1}: ${cells(this.survey.rowParts(row))}`),
      controls.length ? `Row 1 has ${this.byNoun(controls)}` : "",
    ];
  }

  private byNoun(controls: Item[]): string {
    const groups = [...groupBy(controls, nounFor)];
    return groups
      .map(([noun, all]) => `${plural(noun, all.length)} ${all.map((item) => this.name(item)).join(", ")}`)
      .join("; ");
  }

  private name(item: Item): string {
    this.named.add(item);
    return quote(item.label) + brackets(statesOf(item));
  }
}
