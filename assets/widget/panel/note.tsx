import type { ComponentChildren } from "preact";
import type { Problem } from "../protocol.gen.ts";
import { Icon } from "./icon.tsx";
import { useSurroundings } from "./surroundings.ts";

interface NoteProps {
  warning?: boolean;
  role?: "alert" | "status";
  children: ComponentChildren;
}

/** Note is a line of ours beside the answer. */
export function Note({ warning, role, children }: NoteProps) {
  return (
    <div class={warning ? "note warning" : "note"} role={role}>
      <Icon name={warning ? "warning" : "info"} />
      <div>{children}</div>
    </div>
  );
}

/** Says what went wrong in the user's language, and gives the server's remedy for whoever can apply it. */
export function ProblemNote({ problem, children }: { problem: Problem; children?: ComponentChildren }) {
  const { t, find } = useSurroundings();
  const seconds = problem.retry_after;
  return (
    <Note warning role="alert">
      <p>{seconds ? t("limited", { seconds }) : (find(`problem.${problem.code}`) ?? t("problem.internal"))}</p>
      <p class="remedy" lang="en">
        {problem.message}
      </p>
      {children}
    </Note>
  );
}
