import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Feedback, Problem, Turn } from "../protocol.gen.ts";
import { problemOf } from "../session/refusal.ts";
import { Icon, IconButton } from "./icon.tsx";
import { lazy } from "./lazy.tsx";
import { ProblemNote } from "./note.tsx";
import { useSurroundings } from "./surroundings.ts";

const CommentForm = lazy(() => import("./comment.tsx"));
const Explanation = lazy(() => import("./explanation.tsx"));

/** Verdict closes an answer with our badge for its evidence and the user's feedback on it. */
export function Verdict({ turn }: { turn: Turn }) {
  const { t, session, memory } = useSurroundings();
  const { feedback, answer } = turn;
  const kept = useMemo(() => memory.tab(`comment:${turn.id}`), [turn.id]);
  const [explained, setExplained] = useState(false);
  /** The comment being written, or nothing while the form is closed. */
  const [comment, setComment] = useState(kept.get());
  const [problem, setProblem] = useState<Problem>();
  const root = useRef<HTMLDivElement>(null);
  const used = useRef(false);
  const writing = comment !== undefined;

  function reveal() {
    if (used.current) root.current?.scrollIntoView({ block: "nearest" });
  }
  useLayoutEffect(reveal, [problem]);

  function write(text?: string) {
    kept.set(text);
    setComment(text);
  }

  async function rate(next: Feedback | undefined, then: () => void) {
    used.current = true;
    try {
      await session.rate(turn, next);
      setProblem(undefined);
      then();
    } catch (error) {
      setProblem(problemOf(error));
    }
  }

  function closeForm() {
    root.current?.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
    write();
  }

  function explain() {
    used.current = true;
    setExplained(!explained);
  }

  const thumb = (helpful: boolean) => {
    const pressed = feedback?.helpful === helpful;
    const press = () =>
      pressed
        ? rate(undefined, () => setComment(undefined))
        : rate({ ...feedback, helpful }, () => write(kept.get() ?? feedback?.comment ?? ""));
    const label = t(helpful ? "helpful" : "unhelpful");
    return (
      <IconButton icon="thumb" kind={helpful ? "" : "down"} label={label} aria-pressed={pressed} onClick={press} />
    );
  };

  return (
    <div class="stack verdict" ref={root}>
      <div class="row">
        <button type="button" class="badge" data-mode={answer.mode} aria-expanded={explained} onClick={explain}>
          {t(`mode.${answer.mode}`)}
          <Icon name="info" />
        </button>
        {answer.notices?.includes("no_model") && <span class="tag">{t("noModelTag")}</span>}
        <span class="spacer" />
        {thumb(true)}
        {thumb(false)}
      </div>
      {explained && <Explanation mode={answer.mode} reveal={reveal} />}
      {feedback && writing && (
        <CommentForm
          helpful={feedback.helpful}
          text={comment}
          write={write}
          save={(comment, then) => rate({ ...feedback, comment }, then)}
          close={closeForm}
          reveal={reveal}
        />
      )}
      {feedback?.comment && !writing && <p class="explanation">{t("yourComment", { comment: feedback.comment })}</p>}
      {problem && <ProblemNote problem={problem} />}
    </div>
  );
}
