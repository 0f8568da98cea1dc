import { PointerChip } from "../panel/chips.tsx";
import { useSurroundings } from "../panel/surroundings.ts";
import type { Plan } from "../protocol.gen.ts";
import { Offer } from "./offer.tsx";
import { wordsIn } from "./words.ts";

export { default as css } from "./plan.css";

/** The plan of an answer, in the conversation. */
export default function AnswerPlan({ plan }: { plan: Plan }) {
  const { session, language } = useSurroundings();
  const turn = session.state.turns.find(({ answer }) => answer.plan === plan);
  return (
    <Offer
      session={session}
      say={wordsIn(language)}
      plan={plan}
      source={turn && { conversation: turn.conversation, turn: turn.id }}
      chip={(pointer) => <PointerChip pointer={pointer} kind="chip" />}
    />
  );
}
