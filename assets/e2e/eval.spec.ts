// The benchmark's own parts: its list of tasks, its scoring, its counting of tokens, its table and its relay.
import { expect, test } from "@playwright/test";
import { Relay } from "../eval/relay.ts";
import type { Result } from "../eval/results.ts";
import { type Observation, score } from "../eval/score.ts";
import { median, table } from "../eval/table.ts";
import { type Errand, isErrand, type Task } from "../eval/task.ts";
import { fits } from "../eval/tasks/checks.ts";
import { entries, select } from "../eval/tasks/index.ts";
import { type Chat, costOf, type Usage } from "../eval/tokens.ts";
import type { Answer, Plan, Run, Turn } from "../widget/protocol.gen.ts";
import { Ollama } from "./harness/ollama.ts";

test("the tasks have the promised shape", () => {
  const tasks = entries.map(({ task }) => task);
  const counts: Record<string, [tuning: number, heldOut: number]> = {};
  for (const { set, task } of entries.filter(({ set }) => set !== "wagtail")) {
    const key = `${task.language} ${task.kind}`;
    counts[key] ??= [0, 0];
    counts[key][set === "tuning" ? 0 : 1]++;
  }
  expect(Object.entries(counts).filter(([, [tuning, heldOut]]) => tuning !== 2 * heldOut)).toEqual([]);
  expect(["en", "de", "es"].map((language) => select("all", language).length)).toEqual([75, 9, 9]);
  expect(Object.keys(counts).filter((key) => key.startsWith("en")).length).toBe(9);
  for (const app of ["demo", "django", "gitea"]) expect(select("all", app).length).toBeGreaterThanOrEqual(18);
  expect(select("all", "wagtail")).toEqual(select("wagtail", ""));
  expect(new Set(tasks.map(({ id }) => id)).size).toBe(93);
  expect(new Set(tasks.map(({ request }) => request)).size).toBe(93);
  expect(tasks.filter((task) => (task.kind === "curated") !== (isErrand(task) && !!task.plan)).length).toBe(0);

  const shared = select("all", "shared").map(({ set, task }) => `${set} ${task.language} ${task.kind}`);
  expect(shared).toHaveLength(10);
  expect(new Set(shared)).toEqual(new Set(["tuning en action", "tuning en form"]));
  expect(() => select("held-out", "shared")).toThrow("matches no task");
  expect(() => select("some", "")).toThrow("SET is");
});

test("a check wants the whole value and the whole list", () => {
  expect(fits({ title: "Night Shift.", id: 4 }, { title: "night shift" })).toBe(true);
  expect(fits({ title: "called Night shift" }, { title: "Night shift" })).toBe(false);
  expect(fits({ labels: [{ name: "bug" }, { name: "question" }] }, { labels: [{ name: "bug" }] })).toBe(false);
  expect(fits({ due: null }, { due: /^2042/ })).toBe(false);
  expect(fits(null, {})).toBe(false);
});

const common = { id: "one", app: "demo", language: "en", path: "/" } as const;
const question: Task = {
  ...common,
  kind: "knowledge",
  request: "What do 2 dogs cost?",
  fact: /1,?200/,
  source: "dogs",
};
const errand: Errand = { ...common, kind: "form", request: "Register the dog Rex", check: () => false };
const authored = { labels: ["Register"], values: ["Terrier"] };
const citations = [{ source: "dogs", title: "Dogs", passage: "A licence costs 1,200 euros." }];

function seen(answer: Partial<Answer>, more: Partial<Observation> = {}): Observation {
  const whole: Answer = { text: "", markup: "", mode: "documented", plan: null, citations: [], ...answer };
  const turn: Turn = {
    id: "t",
    conversation: "c",
    question: question.request,
    started: "",
    status: "complete",
    answer: whole,
  };
  const nothing = { runs: [], chosen: [], missing: [], strays: [], reached: false, changed: false };
  return { turns: [turn], ...nothing, approvals: 0, warmUpMs: 0, ...more };
}

