// A bundle of its own, and the largest library: it is fetched when a text first has Markdown syntax.
import { Lexer, type Token } from "marked";

export function lex(markdown: string): Token[] {
  return Lexer.lex(markdown, { gfm: true });
}
