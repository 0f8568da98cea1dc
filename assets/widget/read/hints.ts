// The application's hints file, which may name private regions of its own. While a domain has one that
// is not known to be read, there is no telling what is private, and so nothing is.

import { isSelector } from "./dom";
import { clip } from "./strings";

/** A failure that a reader reports as a miss. Its message is for the model and the author. */
export class Refusal extends Error {}

/** The readings of one turn share one request. */
const FRESH_MS = 10_000;

const hints = { path: "", selectors: [] as string[], problem: "", freshUntil: 0, loading: Promise.resolve() };

/**
 * Makes the file at this path, or none for "", bind every later reading and pointer. With no path it
 * keeps to the last one. It never rejects: the next Guard refuses instead.
 */
export function followHints(path = hints.path): Promise<void> {
  if (path !== hints.path) Object.assign(hints, { path, selectors: [], problem: path && "is loading", freshUntil: 0 });
  if (path && performance.now() >= hints.freshUntil) {
    hints.freshUntil = Number.POSITIVE_INFINITY;
    hints.loading = import("./hints-file")
      .then(
        ({ loadHints }) => loadHints(path),
        () => "could not be loaded",
      )
      .then((result) => {
        if (path !== hints.path) return;
        if (typeof result === "string") Object.assign(hints, { problem: result, freshUntil: 0 });
        else Object.assign(hints, { selectors: result, problem: "", freshUntil: performance.now() + FRESH_MS });
      });
  }
  return hints.loading;
}

/** The domain's private selectors together with the hints file's. Throws a Refusal unless all can be applied. */
export function allPrivate(own: readonly string[]): string[] {
  const refuse = (cause: string, place: string) => {
    throw new Refusal(`The page was not read: the ${cause}. An author must correct it in ${place}.`);
  };
  if (hints.problem)
    refuse(`hints file ${hints.path} ${hints.problem}`, "the application, or remove hints from domain.yaml");
  const all = [...own, ...hints.selectors];
  for (const selector of all) {
    if (isSelector(selector)) continue;
    const place = own.includes(selector) ? "private_selectors" : hints.path;
    refuse(`private selector ${JSON.stringify(clip(selector, 200))} is not valid CSS`, place);
  }
  return all;
}
