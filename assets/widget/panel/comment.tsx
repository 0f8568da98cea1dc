import { useLayoutEffect } from "preact/hooks";
import { MaxComment } from "../protocol.gen.ts";
import { lengthOf } from "../session/session.ts";
import { Counter } from "./counter.tsx";
import { useScreenWords } from "./screen-words.ts";
import { useSurroundings } from "./surroundings.ts";

interface CommentProps {
  helpful: boolean;
  text: string;
  write(text: string): void;
  /** Calls `then` once the server has the comment. */
  save(text: string, then: () => void): void;
  close(): void;
  /** Called once the form is drawn. */
  reveal(): void;
}

/** CommentForm asks what was good or bad about an answer that the user has rated. */
export default function CommentForm({ helpful, text, write, save, close, reveal }: CommentProps) {
  const { announce } = useSurroundings();
  const say = useScreenWords();
  const valid = lengthOf(text) > 0 && lengthOf(text) <= MaxComment;
  useLayoutEffect(reveal, []);

  function send(event: Event) {
    event.preventDefault();
    if (!valid) return;
    save(text.trim(), () => {
      close();
      announce(say("commentSaved"));
    });
  }

  return (
    <form class="stack" onSubmit={send}>
      <textarea
        rows={2}
        aria-label={say("comment")}
        placeholder={say(helpful ? "commentGood" : "commentBad")}
        value={text}
        onInput={(event) => write(event.currentTarget.value)}
      />
      <Counter text={text} limit={MaxComment} />
      <div class="row">
        <button type="submit" class="button" disabled={!valid}>
          {say("sendComment")}
        </button>
        <button type="button" class="quiet" onClick={close}>
          {say("skipComment")}
        </button>
      </div>
    </form>
  );
}
