// The application's hints file, which may name private regions of its own. While a domain has one that
// this browser has never read, there is no telling what is private, and so nothing is.

import { isSelector } from "./dom";
import type { Hints } from "./hints-file";
import { clip } from "./strings";

/** A failure that a reader reports as a miss. Its message is for the model and the author. */
export class Refusal extends Error {}

/** The readings of one turn share one request. */
const FRESH_MS = 10_000;

const none: Hints = { selectors: [], operations: [] };
const hints = { path: "", file: none, freshUntil: 0, loading: Promise.resolve(none) };

/**
 * Makes the file at this path, or none for "", bind every later reading and pointer. With no path it
 * keeps to the last one. It never rejects: the next Guard refuses instead.
 */
export function followHints(path = hints.path): Promise<Hints> {
  if (path !== hints.path) {
    const file = path ? { problem: "is loading" } : none;
    Object.assign(hints, { path, file, freshUntil: 0, loading: Promise.resolve(none) });
  }
  if (path && performance.now() >= hints.freshUntil) {
    hints.freshUntil = Number.POSITIVE_INFINITY;
    hints.loading = import("./hints-file")
      .then(
        ({ loadHints }) => loadHints(path),
        (): Hints => ({ problem: "could not be loaded" }),
      )
      .then((file) => {
        const freshUntil = file.selectors ? performance.now() + FRESH_MS : 0;
        if (path === hints.path) Object.assign(hints, { file, freshUntil });
        return file;
      });
  }
  return hints.loading;
}

/** The domain's private selectors together with the hints file's. Throws a Refusal unless all can be applied. */
export function allPrivate(own: readonly string[]): string[] {
  const refuse = (cause: string, place: string) => {
    throw new Refusal(`The page was not read: the ${cause}. An author must correct it in ${place}.`);
  };
  const { selectors, problem } = hints.file;
  const all = [
    ...own,
    ...(selectors ??
      refuse(`hints file ${hints.path} ${problem}`, "the application, or remove hints from domain.yaml")),
  ];
  for (const selector of all) {
    if (isSelector(selector)) continue;
    const place = own.includes(selector) ? "private_selectors" : hints.path;
    refuse(`private selector ${JSON.stringify(clip(selector, 200))} is not valid CSS`, place);
  }
  return all;
}
