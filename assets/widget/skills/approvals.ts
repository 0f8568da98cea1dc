// The page's own record of what its user approved. It is in memory only, and only a real click adds to it.

import type { Invoke, Review, SkillReply } from "../protocol.gen.ts";
import type { Session } from "../session/session.ts";

/** The call follows its approval at once. Reviews expire by the server's clock, which this one need not match. */
const lifetimeMs = 60_000;

const approvals = new Map<string, { review: Review; until: number }>();

/** JSON in which the order of keys plays no part. */
const canonical = (value: unknown): string =>
  JSON.stringify(value, (_, one) =>
    one && typeof one === "object" && !Array.isArray(one)
      ? Object.fromEntries(Object.entries(one).sort(([a], [b]) => (a < b ? -1 : 1)))
      : one,
  );

/** Tells the server the user's decision. To approve, the caller must have had a real click on that review's card. */
export async function decide(session: Session, review: Review, approve: boolean): Promise<SkillReply> {
  if (approve) approvals.set(review.id, { review, until: performance.now() + lifetimeMs });
  else approvals.delete(review.id);
  return (
    (await session.request({ skill: { decide: { review: review.id, exact: review.exact, approve } } })).skill ?? {}
  );
}

/** Spends the approval that the call names, and says whether it was for this very call. */
export function redeem({ review: id = "", source, id: skill, args }: Invoke): boolean {
  const held = approvals.get(id);
  approvals.delete(id);
  if (!held || performance.now() > held.until) return false;
  const { review } = held;
  const shown = JSON.parse(review.exact) ?? {};
  return review.source === source && review.skill === skill && canonical(shown) === canonical(args ?? {});
}