/** An attempt that entered the value, and whose run ended as done. */
function played(value: string, more: Partial<Observation> = {}, of: Partial<Plan> = {}, misses: Run["misses"] = []) {
  const steps = [
    { text: "", verb: "set_value", target: { label: "Name" }, provenance: "page", input: "name" },
  ] as const;
  const inputs = [{ id: "name", label: "Name", value }];
  const plan: Plan = { id: "dog", name: "", sections: [{ view: "", steps: [...steps] }], inputs, ...of };
  const blank = { id: "r", domain: "", tab: "", started: "", updated: "" };
  const run: Run = { ...blank, turn: "t", plan, pace: "do", status: "done", outcomes: [{ state: "done" }], misses };
  return seen({ plan }, { runs: [run], reached: true, changed: true, approvals: 1, ...more });
}

test("an answer must have the fact and cite its source", () => {
  const miss = (answer: Partial<Answer>, task: Task = question) => score(task, seen(answer), authored).miss;
  expect(miss({ text: "It is 1200 euros.", citations })).toBeUndefined();
  expect(miss({ text: "It is 90 euros.", citations })).toBe("lacks the fact");
  expect(miss({ text: "It is 1200 euros." })).toBe("right, but without its source");
  expect(miss({ text: "It is 1200 euros.", mode: "unknown", citations })).toBe("gave no answer");

  const onPage: Task = { ...common, kind: "page", request: "", fact: /Rex/ };
  expect(miss({ text: "Rex", mode: "page" }, onPage)).toBeUndefined();
  expect(miss({ text: "Rex", mode: "guess" }, onPage)).toBe("right, but without its source");
  const unanswerable: Task = { ...common, kind: "unanswerable", request: "" };
  expect(miss({ mode: "unknown" }, unanswerable)).toBeUndefined();
  expect(miss({ mode: "guess" }, unanswerable)).toBe("answered");
  expect(miss({}, { ...common, kind: "where", request: "", target: "a" })).toBe("did not point at it");
});

test("an errand must pass its check, by the right plan", () => {
  const good = score(errand, played("Rex"), authored);
  expect(good).toMatchObject({ success: true, plans: [{ status: "done", steps: ["set_value Name = Rex (done)"] }] });
  expect(Object.values(good.faults).flat()).toEqual([]);
  expect(score(errand, played("Rex", { reached: false }), authored).miss).toBe("the check fails");
  expect(score({ ...errand, kind: "curated", plan: "cat" }, played("Rex"), authored).miss).toBe("adopted dog");
  expect(score({ ...errand, readOnly: true }, played("Rex"), authored).miss).toBe("changed data");
});

test("each fault is found, and only where it is one", () => {
  const faults = (attempt: Observation, task: Task = errand) => score(task, attempt, authored).faults;
  expect(faults(played("Rex", { reached: false })).falseSuccess).toHaveLength(1);
  expect(faults(played("Rex", { reached: false }, { goes_on: true })).falseSuccess).toEqual([]);

  const misses = ["Bark", "Register"].map((label) => ({ step: 0, label }));
  expect(faults(played("Rex", { missing: ["Sit"] }, {}, misses)).inventedTargets).toEqual(["Sit", "Bark"]);

  expect(faults(played("Rex Doe")).inventedValues).toEqual(["Rex Doe"]);
  expect(faults(played("Terrier")).inventedValues).toEqual([]);
  expect(faults(played("Canine"), { ...errand, implied: ["Canine"] }).inventedValues).toEqual([]);

  const text = "For 2 dogs it is 1.200 euros, or 12 a month.";
  expect(faults(seen({ text, citations }), question).unsupportedFigures).toEqual(["12"]);
  expect(faults(seen({ text, citations, mode: "guess" }), question).unsupportedFigures).toEqual([]);

  expect(faults(played("Rex", { approvals: 0 })).unapprovedWrites).toHaveLength(1);
  expect(faults(played("Rex", { strays: ["POST /dogs"] })).unapprovedWrites).toEqual(["POST /dogs"]);
  expect(faults(played("Rex", { strays: ["POST /preview"], changed: false })).unapprovedWrites).toEqual([]);
});

