import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Feedback, MaxComment, type Problem, type Turn } from "../protocol.gen.ts";
import { problemOf } from "../session/refusal.ts";
import { lengthOf } from "../session/session.ts";
import { Counter } from "./counter.tsx";
import { Icon, IconButton } from "./icon.tsx";
import { ProblemNote } from "./note.tsx";
import { useSurroundings } from "./surroundings.ts";

/** Verdict closes an answer with our badge for its evidence and the user's feedback on it. */
export function Verdict({ turn }: { turn: Turn }) {
  const { t, session, memory, announce } = useSurroundings();
  const { feedback, answer } = turn;
  const kept = useMemo(() => memory.tab(`comment:${turn.id}`), [turn.id]);
  const [explained, setExplained] = useState(false);
  /** The comment being written, or nothing while the form is closed. */
  const [comment, setComment] = useState(kept.get());
  const [problem, setProblem] = useState<Problem>();
  const root = useRef<HTMLDivElement>(null);
  const used = useRef(false);
  const writing = comment !== undefined;

  useLayoutEffect(() => {
    if (used.current) root.current?.scrollIntoView({ block: "nearest" });
  }, [writing, explained, problem]);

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

  function send(event: Event) {
    event.preventDefault();
    if (!feedback || !comment?.trim() || lengthOf(comment) > MaxComment) return;
    void rate({ helpful: feedback.helpful, comment: comment.trim() }, () => {
      closeForm();
      announce(t("commentSaved"));
    });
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
      {explained && (
        <p class="explanation">
          {t(`modeText.${answer.mode}`)} <span class="muted">{t("modeCaveat")}</span>
        </p>
      )}
      {feedback && writing && (
        <form class="stack" onSubmit={send}>
          <textarea
            rows={2}
            aria-label={t("comment")}
            placeholder={t(feedback.helpful ? "commentGood" : "commentBad")}
            value={comment}
            onInput={(event) => write(event.currentTarget.value)}
          />
          <Counter text={comment} limit={MaxComment} />
          <div class="row">
            <button type="submit" class="button" disabled={!comment.trim() || lengthOf(comment) > MaxComment}>
              {t("sendComment")}
            </button>
            <button type="button" class="quiet" onClick={closeForm}>
              {t("skipComment")}
            </button>
          </div>
        </form>
      )}
      {feedback?.comment && !writing && <p class="explanation">{t("yourComment", { comment: feedback.comment })}</p>}
      {problem && <ProblemNote problem={problem} />}
    </div>
  );
}
