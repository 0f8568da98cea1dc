// A value as a text field wants it.

import { attr, lineage } from "../read/dom";
import { fold, spaced, squash } from "../read/strings";
import { type Day, formatIn, formatOf, parseDate, parseTime, writeDate } from "./dates";
import { exactly } from "./match";
import { decimalMark, parseNumber } from "./numbers";

const ISO = "yyyy-mm-dd";
const DATE_WORDS = /\b(date|due|deadline|birthday|dob|frist|fecha)\b|datum|date ?(field|picker)|geburtstag/;

const languageOf = (el: Element, locale: string): string =>
  lineage(el)
    .map((at) => attr(at, "lang"))
    .find(Boolean) ?? locale;

function fitsPattern(input: HTMLInputElement, text: string): boolean {
  try {
    return !input.pattern || new RegExp(`^(?:${input.pattern})$`, "u").test(text);
  } catch {
    return true;
  }
}

/** The formats to try, or none if this is no date field. */
function dateFormats(input: HTMLInputElement, label: string, locale: string): string[] {
  const hints = ["placeholder", "data-date-format", "data-format", "title"].map((name) => attr(input, name));
  const stated = formatIn([...hints, label].join(" "));
  if (stated) return [stated];
  const language = languageOf(input, locale);
  const local = formatOf(language);
  const example = [input.value, input.placeholder].find((text) => parseDate(text, language)) ?? "";
  if (/^\d{4}-/.test(example)) return [ISO];
  if (/^\d+\.\d/.test(example)) return ["dd.mm.yyyy"];
  const slashed = /m.*d/.test(local) && Number.parseInt(example, 10) <= 12 ? "mm/dd/yyyy" : "dd/mm/yyyy";
  if (/^\d+\//.test(example)) return [slashed];
  const around = lineage(input).slice(0, 3);
  const words = [
    label,
    input.name,
    input.id,
    input.placeholder,
    ...around.map((at) => `${at.localName} ${attr(at, "class")}`),
  ];
  if (!input.pattern && !DATE_WORDS.test(fold(spaced(words.join(" "))))) return [];
  // English pages disagree on the order of day and month, and ISO cannot be misread.
  const formats = /^en/i.test(language) ? [ISO, local] : [local, ISO];
  return input.pattern ? [...formats, "dd.mm.yyyy", "dd/mm/yyyy"] : formats;
}

function asNumber(input: HTMLInputElement, text: string, locale: string): string[] {
  const example = /^\D{0,2}\d+([.,])\d\d?\D{0,2}$/.exec(input.placeholder);
  const numeric = example || /decimal|numeric/.test(input.inputMode) || attr(input, "role") === "spinbutton";
  // Digits alone may be a postcode or an account, and are left as they are.
  const number = numeric && /\d[.,]\d/.test(text) ? parseNumber(text, locale) : undefined;
  if (number === undefined) return [];
  const mark = example?.[1] ?? /\d([.,])\d\d?$/.exec(input.value)?.[1] ?? decimalMark(languageOf(input, locale));
  const ways = [mark, ".", ","].map((each) => number.replace(".", each));
  return ways.filter((way) => fitsPattern(input, way)).slice(0, 1);
}

function asNative(type: string, text: string, locale: string, day: Day | undefined): string | undefined {
  switch (type) {
    case "number":
    case "range":
      return parseNumber(text, locale);
    case "date":
      return day && writeDate(day, ISO);
    case "datetime-local":
      return day && `${writeDate(day, ISO)}T${day.time ?? "00:00"}`;
    case "time":
      return parseTime(text);
    case "month": {
      const first = day ?? parseDate(`${text}-1`, locale) ?? parseDate(`1.${text.replace("/", ".")}`, locale);
      return first && writeDate(first, "yyyy-mm");
    }
    case "week":
      return /^\d{4}-W\d\d$/i.exec(text)?.[0].toUpperCase();
    default:
      return /^#[\da-f]{6}$/i.exec(text)?.[0].toLowerCase();
  }
}

/** The ways to write a value into a field, likeliest first. There are none if it cannot take the value. */
export function entriesFor(el: Element, label: string, value: string, locale: string): string[] {
  const input = el as HTMLInputElement;
  const fits = (entry: string) => !(input.maxLength >= 0 && entry.length > input.maxLength);
  if (el.localName !== "input" || !value) return [value.replace(/\r\n?/g, "\n")].filter(fits);
  const text = value.trim().replace(/\s*[\r\n]\s*/g, " ");
  const day = text.length < 50 ? parseDate(text, locale) : undefined;
  if (/^(number|range|date|datetime-local|time|month|week|color)$/.test(input.type)) {
    const entry = asNative(input.type, text, locale, day);
    return entry === undefined ? [] : [entry];
  }
  const dates = day
    ? dateFormats(input, label, locale).map((format) => writeDate(day, format) + (day.time ? ` ${day.time}` : ""))
    : [];
  if (!day && formatIn(input.placeholder)) return [];
  const suggestions = [...(input.list?.options ?? [])].map((option) => ({ names: [option.value, option.label] }));
  const entries = [
    [...new Set(dates)].filter((date) => fitsPattern(input, date)),
    asNumber(input, text, locale),
    exactly(text, suggestions).flatMap(({ names }) => names.slice(0, 1)),
  ];
  return (entries.find((list) => list.length) ?? [text]).filter(fits);
}

/** Whether a field shows what was entered, allowing for the way it formats dates, numbers and masks. */
export function showsEntry(el: Element, held: string, entry: string, locale: string): boolean {
  if (squash(held) === squash(entry)) return true;
  if (el.localName !== "input" || !held || !entry) return false;
  const language = /^(number|range)$/.test((el as HTMLInputElement).type) ? "en" : languageOf(el, locale);
  const dates = [held, entry].map((text) => parseDate(text, language));
  if (dates[0] && dates[1]) return JSON.stringify(dates[0]) === JSON.stringify(dates[1]);
  const numbers = [held, entry].map((text) => parseNumber(text, language));
  if (numbers[0] && numbers[1] && /[.,]/.test(held + entry)) return Number(numbers[0]) === Number(numbers[1]);
  const bare = (text: string) => text.replace(/[\s()/]|(?<=.)-/g, "");
  return /\d/.test(entry) && bare(held).toUpperCase() === bare(entry).toUpperCase();
}
