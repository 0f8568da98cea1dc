// Small pieces of the English that the readers write.

/** One line, without control characters, zero-width marks or the glyphs of icon fonts. */
export const squash = (text: string): string =>
  !/[^ -~]| {2}/.test(text)
    ? text.trim()
    : text
        .replace(/[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\p{Co}\p{Cs}]/gu, "")
        .replace(/[\s\p{Cc}]+/gu, " ")
        .trim();

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/\s\S{0,12}$|\p{Cs}$/u, "")}…`;
}

/** Page text cannot close the quotes around it. */
export const unquoted = (text: string): string => text.replaceAll('"', "'");

export const quote = (text: string): string => `"${unquoted(text)}"`;

export const plural = (noun: string, n: number): string => (n === 1 ? noun : noun + (noun.endsWith("x") ? "es" : "s"));

export const count = (n: number, noun: string): string => `${n} ${plural(noun, n)}`;

export const brackets = (notes: string[]): string => (notes.length ? ` (${notes.join(", ")})` : "");

/** The first few, and how many more there are. */
export const some = (texts: string[], limit: number): string =>
  texts.slice(0, limit).join(", ") + (texts.length > limit ? ` and ${texts.length - limit} more` : "");

/** An identifier as words: "cardNumber" and "card_number" become "card number". */
export const spaced = (id: string): string => id.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[\s_.[\]-]+/g, " ");

/** Lower case without accents. */
export const fold = (text: string): string =>
  text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("ß", "ss");

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** Errs high for Gemma, which spends a token on each digit and on most characters outside Latin script. */
export const tokens = (text: string): number => text.match(/[a-zA-Z][a-z]{0,6}|",|\n|\S/gu)?.length ?? 0;

export function groupBy<T, K>(list: Iterable<T>, key: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of list) {
    const k = key(item);
    const group = groups.get(k);
    if (group) group.push(item);
    else groups.set(k, [item]);
  }
  return groups;
}

/** A cache, as a function that gives the value for a key and makes it only once. */
export function memo<K, V>(): (key: K, make: () => V) => V {
  const known = new Map<K, V>();
  return (key, make) => {
    let value = known.get(key);
    if (value === undefined) {
      value = make();
      known.set(key, value);
    }
    return value;
  };
}
