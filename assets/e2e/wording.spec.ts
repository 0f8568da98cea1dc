import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { mend } from "../widget/panel/mend.ts";

for (const folder of ["locales", "locales/screens", "locales/skills"]) {
  test(`each translation in ${folder} has every text, with the same placeholders`, () => {
    const shape = (language: string) => {
      const table: Record<string, string> = JSON.parse(
        readFileSync(new URL(`../${folder}/${language}.json`, import.meta.url), "utf8"),
      );
      return Object.fromEntries(
        Object.entries(table).map(([key, text]) => [key, text.trim() && (text.match(/\{\w+\}/g) ?? []).sort()]),
      );
    };
    expect(shape("de")).toEqual(shape("en"));
    expect(shape("es")).toEqual(shape("en"));
  });
}

test("half-written Markdown is mended", () => {
  const cases = [
    ["The fee is **210", "The fee is **210**"],
    ["The fee is **210*", "The fee is **210**"],
    ["The fee is **", "The fee is"],
    ["It is **very *much ", "It is **very *much***"],
    ["Type `a*b", "Type `a*b`"],
    ["3*4 and 5 * 6", "3*4 and 5 * 6"],
    ["* one", "* one"],
    ["Steps:\n-", "Steps:"],
    ["Steps:\n1.", "Steps:"],
    ["See [the form](https://exa", "See the form"],
    ["Fees:\n\n| Permit | Fee |\n| --", "Fees:\n"],
    ["```\na **b", "```\na **b"],
    ["```\na\n```", "```\na\n```"],
  ];
  expect(cases.map(([text = ""]) => [text, mend(text)])).toEqual(cases);
});
