import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Citation } from "../protocol.gen.ts";
import { parse } from "./blocks.ts";
import { nameOf, pageOf, sectionOf } from "./citation.ts";
import { Icon, IconButton } from "./icon.tsx";
import { draw } from "./markdown.ts";
import { useScreenWords } from "./screen-words.ts";
import { useSurroundings } from "./surroundings.ts";

function plain(markdown: string): string {
  const parts: string[] = [];
  draw(parse(markdown), (text) => parts.push(text));
  return parts.join("");
}

/**
 * Says for each unit of the passage's drawn text whether it is quoted. Only letters and digits are
 * compared, because a quote may begin or end in the middle of Markdown syntax.
 */
function quoted({ passage, quotes = [] }: Citation): boolean[] {
  const text = plain(passage);
  const letters = (source: string) => [...source.matchAll(/[\p{L}\p{N}\p{M}]/gu)];
  const places = letters(text).flatMap(({ 0: letter, index }) => letter.split("").map((_, unit) => index + unit));
  const haystack = places.map((place) => text[place]).join("");
  const marks = new Array<boolean>(text.length).fill(false);
  for (const quote of quotes) {
    const needle = letters(plain(quote)).join("");
    const at = needle ? haystack.indexOf(needle) : -1;
    if (at < 0) continue;
    const end = (places[at + needle.length - 1] ?? 0) + 1;
    marks.fill(true, places[at], end + (/^[.!?)%"”]*/.exec(text.slice(end))?.[0].length ?? 0));
  }
  return marks;
}

function drawPassage(citation: Citation) {
  const marks = quoted(citation);
  let offset = 0;
  return draw(parse(citation.passage), (text) => {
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

/** This file is served from assets/ below the server's base address. A PDF viewer opens at the page. */
function originalAddress(original: string, page?: number): string {
  const address = new URL(original.replace(/^\/*/, "../"), import.meta.url);
  if (page) address.hash ||= `page=${page}`;
  return address.href;
}

/** Passage shows what a citation rests on, with the supporting words marked. */
export default function Passage({ citation, close }: { citation: Citation; close(): void }) {
  const { t } = useSurroundings();
  const say = useScreenWords();
  const card = useRef<HTMLElement>(null);
  const { passage, quotes, locale, original } = citation;
  const title = nameOf(citation);
  const body = useMemo(() => drawPassage(citation), [passage, quotes]);
  useLayoutEffect(() => {
    card.current?.focus({ preventScroll: true });
    card.current?.scrollIntoView({ block: "nearest" });
  }, [passage]);

  function escapes(event: KeyboardEvent) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    close();
  }
  return (
    <figure class="card passage" ref={card} tabIndex={-1} aria-label={say("source", { title })} onKeyDown={escapes}>
      <div class="card-head">
        <Icon name="page" />
        <span lang={locale}>
          <b>{title}</b>
          {sectionOf(citation)}
        </span>
        <IconButton icon="close" label={say("closeSource")} onClick={close} />
      </div>
      <div class="prose" lang={locale}>
        {body}
      </div>
      {(citation.page || original) && (
        <div class="card-body row">
          <span class="muted spacer">{pageOf(citation, t)}</span>
          {original && (
            <a class="button" href={originalAddress(original, citation.page)} target="_blank" rel="noopener noreferrer">
              <Icon name="link" />
              {say("openOriginal")}
            </a>
          )}
        </div>
      )}
    </figure>
  );
}
