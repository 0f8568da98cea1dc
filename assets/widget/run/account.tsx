import { Icon } from "../panel/icon.tsx";
import type { Run } from "../protocol.gen.ts";
import { listed, through } from "./course.ts";
import type { Say } from "./words.ts";

/** What really happened in a run that has ended: a headline, and the sentences that qualify it. */
export function accountOf({ plan, outcomes, status }: Run, say: Say): { headline: string; lines: string[] } {
  const legs = listed(plan, outcomes);
  const count = (state: string) => outcomes.filter((outcome) => outcome.state === state).length;
  const labels = (test: (outcome: Run["outcomes"][number]) => unknown) =>
    legs
      .filter(({ index }) => outcomes[index] && test(outcomes[index]))
      .map(({ target, text }) => target?.label ?? text)
      .join(", ");
  const sent = labels((outcome) => outcome.commits && through(outcome));
  const unknown = labels(
    ({ state, obstacle }) => state === "begun" || (state === "skipped" && obstacle === "unverified"),
  );
  const failed = labels(({ state, obstacle }) => obstacle && (state === "failed" || obstacle !== "unverified"));
  const skipped = labels(({ state, obstacle }) => state === "skipped" && !obstacle);
  const lines = [
    say("account.steps", { done: outcomes.filter(through).length, total: legs.length }),
    count("confirmed") > 0 && say("account.confirmed", { list: labels(({ state }) => state === "confirmed") }),
    skipped && say("account.skipped", { list: skipped }),
    failed && say("account.failed", { list: failed }),
    unknown && say("account.unknown", { list: unknown }),
    status !== "done" && (sent ? say("account.sent", { list: sent }) : !unknown && say("account.nothing")),
  ];
  const end = status === "done" || status === "failed" ? status : "stopped";
  return { headline: say(`end.${end}`), lines: lines.filter((line) => typeof line === "string" && !!line) as string[] };
}

export function Account({ run, say }: { run: Run; say: Say }) {
  const { headline, lines } = accountOf(run, say);
  const banner = run.outcomes.findLast((outcome) => outcome.banner)?.banner;
  const icon = run.status === "done" ? "check" : run.status === "failed" ? "warning" : "stop";
  return (
    <div class="account stack">
      <p class="headline">
        <span class="seal">
          <Icon name={icon} />
        </span>
        {headline}
      </p>
      <p class="muted">{lines.join(" ")}</p>
      {banner && (
        <div>
          <p class="label">{say("pageSaid")}</p>
          <blockquote>{banner}</blockquote>
        </div>
      )}
    </div>
  );
}
