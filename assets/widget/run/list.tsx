import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { PointerChip } from "../panel/chips.tsx";
import { Icon, IconButton } from "../panel/icon.tsx";
import { ProblemNote } from "../panel/note.tsx";
import type { ScreenProps } from "../panel/screens.ts";
import { useSurroundings } from "../panel/surroundings.ts";
import type { Plan, Problem } from "../protocol.gen.ts";
import { problemOf } from "../session/refusal.ts";
import { send } from "./line.ts";
import { Offer } from "./offer.tsx";
import { wordsIn } from "./words.ts";

export { default as css } from "./plan.css";

/** From this many plans on, the list has a filter. */
const many = 8;

/** The curated plans, each of which opens ready to start. */
export default function PlanList({ leave }: ScreenProps) {
  const { session, language } = useSurroundings();
  const say = wordsIn(language);
  const plans = session.state.setup?.plans ?? [];
  const [plan, setPlan] = useState<Plan>();
  const [problem, setProblem] = useState<Problem>();
  const [filter, setFilter] = useState("");
  const box = useRef<HTMLDivElement>(null);
  const words = filter.toLowerCase().split(/\s+/);
  const matching = plans.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));

  // The button that was pressed is gone, and the focus would fall out of the panel.
  const opened = useRef(false);
  useLayoutEffect(() => {
    if (opened.current) box.current?.querySelector("button")?.focus();
    opened.current = true;
  }, [plan]);

  function open(id: string) {
    setProblem(undefined);
    send(session, { preview: id }).then(
      (reply) => setPlan(reply.plan),
      (error) => setProblem(problemOf(error)),
    );
  }

  return (
    <div class="stack" ref={box}>
      {problem && <ProblemNote problem={problem} />}
      {plan ? (
        <Offer
          session={session}
          say={say}
          plan={plan}
          chip={(pointer) => <PointerChip pointer={pointer} kind="chip" />}
          corner={<IconButton icon="close" label={say("back")} onClick={() => setPlan(undefined)} />}
          started={leave}
        />
      ) : (
        <>
          {plans.length >= many && (
            <input
              class="filter"
              type="search"
              aria-label={say("filter")}
              placeholder={say("filter")}
              value={filter}
              onInput={(event) => setFilter(event.currentTarget.value)}
            />
          )}
          {matching.length === 0 && <p class="muted">{say("noMatch")}</p>}
          {matching.length > 0 && (
            <ul class="rows">
              {matching.map(({ id, name }) => (
                <li key={id}>
                  <button type="button" onClick={() => open(id)}>
                    <span>{name}</span>
                    <Icon name="chevron" />
                  </button>
                </li>
              ))}
            </ul>
          )}
        </>
      )}
    </div>
  );
}