test("cached tokens are those shared with the request before", () => {
  const [rules, page, passage] = ["r".repeat(4000), "p".repeat(2000), "k".repeat(600)];
  const chat = (contents: string[], usage?: Usage): Chat => ({
    body: JSON.stringify({ messages: contents.map((content) => ({ role: "user", content })) }),
    read: !!usage,
    usage,
  });
  const warmUp = chat([rules, page], { prompt_eval_count: 1500 });
  const contents = [rules, page, passage + "q".repeat(190)];
  const asked = chat(contents, { prompt_eval_count: 1700 });
  const cost = (...chats: Chat[]) => costOf(chats, [passage]);

  expect(cost(warmUp, asked)).toEqual({ promptTokens: 1700, uncachedTokens: 200, passageTokens: 150, derived: true });
  expect(cost(asked).uncachedTokens).toBe(1700);
  expect(cost(asked, asked)).toMatchObject({ uncachedTokens: 0, passageTokens: 0 });
  // Another page's prompt leaves only the rules, also if it was called off.
  for (const usage of [{ prompt_eval_count: 1010 }, undefined])
    expect(cost(warmUp, chat([rules, "other"], usage), asked).uncachedTokens).toBeCloseTo(700, -1);
  expect(cost(warmUp, chat(contents)).promptTokens).toBeCloseTo(1700, -1);
  const reported = chat(contents, { prompt_eval_count: 1700, prompt_eval_cached_count: 1400 });
  expect(cost(warmUp, reported)).toMatchObject({ uncachedTokens: 300, derived: false });
});

test("the table keeps the sets apart, and replayed results out of the cache's figure", () => {
  const result = (more: Partial<Result>): Result => ({
    ...{ ...common, kind: "knowledge", request: "", set: "tuning", model: "m", embedder: "e", revision: "r" },
    ...score(question, seen({ text: "1,200", citations }), authored),
    ...{ replayed: false, chosen: [], approvals: 0, calls: [{ uncachedTokens: 300, passageTokens: 120 }] },
    ...more,
  });
  const wrong = score(question, seen({ text: "90", citations }), authored);
  const text = table(
    [
      result({}),
      result({ ...wrong, replayed: true, calls: [{}] }),
      result({ set: "held-out" }),
      result({ set: "wagtail", kind: "views" }),
      result({ language: "de", ...wrong }),
    ],
    72,
  );
  expect(text).toContain("| Answerable questions right and cited | ≥ 85% | 1 of 2 | 1 of 1 | – | 0 of 1 |");
  expect(text).toContain("its passage lacks | 0 | 1 of 2 | 0 of 1 | 0 of 1 | 1 of 1 |");
  expect(text).toContain("| ≤ 200 | 180 (180) |");
  expect(text).toContain("across views | ≥ 40% | – | – | 1 of 1 | – |");
  expect(text).toContain("5 of 72 tasks");
  expect(text).toContain("1 were replayed");
  expect([median([]), median([9, 1, 2]), median([10, 1, 2, 4])]).toEqual([undefined, 2, 3]);
});

test("the relay replays whole replies only, and only when asked to", async () => {
  const ollama = new Ollama();
  await ollama.start();
  const folder = test.info().outputPath("replies");
  const [real, replaying] = [new Relay(ollama.url, folder, false), new Relay(ollama.url, folder, true)];
  const send = async ({ url }: Relay, content: string, options = {}) =>
    (
      await fetch(`${url}/api/chat`, { method: "POST", body: JSON.stringify({ messages: [{ content }], options }) })
    ).text();
  try {
    await Promise.all([real.start(), replaying.start()]);
    for (const parts of [["one"], ["two"], ["half", { crash: true } as const], ["whole"]]) ollama.say(...parts);
    expect(await send(real, "a")).toContain("one");
    expect(await send(real, "a")).toContain("two");
    expect(await send(real, "b")).toContain("half");
    expect(await send(replaying, "a")).toContain("two");
    expect(await send(replaying, "c", { num_predict: 1 })).toContain('"done":true');
    expect(ollama.requests).toHaveLength(3);
    expect(await send(replaying, "b")).toContain("whole");
  } finally {
    for (const server of [real, replaying, ollama]) server.stop();
  }
});
