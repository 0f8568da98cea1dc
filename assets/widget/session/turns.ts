import type { PageAnswer } from "../api.ts";
import type { Event, Turn } from "../protocol.gen.ts";

/** ShownTurn is a turn with the sentence that is still being written. */
export interface ShownTurn extends Turn {
  pending?: string;
}

/** Moves a running turn on by one event. */
export function advance(turn: ShownTurn, { step, thinking, text, review }: Event): ShownTurn {
  if (review) return { ...turn, reviews: withItem(turn.reviews ?? [], review) };
  if (step) {
    const others = (turn.trail ?? []).filter(({ id }) => id !== step.id);
    return { ...turn, trail: [...others, step].sort((a, b) => a.id - b.id) };
  }
  if (thinking) return { ...turn, thinking: (turn.thinking ?? "") + thinking };
  if (!text) return turn;
  const markup = (text.reset ? "" : turn.answer.markup) + (text.settled ?? "");
  const { citations, links, pointers, flags } = text.pills ?? (text.reset ? { citations: [] } : turn.answer);
  return { ...turn, pending: text.pending, answer: { ...turn.answer, markup, citations, links, pointers, flags } };
}

function withItem<T extends { id: string }>(items: T[], item: T): T[] {
  if (!items.some(({ id }) => id === item.id)) return [...items, item];
  return items.map((other) => (other.id === item.id ? item : other));
}

export const withTurn = withItem<ShownTurn>;

/** Whether the turn's text is no answer to be judged: it says that a write did not happen, or is small talk. */
export const unjudged = ({ reviews, answer }: Turn): boolean =>
  /refused|expired|failed/.test(reviews?.at(-1)?.state ?? "") || !!answer.notices?.includes("small_talk");

/** The store holds a running turn as it began, so what was streamed since is newer. */
export function merge(stored: Turn[], shown: ShownTurn[]): ShownTurn[] {
  const running = (id: string) => (stored.find((turn) => turn.id === id)?.status ?? "running") === "running";
  return shown.filter(({ id }) => running(id)).reduce(withTurn, stored);
}

export function pageAnswer({ answer, cause, status }: Turn): PageAnswer {
  return {
    text: answer.text,
    mode: answer.mode,
    citations: (answer.citations ?? []).map(({ source, title }) => ({ source, title })),
    plan: structuredClone(answer.plan ?? null),
    ...(status === "interrupted" && { interrupted: cause }),
  };
}
