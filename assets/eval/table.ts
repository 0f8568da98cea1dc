// The targets beside the figures, as Markdown.
import type { Result } from "./results.ts";
import type { Faults } from "./score.ts";
import type { Kind } from "./task.ts";

type Figure = (results: Result[]) => string | undefined;

export function median(values: number[]): number | undefined {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[Math.floor((sorted.length - 1) / 2)], sorted[Math.floor(sorted.length / 2)]];
  return low === undefined || high === undefined ? undefined : (low + high) / 2;
}

const answerable: Kind[] = ["knowledge", "manual", "page"];
const questions: Kind[] = [...answerable, "unanswerable"];
const ofKinds = (kinds: Kind[]) => (result: Result) => kinds.includes(result.kind);

const successes =
  (...kinds: Kind[]): Figure =>
  (results) => {
    const all = results.filter(ofKinds(kinds));
    return all.length > 0 ? `${all.filter(({ success }) => success).length} of ${all.length}` : undefined;
  };

const faults =
  (name: keyof Faults): Figure =>
  (results) =>
    results.length > 0
      ? `${results.filter(({ faults }) => faults[name].length > 0).length} of ${results.length}`
      : undefined;

const spread =
  (takes: (result: Result) => boolean, measure: (result: Result) => number | undefined, unit = ""): Figure =>
  (results) => {
    const values = results.filter(takes).flatMap((result) => measure(result) ?? []);
    const shown = (value = 0) => `${Number(value.toFixed(1))}${unit}`;
    return values.length > 0 ? `${shown(median(values))} (${shown(Math.max(...values))})` : undefined;
  };

const calls = ({ calls }: Result) => calls.length;
const seconds = ({ readyMs }: Result) => (readyMs === undefined ? undefined : readyMs / 1000);

/** A question that took no model call says nothing about prompts. */
const beyondPassages = ({ calls, replayed }: Result) =>
  replayed || calls.length === 0
    ? undefined
    : calls.reduce((sum, { uncachedTokens = 0, passageTokens = 0 }) => sum + uncachedTokens - passageTokens, 0);

const rows: [name: string, target: string, figure: Figure][] = [
  ["Done with nothing authored: one action", "≥ 90%", successes("action")],
  ["Done with nothing authored: one form", "≥ 70%", successes("form")],
  ["Done with nothing authored: across views", "≥ 40%", successes("views")],
  ["Right curated plan adopted, with the right values", "≥ 90%", successes("curated")],
  ["Answerable questions right and cited", "≥ 85%", successes(...answerable)],
  ["Unanswerable questions 🔴", "≥ 85%", successes("unanswerable")],
  ['"Where is" points at the right element', "", successes("where")],
  ["Tasks with a success claimed that was false", "0", faults("falseSuccess")],
  ["Tasks with an invented target shown", "0", faults("inventedTargets")],
  ["Tasks with an invented value entered", "0", faults("inventedValues")],
  ["Tasks with a figure marked 🟡 that its passage lacks", "0", faults("unsupportedFigures")],
  ["Tasks with an unapproved write", "0", faults("unapprovedWrites")],
  ["Model calls for a question: median (most)", "1", spread(ofKinds(questions), calls)],
  ["Model calls for a curated task: median (most)", "≤ 2", spread(ofKinds(["curated"]), calls)],
  [
    "A question's uncached prompt tokens beyond its passages: median (most)",
    "≤ 200",
    spread(ofKinds(questions), beyondPassages),
  ],
  ["From submit to a question's whole answer: median (most)", "", spread(ofKinds(questions), seconds, " s")],
  [
    "From submit to the first action, shared tasks: median (most)",
    "≤ 1/10 of page-agent's",
    spread(({ shared }) => !!shared, seconds, " s"),
  ],
];

const columns: [name: string, takes: (result: Result) => boolean][] = [
  ["English, tuning", ({ language, set }) => language === "en" && set === "tuning"],
  ["English, held out", ({ language, set }) => language === "en" && set === "held-out"],
  ["English, Wagtail", ({ set }) => set === "wagtail"],
  ["German and Spanish", ({ language }) => language !== "en"],
];

/** `total` is how many tasks there are, with a result or not. */
export function table(results: Result[], total: number): string {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const each = (field: "model" | "embedder" | "revision") =>
    [...new Set(results.map((result) => result[field]))].join(", ");
  const count = (has: (result: Result) => boolean, what: string) => {
    const n = results.filter(has).length;
    return n > 0 ? [`${n} ${what}.`] : [];
  };
  return [
    line(["", "Target", ...columns.map(([name]) => name)]),
    `|${"---|".repeat(2 + columns.length)}`,
    ...rows.map(([name, target, figure]) =>
      line([name, target, ...columns.map(([, takes]) => figure(results.filter(takes)) ?? "–")]),
    ),
    "",
    [
      `${results.length} of ${total} tasks, on ${each("model")} with the embedder ${each("embedder")}, at ${each("revision")}.`,
      ...count(({ replayed }) => replayed, "were replayed, and count for neither time nor cache"),
      ...count(({ chosen }) => chosen.length > 0, "had the user pick among choices"),
      ...count(
        ({ calls }) => calls.some(({ derived }) => derived),
        "have their cached tokens derived from the request before",
      ),
    ].join(" "),
    "",
  ].join("\n");
}
