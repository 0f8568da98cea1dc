import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { marked } from "marked";
import { parse } from "../widget/panel/blocks.ts";
import type { Piece } from "../widget/panel/inlines.ts";

const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

function html(piece: Piece): string {
  if (typeof piece === "string") return piece.replace(/[&<>"']/g, (character) => entities[character] ?? "");
  const { tag, children, attributes: { start = 1, class: kind } = {} } = piece;
  const name = kind === "heading" ? "h" : tag;
  const attribute = start !== 1 ? ` start="${start}"` : kind && name !== "h" ? ` align="${kind}"` : "";
  return `<${name}${attribute}>${children.map(html).join("")}</${name}>`;
}

/** Evens out what the panel draws differently on purpose: it has one kind of heading, no tight lists and no links. */
const even = (markup: string) =>
  markup
    .replace(/<a href="([^"]*)"[^>]*>(.*?)<\/a>/g, (_, to, text) =>
      to === text || !/^http/.test(to) ? text : `${text} (${to})`,
    )
    .replace(/(<\/?h)\d/g, "$1")
    .replace(/<pre><code[^>]*>(.*?)<\/code>/gs, "<pre>$1")
    .replace(/<\/?p>/g, "¶")
    .replace(/<\/[bh]r>|<tbody><\/tbody>| align="left"/g, "")
    .replace(/[\s¶]*(<\/?(?:li|[ou]l|h|hr|br|pre|blockquote|t\w+)\b[^>]*>)[\s¶]*/g, "$1")
    .replace(/\s*¶[\s¶]*/g, "¶")
    .replace(/^¶|¶$/g, "");

const ours = (markdown: string) => even(parse(markdown).map(html).join(""));
const agree = (markdown: string) =>
  expect.soft(ours(markdown), markdown).toBe(even(marked.parse(markdown, { async: false })));

test("Markdown is read as marked reads it", () => {
  for (const markdown of [
    "***both*** and **bold *within* bold** and *a**b**c* and __under__ _one_ ~~gone~~",
    "snake_case_name, 3 * 4 * 5, **unclosed, \\*escaped\\*, **Fee:** 5 €, **(a)**, a &amp; b",
    "`a*b*c`, ``a ` b``, [the **form**](https://example.org/a_(b)), https://example.org/_a_/b",
    "one  \ntwo\\\nthree\nfour",
    "Am\n3. Mai ist es so weit.",
    "Steps:\n1. One\n   - inner\n   - inner\n2. Two\n\n   More.\n3. Three\nlazy\n\nAfter",
    "4. four\n5. five\n\n* a\n    * b\n        * c\n* d",
    "1. Run:\n   ```sh\n   a **b**\n\n   c\n   ```\n2. Done",
    "Title\n=====\nText\n\n## Two ##\n---\n#hashtag\n\n* * *",
    "> quoted\nlazy\n> - item\n\n    indented\n    code",
    "Fees:\n| Permit | Fee | Note |\n|:--|--:|:-:|\n| a \\| b | **2** |\n| c | 3 | 4 | 5 |\n\nAfter",
    "a | b\n--- | ---\n1 | 2",
  ]) {
    agree(markdown);
  }
  const folder = join(import.meta.dirname, "../demo/content/knowledge");
  for (const name of readdirSync(folder)) agree(readFileSync(join(folder, name), "utf8").replace(/^---.*?---\n/s, ""));
});

test("any mixture of syntax keeps its words, in order", () => {
  const marks = [
    "*",
    "**",
    "_",
    "~~",
    "`",
    " ",
    "\n",
    "\n\n",
    "\n- ",
    "\n  ",
    "\n> ",
    "\n# ",
    "[",
    "]",
    "\\",
    "\t",
    "\n---\n",
  ];
  let seed = 1;
  const next = () => {
    seed = (seed * 48271) % 2147483647;
    return marks[seed % marks.length];
  };
  const text = (piece: Piece): string => (typeof piece === "string" ? piece : piece.children.map(text).join(""));
  const lost: string[] = [];
  for (let round = 0; round < 2000; round++) {
    const markdown = [..."abcdefghijklmnop"].map((letter) => `${letter}${next()}${next()}`).join("");
    if (
      parse(markdown)
        .map(text)
        .join("")
        .replace(/[^a-z]/g, "") !== "abcdefghijklmnop"
    )
      lost.push(markdown);
  }
  expect(lost).toEqual([]);
  expect(ours(`${"> - ".repeat(5000)}deep`)).toContain("deep");
});
