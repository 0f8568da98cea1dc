import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { MaxQuestion } from "../protocol.gen.ts";
import { lengthOf } from "../session/session.ts";
import { Counter } from "./counter.tsx";
import { Disclosure } from "./disclosure.tsx";
import { IconButton } from "./icon.tsx";
import { useSurroundings } from "./surroundings.ts";

/** Safari ends a composition before the key that ended it arrives, and marks that key only by this code. */
const composingCode = 229;

export const composing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === composingCode;

/** Composer is where a question is typed, sent and stopped. */
export function Composer({ input }: { input: RefObject<HTMLTextAreaElement | null> }) {
  const { t, session, focusInput } = useSurroundings();
  const { draft } = session.state;
  const returned = useRef(true);
  const length = lengthOf(draft);
  const sendable = length > 0 && length <= MaxQuestion;

  useLayoutEffect(() => {
    const field = input.current;
    if (!field) return;
    field.style.height = "auto";
    if (draft) field.style.height = `${field.scrollHeight}px`;
  }, [draft]);

  function send() {
    if (sendable) session.submit(draft);
    focusInput();
  }
  function stop() {
    session.stop();
    focusInput();
  }
  function type(text: string) {
    session.type(text, returned.current || !draft);
    returned.current = false;
  }
  function pressed(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || composing(event)) return;
    event.preventDefault();
    send();
  }

  return (
    <div class="composer">
      <div class="field">
        <textarea
          ref={input}
          rows={1}
          value={draft}
          aria-label={t("question")}
          aria-invalid={length > MaxQuestion}
          aria-describedby="disclosure"
          placeholder={t("placeholder")}
          enterkeyhint="send"
          onInput={(event) => type(event.currentTarget.value)}
          onKeyDown={pressed}
          onBlur={() => {
            returned.current = true;
          }}
        />
        {session.busy ? (
          // The second half of a double click on Send lands here.
          <IconButton icon="stop" kind="stop" label={t("stop")} onClick={(click) => click.detail < 2 && stop()} />
        ) : (
          <IconButton icon="send" kind="send" label={t("send")} disabled={!sendable} onClick={send} />
        )}
      </div>
      <Counter text={draft} limit={MaxQuestion} />
      <Disclosure />
    </div>
  );
}
