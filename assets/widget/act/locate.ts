// Waiting for a target, and bringing it within reach.

import { queryAll } from "../read/dom";
import { Guard } from "../read/secrets";
import { isDisabled } from "../read/state";
import { Survey } from "../read/survey";
import { buildTree, rawText } from "../read/tree";
import { wordsOf } from "../read/words";
import { fieldFor, isExpanded } from "./field";
import { judgeField } from "./judge";
import type { Observer } from "./observer";
import { centre, coverOf, reveal, visiblePart } from "./reach";
import { sweep, virtualLists } from "./scroll";
import type { Action, Found, Located, Setting } from "./step";
import { replacementsFor, targetsOf, twinsOf } from "./target";

/** How long a target may be late before lists are scrolled for it. */
const BEFORE_SCROLLING_MS = 150;
/** Twins are often a view that fades out and its successor. */
const TWINS_MS = 400;

export const look = ({ privateSelectors, zones }: Setting): Survey => new Survey(privateSelectors, zones ?? []);

function attempt(survey: Survey, action: Action, setting: Setting): Located {
  const items = targetsOf(survey, action);
  const [item] = items;
  if (!item) return { state: "missing", nearest: [] };
  if (items.length > 1) return { state: "ambiguous", twins: twinsOf(survey, items) };
  const { box, label, role } = item;
  const surface = visiblePart(survey, box);
  const judgement = judgeField(survey, action, fieldFor(survey, action, box.el, label), setting.locale);
  const found: Found = { state: "found", element: box.el, surface, label, role, judgement };
  reveal(box, surface);
  // An open dropdown may lie under its own list.
  if (action.verb === "point" || isExpanded(box.el)) return found;
  if (action.verb !== "hover" && isDisabled(box.el)) return judgement.met ? found : { state: "disabled", found };
  if (coverOf(survey, box, surface) === undefined) return found;
  // A sticky bar covers only the edge of the window.
  centre(surface);
  const by = coverOf(survey, box, surface);
  return by === undefined || judgement.met ? found : { state: "covered", found, by };
}

async function scrollFor(observer: Observer, lists: Element[], action: Action, setting: Setting): Promise<void> {
  const { label, locator = "" } = action.target;
  const words = wordsOf(action.option ?? label.replace(/^.* in row /, ""));
  const guard = new Guard(setting.privateSelectors);
  for (const list of lists) {
    // A survey of the whole page at each stop would take seconds.
    const promising = () => {
      const [top] = buildTree(guard, list).boxes;
      const shown = new Set(wordsOf(top ? rawText(top) : ""));
      const numbers = words.filter((word) => /\d/.test(word));
      const named =
        numbers.every((word) => shown.has(word)) && words.filter((word) => shown.has(word)).length * 2 >= words.length;
      return (words.length > 0 && named) || (!action.option && queryAll(locator, guard.roots).length > 0);
    };
    if (await sweep(observer, list, () => promising() && targetsOf(look(setting), action).length > 0)) return;
  }
}

export async function locateWith(observer: Observer, action: Action, setting: Setting): Promise<Located> {
  const start = performance.now();
  let scrolled = false;
  for (;;) {
    observer.check();
    const began = performance.now();
    const survey = look(setting);
    const result = attempt(survey, action, setting);
    const now = performance.now();
    const left =
      start + (result.state === "ambiguous" ? Math.min(TWINS_MS, observer.patience) : observer.patience) - now;
    if (result.state === "found") return result;
    const due: boolean = result.state === "missing" && !scrolled && (now - start > BEFORE_SCROLLING_MS || left <= 0);
    const lists = due ? virtualLists(survey.tree.boxes) : [];
    if (due) scrolled = true;
    if (lists.length > 0) {
      await scrollFor(observer, lists, action, setting);
    } else if (left <= 0) {
      return result.state === "missing" ? { ...result, nearest: replacementsFor(survey, action) } : result;
    } else {
      // On a page that never rests, looking takes at most half of the time.
      await observer.next(Math.min(left, Math.max(80, now - began)));
      await observer.quiet(10, now - began);
    }
  }
}
