import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { MaxNote, type Note, type NoteEdit } from "../../protocol.gen.ts";
import { lengthOf } from "../../session/session.ts";
import { composing } from "../composer.tsx";
import { Counter } from "../counter.tsx";
import { useScreenWords } from "../screen-words.ts";
import { useSurroundings } from "../surroundings.ts";

interface EditorProps {
  /** Without a note, it adds new ones. */
  note?: Note;
  save(edit: NoteEdit): Promise<boolean>;
  close?(): void;
}

/** Editor writes one note. Until that is saved or cancelled, the tab keeps what was typed. */
export function Editor({ note, save, close }: EditorProps) {
  const { memory } = useSurroundings();
  const say = useScreenWords();
  const kept = useMemo(() => memory.tab(`note:${note?.id ?? ""}`), []);
  const [text, setText] = useState(kept.get() ?? note?.text ?? "");
  const [pinned, setPinned] = useState(!!note?.pinned);
  const saving = useRef(false);
  const field = useRef<HTMLTextAreaElement>(null);
  const length = lengthOf(text);
  const valid = length > 0 && length <= MaxNote;
  useLayoutEffect(() => {
    if (note) field.current?.focus();
  }, []);

  function write(next: string) {
    kept.set(next);
    setText(next);
  }
  function finish() {
    write("");
    setPinned(false);
    if (close) close();
    else field.current?.focus();
  }
  async function submit(event: Event) {
    event.preventDefault();
    if (!valid || saving.current) return;
    saving.current = true;
    if (await save({ id: note?.id, text, pinned })) finish();
    saving.current = false;
  }
  function pressed(event: KeyboardEvent) {
    if (composing(event)) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void submit(event);
    if (event.key !== "Escape" || !close) return;
    event.preventDefault();
    finish();
  }

  return (
    <form class="stack" onSubmit={submit} onKeyDown={pressed}>
      <textarea
        ref={field}
        rows={2}
        value={text}
        aria-label={say(note ? "noteText" : "newNote")}
        aria-invalid={length > MaxNote}
        placeholder={say("notePlaceholder")}
        onInput={(event) => write(event.currentTarget.value)}
      />
      <Counter text={text} limit={MaxNote} />
      <div class="row">
        <label class="row">
          <input type="checkbox" checked={pinned} onChange={(event) => setPinned(event.currentTarget.checked)} />
          {say("pin")}
        </label>
        <span class="spacer" />
        {close && (
          <button type="button" class="quiet" onClick={finish}>
            {say("cancel")}
          </button>
        )}
        <button type="submit" class="button" disabled={!valid}>
          {say(note ? "save" : "addNote")}
        </button>
      </div>
    </form>
  );
}
