import { useEffect, useState } from "preact/hooks";
import type { Conversation, Problem } from "../protocol.gen.ts";
import { problemOf } from "../session/refusal.ts";
import { Note, ProblemNote } from "./note.tsx";
import { useScreenWords } from "./screen-words.ts";
import type { ScreenProps } from "./screens.ts";
import { useSurroundings } from "./surroundings.ts";

function when(time: string, language: string): string {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(language, today ? { timeStyle: "short" } : { dateStyle: "medium" });
}

/** History lists the user's conversations, newest first. */
export default function History({ leave }: ScreenProps) {
  const { language, session } = useSurroundings();
  const say = useScreenWords();
  const { connected, conversation } = session.state;
  const [rows, setRows] = useState<Conversation[]>();
  const [problem, setProblem] = useState<Problem>();
  useEffect(() => {
    if (!connected) return;
    setProblem(undefined);
    session.conversations().then(setRows, (error) => setProblem(problemOf(error)));
  }, [connected, conversation]);

  function select(id: string) {
    session.select(id);
    leave();
  }

  return (
    <div class="history stack">
      {problem && connected && <ProblemNote problem={problem} />}
      {session.busy && <Note>{say("historyBusy")}</Note>}
      {rows?.length === 0 && <p class="muted">{say("historyEmpty")}</p>}
      {!!rows?.length && (
        <ul class="rows">
          {rows.map(({ id, title, updated }) => (
            <li key={id}>
              <button
                type="button"
                aria-current={id === conversation}
                disabled={session.busy && id !== conversation}
                onClick={() => select(id)}
              >
                <span>{title}</span>
                <time dateTime={updated}>{when(updated, language)}</time>
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
