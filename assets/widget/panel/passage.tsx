import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Citation } from "../protocol.gen.ts";
import { Icon, IconButton } from "./icon.tsx";
import { draw } from "./markdown.tsx";
import { useSurroundings } from "./surroundings.ts";
import { type Lex, useLex } from "./tokens.ts";

function plain(markdown: string, lex: Lex): string {
  const parts: string[] = [];
  draw(lex(markdown), (text) => parts.push(text));
  return parts.join("");
}

/**
 * Says for each unit of the passage's drawn text whether it is quoted. Only letters and digits are
 * compared, because a quote may begin or end in the middle of Markdown syntax.
 */
function quoted({ passage, quotes = [] }: Citation, lex: Lex): boolean[] {
  const text = plain(passage, lex);
  const letters = (source: string) => [...source.matchAll(/[\p{L}\p{N}\p{M}]/gu)];
  const places = letters(text).flatMap(({ 0: letter, index }) => letter.split("").map((_, unit) => index + unit));
  const haystack = places.map((place) => text[place]).join("");
  const marks = new Array<boolean>(text.length).fill(false);
  for (const quote of quotes) {
    const needle = letters(plain(quote, lex)).join("");
    const at = needle ? haystack.indexOf(needle) : -1;
    if (at < 0) continue;
    const end = (places[at + needle.length - 1] ?? 0) + 1;
    marks.fill(true, places[at], end + (/^[.!?)%"”]*/.exec(text.slice(end))?.[0].length ?? 0));
  }
  return marks;
}

function drawPassage(citation: Citation, lex: Lex) {
  const marks = quoted(citation, lex);
  let offset = 0;
  return draw(lex(citation.passage), (text) => {
    const runs = [];
    for (let from = 0, to = 1; from < text.length; to++) {
      if (to < text.length && marks[offset + to] === marks[offset + from]) continue;
      runs.push(marks[offset + from] ? <mark>{text.slice(from, to)}</mark> : text.slice(from, to));
      from = to;
    }
    offset += text.length;
    return runs;
  });
}

/** Passage shows what a citation rests on, with the supporting words marked. */
export function Passage({ citation, close }: { citation: Citation; close(): void }) {
  const { t, lexing } = useSurroundings();
  const card = useRef<HTMLElement>(null);
  const { title, section, passage, quotes, locale } = citation;
  const lex = useLex(lexing, passage);
  const body = useMemo(() => drawPassage(citation, lex), [passage, quotes, lex]);
  useLayoutEffect(() => {
    card.current?.focus({ preventScroll: true });
    card.current?.scrollIntoView({ block: "nearest" });
  }, [passage, lex]);

  function escapes(event: KeyboardEvent) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    close();
  }
  return (
    <figure class="card passage" ref={card} tabIndex={-1} aria-label={t("source", { title })} onKeyDown={escapes}>
      <div class="card-head">
        <Icon name="page" />
        <span lang={locale}>
          <b>{title}</b>
          {section && section !== title && ` › ${section}`}
        </span>
        <IconButton icon="close" label={t("closeSource")} onClick={close} />
      </div>
      <div class="prose" lang={locale}>
        {body}
      </div>
    </figure>
  );
}
