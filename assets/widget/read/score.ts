// How well a question names an element. Scores fall in the bands that page.Element documents.

import { memo } from "./strings";
import { FILLER, HANDLING, hintOf, LOCATING, likeness, wordsOf } from "./words";

export interface Candidate {
  name: string;
  label: string;
  /** The hint that fits it: "button", "field", "zone". */
  noun: string;
  /** The text around it. Called only when the name matches in part. */
  context: () => string;
}

export interface Match {
  score: number;
  /** The question is only a part of the name, so the score holds only if few names share that part. */
  partial?: boolean;
  /** The question names its kind. */
  fits?: boolean;
}

const MAX_WORDS = 60;

const isContent = (word: string): boolean => !FILLER.has(word) && !LOCATING.has(word) && !hintOf(word);

/** "Form", "area" and "entry" are also everyday words. */
const isSureHint = (word: string): boolean => /^(button|link|field|tab|checkbox|dropdown)$/.test(hintOf(word) ?? "");

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

export class Query {
  private readonly words: string[];
  private readonly content: string[];
  private readonly hints: string[];
  private readonly locating: boolean;
  /** A question, as opposed to a few search words. */
  private readonly sentence: boolean;
  private readonly likenesses = memo<string, number[]>();
  private readonly split = memo<string, string[]>();
  private readonly phrase: string;

  constructor(text: string) {
    this.words = wordsOf(text).slice(0, MAX_WORDS);
    this.phrase = this.words.join(" ");
    this.locating = this.words.some((word) => LOCATING.has(word) || isSureHint(word));
    this.sentence = this.words.filter((word) => FILLER.has(word)).length > 2;
    const hinting = this.locating || !this.sentence;
    this.content = [...new Set(this.words.filter((word) => isContent(word) || (!hinting && hintOf(word))))];
    this.hints = hinting ? this.words.flatMap((word) => hintOf(word) ?? []) : [];
  }

  match({ name, label, noun, context }: Candidate): Match {
    const all = this.split(name, () => wordsOf(name));
    const { phrase } = this;
    // A label starts with its name.
    if (
      phrase !== "" &&
      phrase.startsWith(all.join(" ")) &&
      (phrase === all.join(" ") || phrase === wordsOf(label).join(" "))
    )
      return { score: 1 };
    const fits = this.hints.includes(noun);
    if (!this.content.length) {
      // A label may itself be a filler or role word: "Where is the Show button?"
      const held = all.some((word) => word.length > 2) && ` ${phrase} `.includes(` ${all.join(" ")} `);
      const asks = this.locating && phrase.indexOf(all[0] ?? "") > 0;
      return { score: held && asks ? (fits ? 0.9 : 0.8) : fits ? 0.3 : 0 };
    }

    const inName = this.best(all);
    const hits = inName.filter(Boolean);
    if (!hits.length) return { score: 0 };
    // A count in the name need not be asked for.
    const own = all.filter((word) => isContent(word) && (/\D/.test(word) || this.content.includes(word)));
    const ofName = own.map((word) => Math.max(...this.likenessTo(word)));
    const covered = mean(ofName.map((value) => (value > 0.5 ? 1 : value)));
    const named = Math.min(hits.length, ofName.filter(Boolean).length);

    const around = hits.length < inName.length ? this.best(wordsOf(context())) : [];
    const handling = (i: number) => this.locating && HANDLING.has(this.content[i] ?? "");
    const explained = inName.map((value, i) => value || ((around[i] ?? 0) > 0.5 ? 0.8 : handling(i) ? 0.7 : 0));
    const borrowed = explained.some((value, i) => value && !inName[i] && !handling(i));
    const open = explained.filter((value) => !value).length;
    const unasked = all.filter((word) => !isContent(word) && !this.words.includes(word)).length;
    const quality = mean(explained) * (this.hints.length && !fits ? 0.8 : 1) * (unasked ? 0.9 : 1);
    const band = (low: number, high: number, share: number) => ({ score: low + (high - low) * share, fits });

    // Words found only near an element tell twins apart. They do not make a question one about the page.
    const stray = named < 2 && hits.length < inName.length && !this.locating && this.sentence;
    if (!stray && covered === 1) {
      if (!open) return band(0.8, 1, quality ** 2);
      if (named > 1) return band(0.8, 0.88, quality);
      if (fits) return open < 3 ? band(0.8, 0.84, quality) : band(0.5, 0.7, quality);
      if (open === 1 && this.locating) return band(0.5, 0.7, quality);
    } else if (!stray && !open) {
      if (borrowed || Math.max(...hits) <= 0.5) return band(0.5, 0.78, quality * covered);
      return { ...band(0.8, 0.9, quality * covered), partial: true };
    } else if (named > 1 && open <= named) return band(0.45, 0.78, quality * covered);
    return band(0.15, 0.45, quality * (0.5 + covered / 2));
  }

  asksFor(noun: string): boolean {
    return this.hints.includes(noun);
  }

  /** For each content word of the question, its best likeness among these words. */
  private best(words: string[]): number[] {
    const rows = words.map((word) => this.likenessTo(word));
    return this.content.map((_, i) => rows.reduce((most, row) => Math.max(most, row[i] ?? 0), 0));
  }

  private likenessTo(word: string): number[] {
    return this.likenesses(word, () => this.content.map((asked) => (FILLER.has(word) ? 0 : likeness(asked, word))));
  }
}
