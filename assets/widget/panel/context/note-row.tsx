import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Note, NoteEdit } from "../../protocol.gen.ts";
import { Glyph } from "../icon.tsx";
import { useScreenWords } from "../screen-words.ts";
import { useSurroundings } from "../surroundings.ts";
import { Confirmation } from "./confirmation.tsx";
import { Editor } from "./editor.tsx";
import { glyphs } from "./glyphs.ts";

interface NoteRowProps {
  note: Note;
  save(edit: NoteEdit): Promise<boolean>;
  remove(): void;
  /** Why the last change to this note failed. */
  children: ComponentChildren;
}

export function NoteRow({ note, save, remove, children }: NoteRowProps) {
  const { language } = useSurroundings();
  const say = useScreenWords();
  const { id, text, pinned = false, updated } = note;
  const [state, setState] = useState<"editing" | "edited" | "deleting">();
  const row = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (state === "edited") row.current?.querySelector<HTMLElement>(".edit")?.focus();
  }, [state]);

  const action = (name: "pin" | "edit" | "delete", path: string, act: () => void) => (
    <button
      type="button"
      class={`icon-button ${name}`}
      aria-label={say(name)}
      aria-describedby={`note-${id}`}
      aria-pressed={name === "pin" ? pinned : undefined}
      title={say(name)}
      onClick={act}
    >
      <Glyph path={path} />
    </button>
  );

  return (
    <li class="stack" ref={row}>
      {state === "editing" ? (
        <Editor note={note} save={save} close={() => setState("edited")} />
      ) : (
        <div>
          <p id={`note-${id}`}>{text}</p>
          <div class="row actions">
            {pinned && <b>{say("pinned")}</b>}
            <time class="spacer" dateTime={updated}>
              {new Date(updated).toLocaleDateString(language, { dateStyle: "medium" })}
            </time>
            {action("pin", glyphs.pin, () => save({ id, text, pinned: !pinned }))}
            {action("edit", glyphs.pencil, () => setState("editing"))}
            {action("delete", glyphs.bin, () => setState("deleting"))}
          </div>
        </div>
      )}
      {state === "deleting" && (
        <Confirmation question={say("deleteAsk")} confirm={remove} cancel={() => setState(undefined)} />
      )}
      {children}
    </li>
  );
}
