// From a path to its template. No dictionary tells every name from a word, so a segment is kept only where its
// look and its place both speak for a word.

import { holdsNames, isCommon, isPlural, isWording, singular, wordsOf } from "./vocabulary.ts";

const extension = /\.(json|xml|csv|php|as[hmp]x|jsp|do|action|cgi)$/i;

export interface Template {
  /** Such as /api/orders/{order_id}/lines/{id}. */
  path: string;
  /** What stood in each parameter's place, by its name. */
  values: Map<string, string>;
}

export function templateOf(pathname: string, isSecret: (text: string) => boolean): Template {
  const ending = extension.exec(pathname)?.[0] ?? "";
  const segments = pathname
    .slice(0, pathname.length - ending.length)
    .split("/")
    .map((segment) => segment.replace(/;.*/, ""));
  const kept: boolean[] = [];
  for (const [i, segment] of segments.entries()) {
    const before = segments[i - 1] ?? "";
    // A name can be followed by another, as in /repos/acme/widget. A number is followed by a word.
    const placed = kept[i - 1] === false ? /\d/.test(before) || isPlural(segment) : !holdsNames(before);
    const worded = /^[\w-]+$/.test(segment) && isWording(segment);
    const version = before === "api" && /^\d(\.\d)?$/.test(segment);
    kept.push(!segment || version || (!isSecret(segment) && (isCommon(segment) || (placed && worded))));
  }

  const values = new Map<string, string>();
  const last = kept.lastIndexOf(false);
  const parts = segments.map((segment, i) => {
    if (kept[i]) return segment;
    const owner = (kept[i - 1] && singular(wordsOf(segments[i - 1] ?? "").at(-1) ?? "")) || "parent";
    const wanted = i === last ? "id" : `${owner}_id`;
    const name = values.has(wanted) ? `${wanted}_${i}` : wanted;
    values.set(name, segment);
    return `{${name}}`;
  });
  return { path: parts.join("/") + ending, values };
}

/** Whether a path, or another template, is an instance of this template. */
export function matches(template: string, path: string): boolean {
  const literals = (template.split("?")[0] ?? "").split(/\{[^}]*\}/);
  return new RegExp(`^${literals.map((text) => text.replace(/[^\w/]/g, "\\$&")).join("[^/]+")}/?$`, "i").test(path);
}
