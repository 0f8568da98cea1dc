import { isAuthored, type Task } from "../task.ts";
import { heldOut } from "./held-out.ts";
import { tuning } from "./tuning.ts";
import { wagtail } from "./wagtail.ts";

export type TaskSet = "tuning" | "held-out" | "wagtail";

export interface Entry {
  set: TaskSet;
  task: Task;
}

/** Tasks whose prompts begin alike follow each other, so that the model's cache saves time on the warm-ups. */
const place = ({ task }: Entry) => [task.app, isAuthored(task.kind) ? 0 : 1, task.language, task.path].join(" ");

export const entries: Entry[] = [
  ...tuning.map((task) => ({ set: "tuning" as const, task })),
  ...heldOut.map((task) => ({ set: "held-out" as const, task })),
  ...wagtail.map((task) => ({ set: "wagtail" as const, task })),
].sort((a, b) => place(a).localeCompare(place(b), "en"));

/** `only` is a regular expression for a task's whole id, kind, language or application, or for the word "shared". */
export function select(set: string, only: string): Entry[] {
  if (!["tuning", "held-out", "wagtail", "all"].includes(set))
    throw new Error(`SET is tuning, held-out, wagtail or all, not "${set}".`);
  const pattern = new RegExp(`^(?:${only || ".*"})$`);
  const found = entries
    .filter((entry) => set === "all" || entry.set === set)
    .filter(({ task }) =>
      [task.id, task.kind, task.language, task.app, task.shared && "shared"].some((name) => name && pattern.test(name)),
    );
  if (found.length === 0) throw new Error(`ONLY=${only} matches no task's whole id, kind, language or application.`);
  return found;
}
