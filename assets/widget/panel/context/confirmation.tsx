import { useLayoutEffect, useRef } from "preact/hooks";
import { useScreenWords } from "../screen-words.ts";

interface ConfirmationProps {
  question: string;
  confirm(): void;
  cancel(): void;
}

/** Confirmation asks before something is deleted. It starts on Cancel, and gives the focus back to its opener. */
export function Confirmation({ question, confirm, cancel }: ConfirmationProps) {
  const say = useScreenWords();
  const safe = useRef<HTMLButtonElement>(null);
  const opener = useRef<Element | null>(null);
  useLayoutEffect(() => {
    if (!safe.current) return;
    opener.current = (safe.current.getRootNode() as ShadowRoot).activeElement;
    safe.current.focus();
  }, []);

  function back() {
    (opener.current as HTMLElement | null)?.focus();
    cancel();
  }
  function escapes(event: KeyboardEvent) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    back();
  }
  return (
    <fieldset class="confirmation row" aria-label={question} onKeyDown={escapes}>
      <span class="spacer">{question}</span>
      <button type="button" class="button danger" onClick={confirm}>
        {say("delete")}
      </button>
      <button type="button" class="button" ref={safe} onClick={back}>
        {say("cancel")}
      </button>
    </fieldset>
  );
}
