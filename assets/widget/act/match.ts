// Which option a person means. A wrong choice is worse than a question, so a slip of the finger is only offered.

import { fold, squash } from "../read/strings";
import { likeness, wordsOf } from "../read/words";

export interface Named {
  /** The first is what the user is told. */
  names: string[];
  /** What the application submits for it. */
  value?: string | undefined;
}

const YES =
  /^(yes|y|true|on|1|x|check(ed)?|tick(ed)?|enabled?|active|ja|j|an|ein|wahr|aktiv(iert)?|angehakt|si|verdadero|activad[oa]|marcad[oa])$/;
const NO =
  /^(|no|n|false|off|0|uncheck(ed)?|untick(ed)?|not checked|disabled?|inactive|nein|aus|falsch|inaktiv|deaktiviert|falso|desactivad[oa]|desmarcad[oa])$/;
const NEGATION = /^(not?|non|without|nicht|kein(e[nr]?)?|ohne|sin)$/;

export function parseYesNo(text: string): boolean | undefined {
  const word = fold(squash(text)).replace(/[.!]$/, "");
  return YES.test(word) ? true : NO.test(word) ? false : undefined;
}

/** Symbols stay, since "C", "C#" and "C++" differ in nothing else. */
const key = (text: string): string =>
  fold(squash(text))
    .replace(/([aou])e/g, "$1")
    .replace(/(?<=\p{L})[-_](?=\p{L})/gu, " ");

export const sameText = (a: string, b: string): boolean => key(a) === key(b);

function firstPassed<T>(options: T[], tests: ((option: T) => boolean)[]): T[] {
  for (const test of tests) {
    const found = options.filter(test);
    if (found.length) return found;
  }
  return [];
}

/** The options that are called just that. More than one is an ambiguity. */
export function exactly<T extends Named>(wanted: string, options: T[]): T[] {
  const text = squash(wanted);
  const folded = key(wanted);
  return firstPassed(options, [
    ({ names }) => names[0] === text,
    ({ names }) => names.some((name) => name.toLowerCase() === text.toLowerCase()),
    ({ names }) => names.some((name) => key(name) === folded),
  ]);
}

/** As exactly, and else by value, by whole words of the name, or as yes or no. Ask only when all options are known. */
export function matching<T extends Named>(wanted: string, options: T[]): T[] {
  const exact = exactly(wanted, options);
  if (exact.length) return exact;
  const words = wordsOf(wanted);
  const holds = (name: string) => {
    const own = wordsOf(name);
    if (own.some((word) => NEGATION.test(word) && !words.includes(word))) return false;
    if (/[#+]/.test(name + wanted) && !key(name).split(" ").includes(key(wanted))) return false;
    return (
      words.length > 0 && words.every((word) => own.some((w) => w === word || w === `${word}s` || `${w}s` === word))
    );
  };
  const answer = /\p{L}{2}/u.test(wanted) ? parseYesNo(wanted) : undefined;
  return firstPassed(options, [
    ({ value }) => value?.toLowerCase() === wanted.trim().toLowerCase(),
    ({ names }) => answer !== undefined && /\p{L}/u.test(names[0] ?? "") && parseYesNo(names[0] ?? "") === answer,
    ({ names }) => holds(names[0] ?? ""),
  ]);
}

/** The names to offer when nothing matched, likeliest first. */
export function nearest(wanted: string, options: Named[]): string[] {
  const words = wordsOf(wanted);
  const score = (name: string) =>
    words.reduce((sum, word) => sum + Math.max(0, ...wordsOf(name).map((own) => likeness(word, own))), 0);
  return [...new Set(options.map(({ names }) => names[0] ?? ""))]
    .filter(Boolean)
    .map((name) => ({ name, score: score(name) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, 8)
    .map(({ name }) => name);
}

/** "bug, duplicate and wontfix" as three values. An option's own name may hold a comma or an "and", and stays whole. */
export function splitList(text: string, isOption: (part: string) => boolean): string[] {
  const pieces = text.split(/(\s*[,;\n]\s*(?:(?:and|und|y) )?|\s+(?:and|und|y)\s+)/);
  const values: string[] = [];
  for (let from = 0; from < pieces.length; ) {
    let to = pieces.length;
    while (to > from + 1 && !isOption(pieces.slice(from, to).join(""))) to -= 2;
    values.push(pieces.slice(from, to).join("").trim());
    from = to + 1;
  }
  return values.filter(Boolean);
}
