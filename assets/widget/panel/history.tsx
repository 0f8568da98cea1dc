import { useEffect, useRef, useState } from "preact/hooks";
import type { Conversation, HistoryRequest, Problem } from "../protocol.gen.ts";
import { problemOf } from "../session/refusal.ts";
import confirmationCss from "./context/confirmation.css";
import { Confirmation } from "./context/confirmation.tsx";
import { glyphs } from "./context/glyphs.ts";
import { download } from "./download.ts";
import historyCss from "./history.css";
import { Glyph } from "./icon.tsx";
import { Note, ProblemNote } from "./note.tsx";
import { useScreenWords } from "./screen-words.ts";
import type { ScreenProps } from "./screens.ts";
import { useSurroundings } from "./surroundings.ts";

export const css = historyCss + confirmationCss;

function when(time: string, language: string): string {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(language, today ? { timeStyle: "short" } : { dateStyle: "medium" });
}

/** History lists the user's conversations, newest first, and lets the user export and delete them. */
export default function History({ leave }: ScreenProps) {
  const { language, session, announce } = useSurroundings();
  const say = useScreenWords();
  const { connected, conversation, setup } = session.state;
  const [rows, setRows] = useState<Conversation[]>();
  const [problem, setProblem] = useState<Problem>();
  /** The deletion that waits for a yes. */
  const [asked, setAsked] = useState<HistoryRequest>();
  const root = useRef<HTMLDivElement>(null);

  function attempt(work: () => Promise<void>) {
    setProblem(undefined);
    work().catch((error) => setProblem(problemOf(error)));
  }

  useEffect(() => {
    if (connected) attempt(async () => setRows(await session.conversations()));
  }, [connected, conversation]);

  function select(id: string) {
    session.select(id);
    leave();
  }

  async function save() {
    const { text = "" } = await session.request({ history: { export: true } });
    if (root.current) download("my-conversations.json", text, root.current);
  }

  async function remove(history: HistoryRequest) {
    await session.request({ history });
    if (history.clear || history.delete === session.state.conversation) session.select();
    setAsked(undefined);
    announce(say("deleted"));
    // The button that had the focus is gone.
    root.current?.focus({ preventScroll: true });
    setRows(await session.conversations());
  }

  const confirmation = (question: string, history: HistoryRequest) => (
    <Confirmation
      question={question}
      confirm={() => attempt(() => remove(history))}
      cancel={() => setAsked(undefined)}
    />
  );

  return (
    <div class="history stack" ref={root} tabIndex={-1}>
      {problem?.code === "conflict" ? (
        <Note warning role="alert">
          {say("historyHeld")}
        </Note>
      ) : (
        problem && connected && <ProblemNote problem={problem} />
      )}
      {session.busy && <Note>{say("historyBusy")}</Note>}
      {setup && setup.recording !== "full" && <Note>{say("historyUnrecorded")}</Note>}
      {rows?.length === 0 && <p class="muted">{say("historyEmpty")}</p>}
      {!!rows?.length && (
        <ul class="rows">
          {rows.map(({ id, title, updated }) => (
            <li key={id}>
              <div class="row">
                <button
                  type="button"
                  aria-current={id === conversation}
                  disabled={session.busy && id !== conversation}
                  onClick={() => select(id)}
                >
                  <span id={`conversation-${id}`}>{title}</span>
                  <time dateTime={updated}>{when(updated, language)}</time>
                </button>
                <button
                  type="button"
                  class="icon-button"
                  aria-label={say("delete")}
                  aria-describedby={`conversation-${id}`}
                  title={say("delete")}
                  disabled={session.busy}
                  onClick={() => setAsked({ delete: id })}
                >
                  <Glyph path={glyphs.bin} />
                </button>
              </div>
              {asked?.delete === id && confirmation(say("historyDeleteAsk"), asked)}
            </li>
          ))}
        </ul>
      )}
      {rows && (
        <div class="row">
          <button type="button" class="button" onClick={() => attempt(save)}>
            <Glyph path={glyphs.download} />
            {say("export")}
          </button>
          <button
            type="button"
            class="button"
            disabled={session.busy}
            aria-expanded={!!asked?.clear}
            onClick={() => setAsked(asked?.clear ? undefined : { clear: true })}
          >
            <Glyph path={glyphs.bin} />
            {say("clear")}
          </button>
        </div>
      )}
      {asked?.clear && confirmation(say("historyClearAsk"), asked)}
    </div>
  );
}
