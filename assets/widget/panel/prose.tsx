import { useMemo } from "preact/hooks";
import type { Citation, Pills } from "../protocol.gen.ts";
import { parse } from "./blocks.ts";
import { Anchor, PointerChip } from "./chips.tsx";
import { nameOf } from "./citation.ts";
import { draw } from "./markdown.ts";
import { mend } from "./mend.ts";
import { useSurroundings } from "./surroundings.ts";

/**
 * Markdown closes "**Fee.**" only before a space or punctuation, so a citation is given this
 * punctuation mark in front for the parser's sake. It also takes the place of a space that could wrap.
 */
const separator = "\u2E31";
const reference = /\u2E31?\uE000([a-z]\d+)\uE001/;

interface ProseProps {
  markup: string;
  pills: Pills;
  unfinished: boolean;
  cite(citation: Citation, click: MouseEvent): void;
}

/** Prose is an answer's text. The references that the server resolved are the only live things in it. */
export function Prose({ markup, pills, unfinished, cite }: ProseProps) {
  const { t } = useSurroundings();
  const markdown = (unfinished ? mend(markup) : markup).replace(/ ?\uE000c/g, `${separator}\uE000c`);
  const pieces = useMemo(() => parse(markdown), [markdown]);

  function resolved(name: string) {
    const index = Number(name.slice(1));
    const citation = name[0] === "c" && pills.citations?.[index];
    const pointer = name[0] === "p" && pills.pointers?.[index];
    const link = name[0] === "l" && pills.links?.[index];
    const flag = name[0] === "f" && pills.flags?.[index];
    if (pointer) return <PointerChip pointer={pointer} kind="chip" />;
    if (link) return <Anchor url={link.url}>{link.label || link.url}</Anchor>;
    if (flag) {
      return (
        <mark class="flag" title={t("flag")}>
          {flag}
          <span class="unseen"> ({t("flag")})</span>
        </mark>
      );
    }
    if (!citation) return null;
    const label = t("numberedSource", { number: index + 1, title: nameOf(citation) });
    return (
      <button type="button" class="cite" aria-label={label} title={label} onClick={(click) => cite(citation, click)}>
        {index + 1}
      </button>
    );
  }

  const leaf = (text: string) => text.split(reference).map((part, index) => (index % 2 ? resolved(part) : part));
  return <div class="prose">{draw(pieces, leaf)}</div>;
}
