/** Makes Markdown that breaks off in mid-sentence look as it will when finished, with no stray syntax. */
export function mend(markdown: string): string {
  const lines = markdown.split("\n");
  if (lines.filter((line) => line.trimStart().startsWith("```")).length % 2 === 1) {
    return markdown.replace(/\n`{1,2}$/, "");
  }
  // A line of syntax alone is ambiguous: a first "-" would turn the line above into a heading.
  while (lines.length > 0 && /^[\s\-*+_=#>`~|:]*$|^\s*\d{1,2}[.)]?\s*$/.test(lines.at(-1) ?? "")) {
    if (lines.at(-1)?.trim() === "```") return lines.join("\n");
    lines.pop();
  }
  // A table's first row is only pipes and words until the next one has come.
  if (lines.at(-1)?.startsWith("|") && !lines.at(-2)?.startsWith("|")) lines.pop();
  const last = (lines.pop() ?? "")
    .replace(/!?\[([^[\]]*)(\](\([^)]*)?)?$/, "$1")
    .replace(/[*`~\s]+$/, "")
    .replace(/(^|\s)_+$/, "");
  return [...lines, last + closers(last)].join("\n");
}

/** The delimiters that a line has opened and not closed, innermost first. */
function closers(line: string): string {
  const open: string[] = [];
  for (const { 0: mark, index } of line.matchAll(/\\.|`|\*\*\*?|\*|~~/g)) {
    const inCode = open[0] === "`";
    if (mark === open[0]) open.shift();
    else if (inCode || mark.startsWith("\\")) continue;
    // Only a mark at the start of a word opens, which leaves bullets and 3*4 alone.
    else if (/[^\p{L}\d]/u.test(line[index - 1] ?? " ") && /\S/.test(line[index + mark.length] ?? ""))
      open.unshift(mark);
  }
  return open.join("");
}
