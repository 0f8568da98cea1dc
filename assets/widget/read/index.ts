// The page readers: all that the agent learns of the host page comes through these four functions.

import {
  type Location,
  MaxQuestion,
  MaxReading,
  type Pointer,
  type Probe,
  type Read,
  type Reading,
  type Zone,
} from "../protocol.gen";
import { queryAll } from "./dom";
import { findElements } from "./find";
import { followHints } from "./hints";
import { byPointer } from "./lookup";
import { getPageOutline } from "./outline";
import { Guard, Refusal, safeURL } from "./secrets";
import { clip, quote } from "./strings";
import { Survey } from "./survey";
import { buildTree, surfaceOf } from "./tree";
import { watch } from "./watch";

export { followHints, watch };

// A pointer to an authored Zone may carry only its name.
const latest: { zones: readonly Zone[] } = { zones: [] };

/** Says where the page is, and which of the selectors match something visible. While the readers refuse, none does. */
export function probe({ selectors, sole, private: hidden }: Probe): Location {
  const url = safeURL(location.href).slice(0, 2000);
  try {
    const guard = new Guard(hidden ?? []);
    const tree = selectors?.length ? buildTree(guard) : undefined;
    const visible = (selector: string) => {
      const { length } = queryAll(selector, guard.roots).filter((el) => tree?.byElement.get(el)?.shown);
      return sole ? length === 1 : length > 0;
    };
    return { url, title: clip(guard.clean(document.title), 200), matched: (selectors ?? []).filter(visible) };
  } catch (error) {
    if (error instanceof Refusal) return { url, title: "", matched: [] };
    throw error;
  }
}

/** Runs one reader. A bad argument, or private regions that cannot be told, give a miss that says so. */
export async function read(request: Read): Promise<Reading> {
  latest.zones = request.zones ?? [];
  await followHints(request.hints ?? "");
  try {
    const reading = await run(request);
    // No UTF-16 unit takes more than three bytes.
    return { ...reading, text: clip(reading.text, Math.floor(MaxReading / 3)) };
  } catch (error) {
    if (error instanceof Refusal) return { text: error.message, miss: true };
    throw error;
  }
}

async function run({ tool, args, private: hidden, zones }: Read): Promise<Reading> {
  const look = () => {
    const survey = new Survey(hidden ?? [], zones ?? []);
    watch(survey.guard.roots);
    return survey;
  };
  const text = (name: string): string => {
    const value = args?.[name] ?? "";
    if (typeof value === "object") throw new Refusal(`${name} must be text.`);
    return String(value).trim().slice(0, MaxQuestion);
  };
  // Small models write numbers as strings.
  const number = (name: string): number | undefined => {
    if (Number.isNaN(Number(text(name)))) throw new Refusal(`${name} must be a number.`);
    return text(name) ? Number(text(name)) : undefined;
  };
  const more = () => import("./on-demand");
  switch (tool) {
    case "get_page_outline":
      return getPageOutline(look());
    case "find_elements":
      if (!text("selector")) return findElements(look(), text("query"));
      return (await more()).findBySelector(look(), text("selector"), text("query"));
    case "inspect_element":
      return (await more()).inspectElement(look(), text("element"));
    case "read_form_state":
      return (await more()).readFormState(look(), text("form"));
    case "get_visible_text":
      return (await more()).getVisibleText(look(), text("region"), number("page") || 1);
    case "list_controls":
      return (await more()).listControls(look(), text("query"));
    case "wait_for":
      return (await more()).waitFor(look, {
        text: text("text"),
        element: text("element"),
        seconds: number("seconds"),
      });
    default:
      throw new Refusal(
        `There is no reader ${quote(clip(String(tool), 60))}. Use get_page_outline, find_elements, inspect_element, read_form_state, get_visible_text or wait_for.`,
      );
  }
}

/** The element that a pointer means, if it is visible now. While the readers refuse, nothing is. */
export function resolve(pointer: Pointer, privateSelectors: string[]): Element | null {
  try {
    const survey = new Survey(privateSelectors ?? [], latest.zones);
    const box = byPointer(survey, pointer);
    return box ? surfaceOf(survey.guard, box) : null;
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}
