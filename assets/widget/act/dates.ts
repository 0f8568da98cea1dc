// Dates and times as people write them, in English, German and Spanish.

import { fold } from "../read/strings";
import { validLocale } from "./numbers";

export interface Day {
  year: number;
  month: number;
  day: number;
  /** "14:30", if one was given. */
  time?: string | undefined;
}

const LANGUAGES = ["en", "de", "es"];
const CLOCK = /(?:t|,? (?:at |um |a las )?)(\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.? ?m\.?| uhr)?|\d\d? ?(?:[ap]m|uhr))$/;

const pad = (n: number): string => String(n).padStart(2, "0");

/** "2:30 pm", "14.30" and "14 Uhr" as "14:30" or "14:00". */
export function parseTime(text: string): string | undefined {
  const [, h, minute = "00", second = "", half] =
    /^(\d\d?)(?:[:.h]([0-5]\d)(:[0-5]\d)?)? ?(?:([ap])\.? ?m\.?|uhr|h)?$/.exec(fold(text.trim())) ?? [];
  if (!h || Number(h) > (half ? 12 : 23)) return undefined;
  return `${pad(half ? (Number(h) % 12) + (half === "p" ? 12 : 0) : Number(h))}:${minute}${second}`;
}

/** How a locale writes a date, such as "dd.mm.yyyy". */
export function formatOf(locale: string): string {
  const letters: Record<string, string> = { year: "yyyy", month: "mm", day: "dd" };
  return new Intl.DateTimeFormat(validLocale(locale), { year: "numeric", month: "2-digit", day: "2-digit" })
    .formatToParts(0)
    .map((part) => letters[part.type] ?? part.value)
    .join("");
}

function monthNamed(word: string): number {
  for (const language of word.length < 3 ? [] : LANGUAGES) {
    const format = new Intl.DateTimeFormat(language, { month: "long" });
    for (let month = 0; month < 12; month++) {
      if (fold(format.format(new Date(2000, month))).startsWith(word.replace("ae", "a"))) return month + 1;
    }
  }
  return 0;
}

function relativeDay(text: string, today: Date): number[] | undefined {
  for (const language of LANGUAGES) {
    const format = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
    const offset = [-2, -1, 0, 1, 2].find((days) => fold(format.format(days, "day")) === text);
    if (offset === undefined) continue;
    const date = new Date(today.getFullYear(), today.getMonth(), today.getDate() + offset);
    return [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  }
  return undefined;
}

/** Year, month and day. */
function partsOf(text: string, locale: string, today: Date): number[] | undefined {
  const year = (digits: string | undefined) => {
    if (digits?.length !== 2) return Number(digits ?? today.getFullYear());
    return Number(digits) + (2000 + Number(digits) > today.getFullYear() + 20 ? 1900 : 2000);
  };
  const iso = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(text);
  if (iso) return iso.slice(1).map(Number);
  const [, a, mark, b, y] =
    /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/.exec(text) ?? /^(\d\d?)(\.)(\d\d?)\.$/.exec(text) ?? [];
  if (a && b) {
    // Nobody who writes dots puts the month first.
    const monthFirst = mark !== "." && Number(a) <= 12 && (Number(b) > 12 || /m.*d/.test(formatOf(locale)));
    return [year(y), Number(monthFirst ? a : b), Number(monthFirst ? b : a)];
  }
  const words = text.replace(/(?<=\d)(st|nd|rd|th)\b|\b(of|the|del?|am|den|el)\b/g, "").match(/\p{L}+/gu) ?? [];
  const [day, written, ...rest] = text.match(/\d+/g) ?? [];
  if (!day) return relativeDay(text, today);
  return words.length === 1 && !rest.length ? [year(written), monthNamed(words[0] ?? ""), Number(day)] : undefined;
}

export function parseDate(written: string, locale: string, today = new Date()): Day | undefined {
  const text = fold(written.trim());
  const clock = CLOCK.exec(text);
  const time = clock ? parseTime(clock[1] ?? "") : undefined;
  const [year = 0, month = 0, day = 0] = partsOf(text.slice(0, clock?.index), locale, today) ?? [];
  const date = new Date(year, month - 1, day);
  const real = year >= 1000 && date.getMonth() === month - 1 && date.getDate() === day;
  return real && (time || !clock) ? { year, month, day, time } : undefined;
}

/** The format that a hint such as "TT.MM.JJJJ", "dd/mm/aaaa" or "Y-m-d" spells. */
export function formatIn(hint: string): string | undefined {
  const found = /(?<![a-z])([dtmyja]{1,4})([-/.])([dtm]{1,2})\2([dtmyja]{1,4})(?![a-z])/.exec(
    hint.toLowerCase().replaceAll("%", ""),
  );
  const format = found?.[0].replaceAll("t", "d").replace(/[ja]/g, "y");
  if (!format || !["d", "m", "y"].every((letter) => format.includes(letter))) return undefined;
  return /yy/.test(format) ? format : format.replace("y", "yyyy").replace(/m+/, "mm").replace(/d+/, "dd");
}

export function writeDate({ year, month, day }: Day, format: string): string {
  return format.replace(/y+|m+|d+/g, (letters) => {
    if (letters[0] === "y") return letters.length === 2 ? pad(year % 100) : String(year);
    const n = letters[0] === "m" ? month : day;
    return letters.length > 1 ? pad(n) : String(n);
  });
}
