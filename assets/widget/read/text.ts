// get_visible_text.

import type { Reading } from "../protocol.gen";
import { describeValue } from "./fields";
import { MATCH, rank } from "./find";
import { toElement } from "./handles";
import { byLabel } from "./lookup";
import { blindSpots } from "./outline-text";
import { holdsValue, isControl } from "./roles";
import { cellsOf } from "./rows";
import { Refusal } from "./secrets";
import { clip, quote, some, tokens } from "./strings";
import type { Item, Survey } from "./survey";
import { type Box, type Rect, rawText } from "./tree";

const PAGE_TOKENS = 600;

interface Line {
  text: string;
  /** The header of the table that this line is a row of. */
  header?: string | undefined;
}

export function getVisibleText(survey: Survey, name: string, page: number): Reading {
  const region = name ? regionNamed(survey, name) : undefined;
  const pages = paginate(linesOf(survey, region));
  if (!pages.length) throw new Refusal(["There is no visible text.", ...blindSpots(survey)].join("\n"));
  const lines = pages[page - 1];
  if (!lines) throw new Refusal(`There is no page ${page}. Give page from 1 to ${pages.length}.`);
  if (region) lines.unshift(`Text of ${quote(region.label)}:`);
  if (pages.length > 1)
    lines.push(`Page ${page} of ${pages.length}.${page < pages.length ? ` For more, give page ${page + 1}.` : ""}`);
  if (!region && page === 1) lines.push(...blindSpots(survey));
  return { text: lines.join("\n"), elements: region ? [toElement(survey, region)] : [] };
}

function regionNamed(survey: Survey, name: string): Item {
  const regions = survey.all().filter((item) => item.kind !== "control");
  const region = byLabel(survey, name, regions)[0] ?? rank(survey, name, regions).find((f) => f.score >= MATCH)?.item;
  if (region) return region;
  const zones = survey.zones.length
    ? ` The zones are ${some(
        survey.zones.map((zone) => quote(zone.label)),
        12,
      )}.`
    : "";
  throw new Refusal(
    `No zone or heading is called ${quote(clip(name, 80))}.${zones} Leave region out to read the whole page.`,
  );
}

const levelOf = ({ el }: Box): number =>
  Number(el.getAttribute("aria-level") ?? /^h(\d)$/.exec(el.localName)?.[1] ?? 6);

function linesOf(survey: Survey, region: Item | undefined): Line[] {
  const lines: Line[] = [];
  const rowText = (row: Box) => {
    const cells = cellsOf(row);
    return survey
      .rowParts(row)
      .map((part, i) => part || valuesIn(cells[i] ?? row))
      .join(" | ");
  };
  const valuesIn = (box: Box): string => {
    const item = survey.itemAt(box);
    if (item && holdsValue(item.role)) return describeValue(survey, item);
    return box.kids.map((kid) => (typeof kid === "string" ? "" : valuesIn(kid))).join("");
  };
  const tables = new Map(survey.lists.map((list) => [list.box, list]));
  const records = new Set(survey.lists.flatMap((list) => (list.table ? [] : list.rows)));

  // Under a heading, the text runs from it to the next heading of its rank.
  const start = region?.kind === "heading" ? region.box : undefined;
  let on = !start;
  let open = "";
  const push = (raw: string, mark = "", header?: string) => {
    const text = survey.guard.clean(raw);
    if (on && /[^\s|]/.test(text)) lines.push({ text: mark + text, header });
  };
  const flush = () => {
    push(open);
    open = "";
  };
  // Blocks that stand side by side share a line.
  let last: Rect | undefined;
  let broken = false;
  const append = (text: string, { rect }: Box) => {
    if (broken && text.trim()) {
      const beside =
        last && Math.abs(rect.top + rect.bottom - last.top - last.bottom) < 20 && rect.left >= last.right - 1;
      if (!beside) flush();
      broken = false;
    }
    if (text.trim()) last = rect;
    open += text;
  };
  const visit = (box: Box): void => {
    const table = tables.get(box);
    if (box.role === "heading" || box === start) {
      flush();
      if (start && levelOf(box) <= levelOf(start)) on = box === start;
      push(rawText(box), "# ");
    } else if (table?.table) {
      flush();
      const header = table.header && rowText(table.header);
      push(header ?? "");
      for (const row of table.rows) push(rowText(row), "", header);
      const stated = Number(box.el.getAttribute("aria-rowcount")) - Number(!!header);
      if (stated > table.rows.length)
        push(`(${table.rows.length} of ${stated} rows. The page draws the others when it is scrolled.)`);
    } else if (records.has(box)) {
      flush();
      push(rowText(box), "- ");
    } else {
      const gap = box.block || isControl(box.role) ? " " : "";
      broken ||= box.block;
      open += gap;
      for (const kid of box.kids) {
        if (typeof kid === "string") append(kid, box);
        else if (!later.includes(kid)) visit(kid);
      }
      broken ||= box.block;
      open += gap;
    }
  };

  // With no region, an open dialog and the main content come before the frame around them.
  const main = survey.zones.find((zone) => zone.role === "main")?.box;
  const whole = survey.tree.boxes[0];
  const around = start && (start.el.localName === "legend" ? start.parent : (survey.landmarkOf(start)?.box ?? whole));
  const later = [...new Set(region ? [around ?? region.box] : [survey.dialog?.box, main, whole])].filter(
    (box) => !!box,
  );
  for (const box of later) {
    visit(box);
    flush();
  }
  return lines;
}

function paginate(lines: Line[]): string[][] {
  const pages: string[][] = [];
  let spent = Number.POSITIVE_INFINITY;
  for (const { text, header } of lines) {
    for (const piece of text.match(/.{1,500}(?:\s|$)|.{1,500}/gu) ?? []) {
      const cost = tokens(piece) + 1;
      if (spent + cost > PAGE_TOKENS) {
        pages.push(header ? [clip(header, 300)] : []);
        spent = 0;
      }
      pages.at(-1)?.push(piece.trim());
      spent += cost;
    }
  }
  return pages;
}
