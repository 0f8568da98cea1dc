import { useState } from "preact/hooks";
import { useSurroundings } from "../panel/surroundings.ts";
import type { Review } from "../protocol.gen.ts";
import { problemOf } from "../session/refusal.ts";
import { decide } from "./approvals.ts";
import { Card } from "./card.tsx";

export { default as css } from "./review.css";

/** A turn's review, in the conversation. `live` says that this tab is running the turn. */
export default function TurnReview({ review, live }: { review: Review; live: boolean }) {
  const { session, language, announce, focusInput } = useSurroundings();
  const [deciding, setDeciding] = useState(false);
  const [problem, setProblem] = useState<string>();

  function answer(approve: boolean) {
    setDeciding(true);
    focusInput();
    decide(session, review, approve).catch((error) => {
      setProblem(problemOf(error).message);
      setDeciding(false);
    });
  }

  // Only the tab that asked can decide.
  if (!live && (review.state === "waiting" || review.state === "approved")) return null;
  return (
    <Card
      review={review}
      language={language}
      connected={session.state.connected && !deciding}
      past={!live}
      problem={problem}
      answer={answer}
      announce={announce}
    />
  );
}
