import { useErrorBoundary, useRef, useState } from "preact/hooks";
import type { Citation } from "../protocol.gen.ts";
import { type ShownTurn, unjudged } from "../session/turns.ts";
import { LinkPill, PointerChip } from "./chips.tsx";
import { nameOf, pageOf, sectionOf } from "./citation.ts";
import { Icon } from "./icon.tsx";
import { lazy } from "./lazy.tsx";
import { Note } from "./note.tsx";
import { PlanCard } from "./plan.tsx";
import { Prose } from "./prose.tsx";
import { useSurroundings } from "./surroundings.ts";
import { Trail } from "./trail.tsx";
import { Verdict } from "./verdict.tsx";

const HelpCard = lazy(() => import("./help.tsx"));
const Passage = lazy(() => import("./passage.tsx"));
const ReviewCard = lazy(() => import("../skills/review.tsx"));

/** TurnView is a question and its answer. Should the answer fail to draw, its plain text is shown. */
export function TurnView({ turn }: { turn: ShownTurn }) {
  const { t } = useSurroundings();
  const [failed] = useErrorBoundary((error) => console.error("Lotse could not draw an answer.", error));
  return (
    <article class="turn stack" data-status={turn.status}>
      <h3 class="question">
        <span class="unseen">{t("youAsked")} </span>
        {turn.question}
      </h3>
      {failed ? <p>{turn.answer.text}</p> : <AnswerView turn={turn} />}
    </article>
  );
}

/** Events replace the citations of a running turn with equal ones. */
const same = (a: Citation, b?: Citation) => a.source === b?.source && a.passage === b.passage && a.page === b.page;

function AnswerView({ turn }: { turn: ShownTurn }) {
  const { t, find, session, focusInput } = useSurroundings();
  const { answer, status } = turn;
  const { links = [], pointers = [], flags = [], nearest = [], notices = [] } = answer;
  const citations = answer.citations ?? [];
  const markup = answer.markup + (turn.pending ?? "");
  const [chosen, setChosen] = useState<Citation>();
  const opener = useRef<HTMLElement>(null);
  const shown = [...citations, ...nearest].find((citation) => same(citation, chosen));

  function cite(citation: Citation, click: MouseEvent) {
    opener.current = click.currentTarget as HTMLElement;
    setChosen(same(citation, chosen) ? undefined : citation);
  }
  function closePassage() {
    opener.current?.focus();
    setChosen(undefined);
  }
  function retry() {
    session.submit(turn.question);
    focusInput();
  }
  /** The links named like that citation, or with -1 those named like none. */
  const linksOf = (index: number, joined?: boolean) =>
    links
      .filter(({ label }) => citations.findIndex(({ title }) => title === label) === index)
      .map((link) => <LinkPill key={link.url} link={link} joined={joined} />);
  const pill = (citation: Citation, number?: number) => (
    <button type="button" class="pill source" aria-expanded={same(citation, chosen)} onClick={(e) => cite(citation, e)}>
      {number ? <b>{number}</b> : <Icon name="page" />}
      <span>{nameOf(citation) + sectionOf(citation)}</span>
      {citation.page ? <small>{pageOf(citation, t)}</small> : null}
    </button>
  );

  return (
    <>
      <Trail turn={turn} />
      {turn.reviews?.map((review) => (
        <ReviewCard key={review.id} review={review} live={turn.id === session.state.live} />
      ))}
      {markup && <Prose markup={markup} pills={answer} unfinished={status !== "complete"} cite={cite} />}
      {answer.plan && <PlanCard plan={answer.plan} />}
      {flags.length > 0 && <Note warning>{t("flagged", { list: flags.join(", ") })}</Note>}
      {notices.map((notice) => {
        const text = find(`notice.${notice}`);
        return text && <Note key={notice}>{text}</Note>;
      })}
      {citations.length + links.length + pointers.length > 0 && (
        <div class="pills">
          {citations.map((citation, index) => (
            <span class="joined" key={index}>
              {pill(citation, index + 1)}
              {linksOf(index, true)}
            </span>
          ))}
          {linksOf(-1)}
          {pointers.map((pointer) => (
            <PointerChip key={pointer.label} pointer={pointer} kind="pill" />
          ))}
        </div>
      )}
      {nearest.length > 0 && (
        <div class="pills nearest">
          <p class="label">{t("nearest")}</p>
          {nearest.map((citation) => pill(citation))}
        </div>
      )}
      {shown && <Passage citation={shown} close={closePassage} />}
      {answer.help && <HelpCard help={answer.help} />}
      {status === "running" && turn.id !== session.state.live && <Note>{t("elsewhere")}</Note>}
      {status === "interrupted" && (
        <div class="row interruption">
          <Note warning={turn.cause !== "stopped"}>{t(`cause.${turn.cause ?? "disconnected"}`)}</Note>
          <button type="button" class="button" disabled={session.busy} onClick={retry}>
            <Icon name="retry" />
            {t("askAgain")}
          </button>
        </div>
      )}
      {status === "complete" && !unjudged(turn) && <Verdict turn={turn} />}
    </>
  );
}
