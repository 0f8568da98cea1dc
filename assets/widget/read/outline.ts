// get_page_outline: what goes in it. It is in every prompt, so it is short, and the same for as long as the page is.

import type { Reading } from "../protocol.gen";
import { currentBanners } from "./banners";
import { isModal } from "./dialogs";
import { toElement } from "./handles";
import { type Selection, writeOutline } from "./outline-text";
import type { Rows } from "./rows";
import { isCurrent } from "./state";
import { groupBy, tokens } from "./strings";
import type { Item, Survey } from "./survey";
import { type Box, closest, within } from "./tree";

/** A footer out of view and the tail of a long toolbar are added only up to this many tokens. */
const MINOR_TOKENS = 260;
/** What is out of view is added up to this many. */
const USUAL_TOKENS = 350;
/** What is in view is added up to this many. */
const VIEW_TOKENS = 600;
const MAX_TOKENS = 780;
const MAX_LISTS = 3;
/** A list of up to this many rows, such as a set of cards, is read like any other part of the page. */
const SHORT_LIST = 6;
const TOOLBAR_SAMPLE = 8;

const Tier = { dialog: 0, lead: 1, action: 2, link: 3, outOfView: 3, minor: 7 } as const;

export function getPageOutline(survey: Survey): Reading {
  const selection = select(survey);
  for (;;) {
    const { text, named } = writeOutline(survey, selection);
    const { chosen, lists } = selection;
    if (tokens(text) <= MAX_TOKENS || !(chosen.length || lists.length)) {
      return { text, elements: named.map((item) => toElement(survey, item)) };
    }
    if (!chosen.splice(-5).length) lists.pop();
  }
}

function select(survey: Survey): Selection {
  const modal = survey.dialog && isModal(survey.dialog.box) ? survey.dialog.box : undefined;
  const reachable = (box: Box) => !modal || within(box, modal);
  const isLong = (list: Rows) => list.table || list.rows.length > SHORT_LIST;
  const long = survey.lists.filter((list) => isLong(list) && reachable(list.box));
  const lists = [...long].sort((a, b) => Number(b.box.inView) - Number(a.box.inView)).slice(0, MAX_LISTS);

  // The controls of a list's first row stand for those of the others.
  const collapsed = new Set(long.flatMap((list) => list.rows));
  const samples = new Set(lists.map((list) => list.rows[0]));
  const represented = ({ row, kind }: Item) => row && collapsed.has(row) && !(samples.has(row) && kind === "control");
  const candidates = survey.items.filter(
    (item) => reachable(item.box) && !represented(item) && (!item.same || !reachable(item.same.box)),
  );

  const toolbars = groupBy(candidates, (item) => closest(item.box, (box) => box.role === "toolbar"));
  const surplus = new Set([...toolbars].flatMap(([toolbar, items]) => (toolbar ? items.slice(TOOLBAR_SAMPLE) : [])));
  const ranked = candidates
    .filter((item) => /\p{L}/u.test(item.name) && !item.name.startsWith("unnamed "))
    .map((item) => ({ item, tier: surplus.has(item) ? Tier.minor : tierOf(survey, item) }))
    .sort((a, b) => a.tier - b.tier);

  const selection: Selection = { banners: currentBanners(survey), modal, long, lists, candidates, chosen: [] };
  let spent = tokens(writeOutline(survey, selection).text);
  for (const { item, tier } of ranked) {
    if (spent >= VIEW_TOKENS || (tier > Tier.link && spent >= USUAL_TOKENS)) break;
    const cost = tokens(item.label) + 3;
    const limit = tier <= Tier.link ? VIEW_TOKENS : tier < Tier.minor ? USUAL_TOKENS : MINOR_TOKENS;
    if (spent + cost > limit) continue;
    selection.chosen.push(item);
    spent += cost;
  }
  return selection;
}

function tierOf({ dialog }: Survey, item: Item): number {
  if (dialog && within(item.box, dialog.box)) return Tier.dialog;
  if (closest(item.box, (box) => box.role === "contentinfo" || box.el.matches("body>footer")))
    return item.box.inView ? Tier.link + Tier.outOfView : Tier.minor;
  const leads = item.kind === "heading" || item.role === "tab" || isCurrent(item);
  const tier = leads ? Tier.lead : item.role === "link" ? Tier.link : Tier.action;
  return item.box.inView ? tier : tier + Tier.outOfView;
}
