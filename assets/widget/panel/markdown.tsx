import type { MarkedToken, Token, Tokens } from "marked";
import type { ComponentChildren } from "preact";

/** Leaf draws a stretch of plain text. It is called in reading order. */
export type Leaf = (text: string) => ComponentChildren;

const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: "\u00a0" };

/** Draws Markdown with a closed set of elements, none of which has an address: it cannot load or link anything. */
export function draw(tokens: Token[], leaf: Leaf): ComponentChildren[] {
  return tokens.map((token) => drawToken(token as MarkedToken, leaf));
}

function drawToken(token: MarkedToken, leaf: Leaf): ComponentChildren {
  const inner = () => ("tokens" in token && token.tokens ? draw(token.tokens, leaf) : undefined);
  switch (token.type) {
    case "space":
      return null;
    case "paragraph":
      return <p>{inner()}</p>;
    case "heading":
      return <p class="heading">{inner()}</p>;
    case "blockquote":
      return <blockquote>{inner()}</blockquote>;
    case "strong":
      return <strong>{inner()}</strong>;
    case "em":
      return <em>{inner()}</em>;
    case "del":
      // One tilde more often means "about" than "struck out".
      return token.raw.startsWith("~~") ? <del>{inner()}</del> : leaf(token.raw);
    case "codespan":
      return <code>{leaf(token.text)}</code>;
    case "code":
      return <pre>{leaf(token.text)}</pre>;
    case "br":
      return <br />;
    case "hr":
      return <hr />;
    case "list": {
      const items = token.items.map((item, index) => <li key={index}>{draw(item.tokens, leaf)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "table":
      return drawTable(token, leaf);
    case "link":
      if (!token.raw.startsWith("[")) return leaf(token.raw);
      // The address is shown as text, so that words cannot stand for a place they do not name.
      return [inner(), token.href !== token.text && /^https?:|\uE000/.test(token.href) && leaf(` (${token.href})`)];
    case "image":
    case "escape":
      return leaf(token.text);
    case "text":
      return inner() ?? leaf(token.text.replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (raw, name) => entities[name] ?? raw));
    case "def":
      return <p>{leaf(token.raw)}</p>;
    default:
      return "block" in token && token.block ? <p>{leaf(token.raw.trim())}</p> : leaf(token.raw);
  }
}

function drawTable({ header, rows }: Tokens.Table, leaf: Leaf) {
  const row = (Cell: "th" | "td", cells: Tokens.TableCell[]) => (
    <tr>
      {cells.map(({ tokens, align }, index) => (
        <Cell key={index} class={align ?? undefined}>
          {draw(tokens, leaf)}
        </Cell>
      ))}
    </tr>
  );
  return (
    <table>
      <thead>{row("th", header)}</thead>
      <tbody>{rows.map((cells) => row("td", cells))}</tbody>
    </table>
  );
}
