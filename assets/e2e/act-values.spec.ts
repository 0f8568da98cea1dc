// Dates, numbers, yes and no, and options, as people write them. These need no browser.

import { expect, test } from "@playwright/test";
import { formatIn, parseDate, parseTime, writeDate } from "../widget/act/dates.ts";
import { matching, nearest, parseYesNo, splitList } from "../widget/act/match.ts";
import { parseNumber } from "../widget/act/numbers.ts";

const today = new Date(2026, 11, 31);

test("dates", () => {
  const cases: [string, string, string | undefined][] = [
    ["01.02.2026", "en-US", "2026-02-01"],
    ["1.2.26", "de", "2026-02-01"],
    ["1.2.", "de", "2026-02-01"],
    ["01/02/2026", "en-US", "2026-01-02"],
    ["01/02/2026", "en-GB", "2026-02-01"],
    ["01/02/2026", "es", "2026-02-01"],
    ["13/02/2026", "en-US", "2026-02-13"],
    ["02/13/2026", "de", "2026-02-13"],
    ["5/6/85", "not a locale", "1985-05-06"],
    ["2026-02-01", "en-US", "2026-02-01"],
    ["March 3rd, 2027", "de", "2027-03-03"],
    ["3. März 2027", "en", "2027-03-03"],
    ["3 de enero de 2027", "en", "2027-01-03"],
    ["tomorrow", "en", "2027-01-01"],
    ["übermorgen", "de", "2027-01-02"],
    ["mañana", "es", "2027-01-01"],
    ["29.02.2026", "de", undefined],
    ["13/13/2026", "en", undefined],
    ["May 2027", "en", undefined],
    ["1.234,56", "de", undefined],
    ["", "en", undefined],
  ];
  for (const [text, locale, iso] of cases) {
    const day = parseDate(text, locale, today);
    expect.soft(day && writeDate(day, "yyyy-mm-dd"), `${text} in ${locale}`).toBe(iso);
  }
  expect(parseDate("1.2.2026 um 14:30 Uhr", "de")?.time).toBe("14:30");
  expect(["2:30 pm", "12 am", "14.30", "9 Uhr", "25:00"].map(parseTime)).toEqual([
    "14:30",
    "00:00",
    "14:30",
    "09:00",
    undefined,
  ]);
  expect(["TT.MM.JJJJ", "dd/mm/aaaa", "Y-m-d", "M/D/YY", "Name"].map(formatIn)).toEqual([
    "dd.mm.yyyy",
    "dd/mm/yyyy",
    "yyyy-mm-dd",
    "m/d/yy",
    undefined,
  ]);
});

test("every day of a leap year and every magnitude survive the way that each locale writes them", () => {
  for (const locale of ["en-US", "en-GB", "de", "de-CH", "es", "fr"]) {
    const styles = (locale === "fr" ? (["short"] as const) : (["short", "long"] as const)).map(
      (dateStyle) => new Intl.DateTimeFormat(locale, { dateStyle }),
    );
    for (let n = 1; n <= 366; n++) {
      const date = new Date(2028, 0, n);
      const day = { year: 2028, month: date.getMonth() + 1, day: date.getDate() };
      for (const style of styles)
        if (JSON.stringify(parseDate(style.format(date), locale, today)) !== JSON.stringify(day))
          throw new Error(`${style.format(date)} in ${locale}`);
    }
    for (const digits of [1, 12, 123, 1234, 12345, 123456, 1234567, -7654321]) {
      for (const number of [1, 10, 100, 1000].map((scale) => digits / scale)) {
        expect(parseNumber(number.toLocaleString(locale), locale), locale).toBe(String(number));
      }
    }
  }
});

test("numbers", () => {
  const cases: [string, string, string | undefined][] = [
    ["1.234,56", "en", "1234.56"],
    ["1,234.56", "de", "1234.56"],
    ["1.234", "de", "1234"],
    ["1.234", "en", "1.234"],
    ["0.125", "de", "0.125"],
    ["12,5", "en", "12.5"],
    ["€ 1.200,-", "de", "1200"],
    ["12345678901234567890", "en", "12345678901234567890"],
    ["1.2.3", "de", undefined],
    ["1,23.4", "en", undefined],
    ["12 or 13", "en", undefined],
    ["", "en", undefined],
  ];
  for (const [text, locale, number] of cases) expect.soft(parseNumber(text, locale), text).toBe(number);
});

test("yes and no", () => {
  expect(["Yes", "ja", "Sí", "on", "true"].map(parseYesNo)).toEqual(Array(5).fill(true));
  expect(["No", "nein", "aus", "false", ""].map(parseYesNo)).toEqual(Array(5).fill(false));
  expect(parseYesNo("perhaps")).toBeUndefined();
});

test("options match tolerantly, and never by a guess", () => {
  const names = ["Müller", "Meier", "user10", "Not paid", "Dark green", "Light green", "C#", "C++", "Editors", "Nein"];
  const options = names.map((name, i) => ({ names: [name], value: `v${i}` }));
  const match = (wanted: string) => matching(wanted, options).map((option) => option.names[0]);
  expect(["mueller", "MULLER", "v0"].flatMap(match)).toEqual(Array(3).fill("Müller"));
  expect(["dark", "editor", "no", "c#"].flatMap(match)).toEqual(["Dark green", "Editors", "Nein", "C#"]);
  expect(match("green")).toEqual(["Dark green", "Light green"]);
  expect(["Maier", "user1", "paid", "C"].flatMap(match)).toEqual([]);
  expect(nearest("Maier", options)[0]).toBe("Meier");
});

test("a list is split around the names of its options", () => {
  const known = ["Korea, Republic of", "Trinidad and Tobago"];
  const split = splitList("Chile, Korea, Republic of; Trinidad and Tobago und Peru", (part) => known.includes(part));
  expect(split).toEqual(["Chile", ...known, "Peru"]);
});
