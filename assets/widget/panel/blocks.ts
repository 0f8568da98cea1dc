// The panel reads Markdown itself: a library that knows tables would take a quarter of the script's size budget.
// A test compares the two. HTML and link definitions stay text.
import { inlines, type Piece, type Tagged } from "./inlines.ts";

const fence = /^ *(`{3,}(?!.*`)|~{3,})/;
const heading = /^ {0,3}#{1,6} +(.*?)(?: #+)? *$/;
const underline = /^ {0,3}(=+|-+) *$/;
const rule = /^ {0,3}([-*_])( *\1){2,} *$/;
const quote = /^ {0,3}> ?/;
const item = /^ {0,3}(?:[-*+]|(\d{1,9})[.)])(?: {1,4}|$)/;
/** "3. Mai" at the start of a line goes on with its paragraph. */
const firstItem = /^ {0,3}([-*+]|1[.)]) +\S/;
const divider = /^(?=.*\|) *\|?( *:?-+:? *(\||$))+ *$/;

/** Quotes and lists within each other end here, so that no text can exhaust the stack. */
const deepest = 12;

const indent = (line: string) => line.search(/\S/);
const interrupts = (line: string) =>
  indent(line) < 0 || [fence, heading, rule, quote, firstItem].some((p) => p.test(line));
const dedent = (line: string, width: number) => line.slice(Math.min(width, Math.max(0, indent(line))));
const cells = (row: string) =>
  row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll("\\|", "|"));

function table([head = "", dashes = "", ...rows]: string[]): Piece[] {
  const row = (tag: string, line: string) => ({
    tag: "tr",
    children: cells(dashes).map((dash, column) => ({
      tag,
      children: inlines(cells(line)[column] ?? ""),
      attributes: { class: dash.endsWith(":") ? (dash[0] === ":" ? "center" : "right") : undefined },
    })),
  });
  return [
    { tag: "thead", children: [row("th", head)] },
    { tag: "tbody", children: rows.map((line) => row("td", line)) },
  ];
}

function blocks(lines: string[], depth: number): Tagged[] {
  const found: Tagged[] = [];
  const add = (tag: string, children: Piece[], attributes?: Tagged["attributes"]) =>
    found.push({ tag, children, attributes });
  let at = 0;
  /** This line, and those after it that pass. */
  function take(passes: (line: string) => boolean): string[] {
    const from = at++;
    while (at < lines.length && passes(lines[at] ?? "")) at++;
    return lines.slice(from, at);
  }
  function atTable(): boolean {
    const next = lines[at + 1] ?? "";
    return divider.test(next) && cells(next).length === cells(lines[at] ?? "").length;
  }
  const continues = (line: string) => indent(lines[at - 1] ?? "") >= 0 && !interrupts(line);

  while (at < lines.length) {
    const line = lines[at] ?? "";
    const margin = indent(line);
    const ticks = fence.exec(line)?.[1];
    const title = heading.exec(line)?.[1];
    const bullet = depth < deepest && item.exec(line);
    if (margin < 0) at++;
    else if (ticks) {
      const code = take((next) => !next.trim().startsWith(ticks)).slice(1);
      add("pre", [code.map((next) => dedent(next, margin)).join("\n")]);
      at++;
    } else if (margin > 3) {
      const code = take((next) => indent(next) < 0 || indent(next) > 3);
      add("pre", [
        code
          .map((next) => next.slice(4))
          .join("\n")
          .trimEnd(),
      ]);
    } else if (title || rule.test(line)) {
      if (title) add("p", inlines(title), { class: "heading" });
      else add("hr", []);
      at++;
    } else if (depth < deepest && quote.test(line)) {
      const quoted = take((next) => quote.test(next) || continues(next));
      add(
        "blockquote",
        blocks(
          quoted.map((next) => next.replace(quote, "")),
          depth + 1,
        ),
      );
    } else if (bullet) {
      const [{ length }, number] = bullet;
      // Two spaces nest under "1." too, which is how models write it.
      const [, ...rest] = take(
        (next) => indent(next) < 0 || indent(next) > margin + 1 || (continues(next) && !item.test(next)),
      );
      const tag = number ? "ol" : "ul";
      if (found.at(-1)?.tag !== tag) add(tag, [], number ? { start: Number(number) } : undefined);
      const children = blocks([line.slice(length), ...rest.map((next) => dedent(next, length))], depth + 1);
      found.at(-1)?.children.push({ tag: "li", children });
    } else if (atTable()) {
      add("table", table(take((next) => divider.test(next) || !interrupts(next))));
    } else {
      const text = take((next) => !interrupts(next) && !underline.test(next) && !atTable());
      const underlined = underline.test(lines[at] ?? "");
      add(
        "p",
        inlines(
          text
            .map((next) => next.trimStart())
            .join("\n")
            .trim(),
        ),
        underlined ? { class: "heading" } : undefined,
      );
      if (underlined) at++;
    }
  }
  return found;
}

export function parse(markdown: string): Piece[] {
  return blocks(markdown.replace(/^\t+/gm, (tabs) => "    ".repeat(tabs.length)).split(/\r?\n/), 0);
}
