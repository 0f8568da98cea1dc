/** Piece is text or an element. No element has an address, so Markdown cannot load or link anything. */
export type Piece = string | Tagged;

export interface Tagged {
  tag: string;
  children: Piece[];
  attributes?: { class?: string; start?: number };
}

const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: "\u00a0" };

/** In turn: an escape, code, a link or image, an emphasis mark, a line break, an entity, and a bare address. */
const syntax =
  /\\([!-/:-@[-`{-~])|(?<!`)(`+)(?!`)(.+?)(?<!`)\2(?!`)|(!?)\[([^[\]]*)\]\(((?:[^\s()]|\([^\s()]*\))*)(?: "[^"]*")?\)|(\*+|_+|~~)|( {2}\n|\\\n|<br ?\/?>)|&(amp|lt|gt|quot|#39|nbsp);|https?:\/\/[^\s*<`]*[^\s*<`_~]/gs;

/** A space is 0, punctuation 1 and all else 2. A mark can open where this rises, and close where it falls. */
const weight = (character = " ") => (/\s/.test(character) ? 0 : /[\p{P}\p{S}]/u.test(character) ? 1 : 2);

/** Reads the Markdown within a paragraph. Emphasis pairs up by CommonMark's rules. */
export function inlines(text: string): Piece[] {
  const pieces: Piece[] = [];
  const openers: { run: string; at: number; closes: boolean }[] = [];

  function emphasis(run: string, before: number, after: number) {
    // An underscore inside a word is part of it.
    const either = before === after && (before === 1 || (before === 2 && run[0] !== "_"));
    const closes = before > after || either;
    const opens = before < after || either;
    let rest = run;
    while (closes && rest) {
      const index = openers.findLastIndex(
        (other) =>
          other.run[0] === run[0] &&
          !((opens || other.closes) && (other.run.length + run.length) % 3 === 0 && run.length % 3),
      );
      const opener = openers[index];
      if (!opener) break;
      const marks = pieces[opener.at] as string;
      const used = Math.min(2, marks.length, rest.length);
      const tag = run === "~~" ? "del" : used > 1 ? "strong" : "em";
      pieces.push({ tag, children: pieces.splice(opener.at + 1) });
      pieces[opener.at] = marks.slice(used);
      openers.length = marks.length > used ? index + 1 : index;
      rest = rest.slice(used);
    }
    if (opens && rest) openers.push({ run, at: pieces.length, closes });
    pieces.push(rest);
  }

  let end = 0;
  for (const match of text.matchAll(syntax)) {
    const [raw, escaped, , code, image, label = "", address, run, lineBreak, entity = ""] = match;
    pieces.push(text.slice(end, match.index));
    end = match.index + raw.length;
    if (run) emphasis(run, weight(text[match.index - 1]), weight(text[end]));
    else if (code) pieces.push({ tag: "code", children: [code.replace(/^ (.+) $/, "$1")] });
    else if (lineBreak) pieces.push({ tag: "br", children: [] });
    else if (address === undefined) pieces.push(escaped ?? entities[entity] ?? raw);
    else {
      pieces.push(...inlines(label));
      // The address is shown as text, so that words cannot stand for a place they do not name.
      if (!image && address !== label && /^https?:|\uE000/.test(address)) pieces.push(` (${address})`);
    }
  }
  return [...pieces, text.slice(end)];
}
