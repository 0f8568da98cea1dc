import type { Token } from "marked";
import { useLayoutEffect, useState } from "preact/hooks";

export type Lex = (markdown: string) => Token[];

/** Anything that Markdown would not read as plain paragraphs. */
const syntax = /[*_`~|\\[<]|&#?\w+;| {2}\n|^(\s*([-+#>=]|\d+[.)])| {4}|\t)/m;

const paragraphs: Lex = (text) =>
  text
    .trim()
    .split(/\n\s*\n/)
    .map((raw) => ({ type: "paragraph", raw, tokens: [{ type: "text", raw, text: raw }] }));

/** Lexing is the Markdown lexer, which arrives when it is first asked for. */
export interface Lexing {
  lex?: Lex;
  load(): Promise<void>;
}

/** Without the library, or when deep nesting exhausts its stack, a text is shown as it was written. */
export function createLexing(): Lexing {
  const lexing: Lexing = {
    async load() {
      const library = await import("./lexer.ts").catch((error) => console.error("Lotse could not load a part.", error));
      lexing.lex ??= (markdown) => {
        try {
          return (library?.lex ?? paragraphs)(markdown);
        } catch {
          return paragraphs(markdown);
        }
      };
    },
  };
  return lexing;
}

/** For the moment that the library is on its way, the syntax is hidden rather than shown raw. */
const provisional: Lex = (markdown) => paragraphs(markdown.replace(/[*`#|]|-{3,}/g, ""));

/** Returns what turns this text into tokens, and draws the component again when that changes. */
export function useLex(lexing: Lexing, markdown: string): Lex {
  const [, loaded] = useState(false);
  const waiting = !lexing.lex && syntax.test(markdown);
  useLayoutEffect(() => {
    if (waiting) lexing.load().then(() => loaded(true));
  }, [waiting]);
  return lexing.lex ?? (waiting ? provisional : paragraphs);
}
