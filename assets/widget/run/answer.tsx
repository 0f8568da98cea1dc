import { PointerChip } from "../panel/chips.tsx";
import { useSurroundings } from "../panel/surroundings.ts";
import type { Plan } from "../protocol.gen.ts";
import { playedTurns } from "./kept.ts";
import { Offer } from "./offer.tsx";
import { wordsIn } from "./words.ts";

export { default as css } from "./plan.css";

/** The plan of an answer, in the conversation. */
export default function AnswerPlan({ plan }: { plan: Plan }) {
  const { session, language, memory } = useSurroundings();
  const turn = session.state.turns.find(({ answer }) => answer.plan === plan);
  const say = wordsIn(language);
  const status = turn && playedTurns(memory).value[turn.id];
  return (
    <Offer
      session={session}
      say={say}
      corner={status && <span class="played label">{say(`end.${status}`)}</span>}
      plan={plan}
      source={turn && { conversation: turn.conversation, turn: turn.id }}
      chip={(pointer) => <PointerChip pointer={pointer} kind="chip" />}
    />
  );
}
