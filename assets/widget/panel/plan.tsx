import type { Plan } from "../protocol.gen.ts";
import { PointerChip } from "./chips.tsx";
import { Icon } from "./icon.tsx";
import { useSurroundings } from "./surroundings.ts";

/** PlanCard lists a plan's steps for the user to follow. */
export function PlanCard({ plan }: { plan: Plan }) {
  const { t } = useSurroundings();
  const sections = plan.sections ?? [];
  return (
    <figure class="card plan" aria-label={t("plan", { name: plan.name })}>
      <div class="card-head">
        <Icon name="emblem" />
        <b>{plan.name}</b>
      </div>
      {sections.map(({ view, steps }, index) => (
        <div class="prose" key={index}>
          {view && <p class="label">{view}</p>}
          <ol start={1 + sections.slice(0, index).flatMap((section) => section.steps ?? []).length}>
            {steps?.map(({ text, target }, step) => {
              // The pointer takes the place of the words that name it, or else follows the sentence.
              const at = target ? text.indexOf(target.label) : -1;
              return (
                <li key={step}>
                  {at < 0 ? `${text} ` : text.slice(0, at)}
                  {target && <PointerChip pointer={target} kind="chip" />}
                  {target && at >= 0 && text.slice(at + target.label.length)}
                </li>
              );
            })}
          </ol>
        </div>
      ))}
    </figure>
  );
}
