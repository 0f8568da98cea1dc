import { useEffect, useRef, useState } from "preact/hooks";
import {
  type ContextReply,
  type ContextRequest,
  MaxNotes,
  MaxPinned,
  type NoteEdit,
  type Problem,
} from "../../protocol.gen.ts";
import { problemOf } from "../../session/refusal.ts";
import { lengthOf } from "../../session/session.ts";
import { download } from "../download.ts";
import { Glyph } from "../icon.tsx";
import { Note, ProblemNote } from "../note.tsx";
import { useScreenWords } from "../screen-words.ts";
import { useSurroundings } from "../surroundings.ts";
import confirmationCss from "./confirmation.css";
import { Confirmation } from "./confirmation.tsx";
import contextCss from "./context.css";
import { Editor } from "./editor.tsx";
import { glyphs } from "./glyphs.ts";
import { NoteRow } from "./note-row.tsx";
import { PreferenceFields } from "./preferences.tsx";

export const css = contextCss + confirmationCss;

/** The screen where users keep notes about themselves, and their preferences. */
export default function MyContextScreen() {
  const { session, announce } = useSurroundings();
  const say = useScreenWords();
  const { connected, setup } = session.state;
  const [reply, setReply] = useState<ContextReply>();
  /** A limit in the user's language, or the server's refusal, and the id of the note or the part it is about. */
  const [trouble, setTrouble] = useState<{ at: string; what: string | Problem }>();
  const [clearing, setClearing] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const notes = reply?.context.notes ?? [];

  async function change(at: string, context: ContextRequest, done?: "saved" | "deleted"): Promise<boolean> {
    try {
      setReply((await session.request({ context })).context);
      setTrouble(undefined);
      if (done) announce(say(done));
      return true;
    } catch (error) {
      setTrouble({ at, what: problemOf(error) });
      return false;
    }
  }

  useEffect(() => {
    if (connected) void change("top", {});
  }, [connected]);

  async function save(edit: NoteEdit): Promise<boolean> {
    const others = notes.filter(({ id }) => id !== edit.id);
    const pinned = [...others, edit].reduce((sum, note) => sum + (note.pinned ? lengthOf(note.text) : 0), 0);
    const at = edit.id ?? "new";
    if (others.length >= MaxNotes) setTrouble({ at, what: say("tooManyNotes", { limit: MaxNotes }) });
    else if (pinned > MaxPinned) setTrouble({ at, what: say("tooMuchPinned", { limit: MaxPinned }) });
    else return change(at, { save: edit }, "saved");
    return false;
  }

  async function remove(at: string, request: ContextRequest) {
    if (!(await change(at, request, "deleted"))) return;
    setClearing(false);
    // The button that had the focus is gone.
    root.current?.querySelector<HTMLElement>("h4")?.focus({ preventScroll: true });
  }

  function troubleAt(at: string) {
    if (trouble?.at !== at) return null;
    if (typeof trouble.what !== "string") return <ProblemNote problem={trouble.what} />;
    return (
      <Note warning role="alert">
        {trouble.what}
      </Note>
    );
  }

  if (!reply) return connected ? troubleAt("top") : null;
  const { context, locales } = reply;
  const empty = notes.length === 0 && !context.preferences.language && !context.preferences.style;
  return (
    <div class="context stack" ref={root}>
      {setup?.signed_in && (
        <div class="row">
          <span class="spacer person">{say("signedIn", { name: setup.signed_in })}</span>
          <button type="button" class="button" onClick={() => session.shell.link.identify(null)}>
            {say("signOut")}
          </button>
        </div>
      )}
      <p>{say("contextIntro")}</p>
      <PreferenceFields
        preferences={context.preferences}
        locales={locales ?? []}
        save={(preferences) => change("top", { preferences }, "saved")}
      />
      {troubleAt("top")}
      <h4 tabIndex={-1}>{say("notes")}</h4>
      <p class="muted">{say("pinnedGoAlong")}</p>
      <Editor save={save} />
      {troubleAt("new")}
      {notes.length > 0 && (
        <ul class="rows">
          {notes.map((note) => (
            <NoteRow key={note.id} note={note} save={save} remove={() => remove(note.id, { delete: note.id })}>
              {troubleAt(note.id)}
            </NoteRow>
          ))}
        </ul>
      )}
      {setup?.anonymous && <Note>{say("anonymous")}</Note>}
      <div class="row">
        <button
          type="button"
          class="button"
          disabled={empty}
          onClick={() =>
            root.current &&
            download("my-context.json", JSON.stringify({ notes: [], ...context }, null, 2), root.current)
          }
        >
          <Glyph path={glyphs.download} />
          {say("export")}
        </button>
        <button
          type="button"
          class="button"
          disabled={empty}
          aria-expanded={clearing}
          onClick={() => setClearing(!clearing)}
        >
          <Glyph path={glyphs.bin} />
          {say("clear")}
        </button>
      </div>
      {clearing && (
        <Confirmation
          question={say("clearAsk")}
          confirm={() => remove("end", { clear: true })}
          cancel={() => setClearing(false)}
        />
      )}
      {troubleAt("end")}
    </div>
  );
}
