// A survey is one look at the page: its controls, headings and Zones, each with a unique label.

import type { Zone } from "../protocol.gen";
import { inferDialogs, isDialog } from "./dialogs";
import { attr, queryAll } from "./dom";
import { assignLabels } from "./labels";
import { isControl, isField, nounOf, roleOf } from "./roles";
import { cellsOf, findRows, partsOf, type Rows, titleOf } from "./rows";
import { Guard } from "./secrets";
import { clip, memo, unquoted } from "./strings";
import { type Box, buildTree, closest, outermost, rawText, type Tree } from "./tree";

export interface Item {
  box: Box;
  role: string;
  kind: "control" | "heading" | "zone";
  name: string;
  /** The name, with as much context as makes it unique. */
  label: string;
  /** The label rests on the order of twins, so it may mean another element after a change. */
  numbered?: boolean;
  authored?: boolean;
  /** What a Zone of this role is called when it has no name. */
  alias?: string | undefined;
  /** The first link of the same name and target. */
  same?: Item;
  /** The heading that this item comes under. */
  section?: Item | undefined;
  row?: Box | undefined;
}

const LANDMARKS = new Map([
  ["banner", "Header"],
  ["navigation", "Navigation"],
  ["main", "Main content"],
  ["complementary", "Sidebar"],
  ["contentinfo", "Footer"],
  ["search", "Search area"],
  ["toolbar", "Toolbar"],
  ["dialog", "Dialog"],
  ["alertdialog", "Dialog"],
  ["region", ""],
  ["form", ""],
]);

const MAX_NAME = 60;

/** Components often wrap the real control in an element of the same kind. Menus and trees nest by design. */
function wrapsControl(box: Box): boolean {
  if (!box.controls) return false;
  const alike = (at: Box) => at.role === box.role || (isField(box.role) && isField(at.role));
  return !/^(treeitem|menuitem)$/.test(box.role) && outermost(box, alike).length > 0;
}

export class Survey {
  readonly guard: Guard;
  readonly tree: Tree;
  readonly lists: Rows[];
  /** Controls and headings, in document order. */
  readonly items: Item[] = [];
  readonly zones: Item[] = [];
  /** The open dialog that is last in the page. */
  readonly dialog: Item | undefined;
  private readonly itemByBox = new Map<Box, Item>();
  private readonly zoneByBox = new Map<Box, Item>();
  private readonly landmarkByBox = new Map<Box, Item>();
  private readonly titles = memo<Box, string>();
  private readonly tidied = memo<string, string>();

  constructor(privateSelectors: readonly string[], authored: readonly Zone[]) {
    this.guard = new Guard(privateSelectors);
    this.tree = buildTree(this.guard);
    inferDialogs(this.tree.boxes);
    this.lists = findRows(this.tree.boxes);
    this.collect();
    assignLabels(this, this.authoredZones(authored));
    this.dialog = this.zones.filter((zone) => isDialog(zone.box)).at(-1);
  }

  /** Everything that has a label, with links of the same name and target once. */
  all(): Item[] {
    return [...this.items.filter((item) => !item.same), ...this.zones];
  }

  itemAt(box: Box | undefined): Item | undefined {
    return box && (this.itemByBox.get(box) ?? this.zoneByBox.get(box));
  }

  /** An item for any box, such as one that a selector matched: the control it is, wraps or is part of. */
  adopt(box: Box): Item {
    const only = box.controls === 1 ? outermost(box, (at) => this.itemByBox.has(at))[0] : undefined;
    const item = this.itemAt(box) ?? this.itemAt(only ?? closest(box, (at) => isControl(at.role)));
    const name = item ? "" : this.tidy(this.guard.names.given(box.el) || rawText(box)) || "unnamed element";
    return item ?? { box, role: "text", kind: "control", name, label: name, numbered: true };
  }

  /** The innermost Zone that holds a box or is it. */
  zoneOf(box: Box | undefined): Item | undefined {
    const at = closest(box, (outer) => this.zoneByBox.has(outer));
    return at && this.zoneByBox.get(at);
  }

  /** As zoneOf, by the page's own landmarks alone: a label must not depend on what an author wrote. */
  landmarkOf(box: Box | undefined): Item | undefined {
    const at = closest(box, (outer) => this.landmarkByBox.has(outer));
    return at && this.landmarkByBox.get(at);
  }

  /** The visible boxes that a selector matches. */
  select(selector: string): Box[] {
    return queryAll(selector, this.guard.roots).flatMap((el) => {
      const box = this.tree.byElement.get(el);
      return box?.shown ? [box] : [];
    });
  }

  text(box: Box, skip?: (box: Box) => unknown): string {
    return this.guard.clean(rawText(box, skip));
  }

  /** A row's texts. A cell with only a picture, such as a tick, is given the picture's name. */
  rowParts(row: Box): string[] {
    const cells = cellsOf(row);
    const picture = (cell: Box | undefined) =>
      cell && !cell.controls ? this.guard.names.content(cell.el) || this.guard.names.icon(cell.el) : "";
    return partsOf(row).map((part, i) => this.guard.clean(part.trim() || picture(cells[i])));
  }

  rowTitle(row: Box | undefined): string {
    return row ? this.titles(row, () => this.tidy(titleOf(row), 40)) : "";
  }

  /** Raw page text as a name. */
  tidy(raw: string, length = MAX_NAME): string {
    return unquoted(
      clip(
        this.tidied(raw, () => this.guard.clean(raw).replace(/^[*\s]+|[\s:*▾▼⌄]+$/g, "")),
        length,
      ),
    );
  }

  private collect(): void {
    const { names } = this.guard;
    const rows = new Set(this.lists.flatMap((list) => list.rows));
    const tables = new Set(this.lists.filter((list) => list.table).map((list) => list.box));
    const sections = new Map<Item | undefined, Item>();
    for (const box of this.tree.boxes) {
      const { el, role } = box;
      if (!box.shown || !role) continue;
      if (LANDMARKS.has(role) || tables.has(box)) this.addLandmark(box);
      const heading = (role === "heading" || role === "legend") && !closest(box, (at) => isControl(at.role));
      if (!heading && (!isControl(role) || wrapsControl(box))) continue;
      const own = heading
        ? rawText(box, (at) => at.role === "button" || isField(at.role) || (at.block && at.controls)).trim()
        : "";
      const name = this.tidy(heading ? own || names.content(el) : names.control(el, role));
      // A shape under a hand cursor is usually a part of some other control.
      if (!name && (heading || !isControl(roleOf(el)))) continue;
      const item: Item = {
        box,
        role: heading ? "heading" : role,
        kind: heading ? "heading" : "control",
        name: name || `unnamed ${nounOf(role)}`,
        label: "",
        row: closest(box, (at) => rows.has(at)),
      };
      const landmark = this.landmarkOf(box);
      const last = sections.get(landmark);
      // A legend speaks for its fieldset only.
      const ended = last?.box.el.localName === "legend" && !closest(box, (at) => at === last.box.parent);
      if (heading && !item.row) sections.set(landmark, item);
      else item.section = ended ? undefined : last;
      this.items.push(item);
      this.itemByBox.set(box, item);
    }
  }

  private addLandmark(box: Box): void {
    const { el, role } = box;
    // The header of a card or dialog is not the page's.
    const local = (at: Box) => /^(article|section|main|aside|nav|dialog)$/.test(at.el.localName) || isDialog(at);
    if (/^(header|footer)$/.test(el.localName) && !attr(el, "role") && closest(box.parent, local)) return;
    const titled = isDialog(box) || !LANDMARKS.has(role);
    const title = titled
      ? outermost(box, (at) => at.role === "heading" || at.el.localName === "caption")[0]
      : undefined;
    const firstLine = isDialog(box)
      ? rawText(box, (at) => isControl(at.role))
          .trim()
          .split("\n")[0]
      : "";
    const given = role === "main" ? "" : this.guard.names.given(el) || (title ? rawText(title) : firstLine);
    const name = this.tidy(given || (LANDMARKS.get(role) ?? "Table"), 40);
    if (!name || !(box.controls || rawText(box).trim())) return;
    const zone: Item = { box, role, kind: "zone", name, label: "", alias: LANDMARKS.get(role) ?? "Table" };
    this.zones.push(zone);
    this.zoneByBox.set(box, zone);
    this.landmarkByBox.set(box, zone);
  }

  /** An authored Zone takes the place of a landmark on the same element. */
  private authoredZones(authored: readonly Zone[]): Item[] {
    const added: Item[] = [];
    for (const { name, locator } of authored) {
      const box = this.select(locator)[0];
      if (!box) continue;
      const role = this.landmarkByBox.get(box)?.role ?? "region";
      const zone: Item = {
        box,
        role,
        kind: "zone",
        name: unquoted(clip(name, 80)),
        label: "",
        authored: true,
        alias: LANDMARKS.get(role),
      };
      this.zoneByBox.set(box, zone);
      added.push(zone);
    }
    return added;
  }
}
