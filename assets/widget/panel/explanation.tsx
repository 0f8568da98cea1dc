import { useLayoutEffect } from "preact/hooks";
import type { Mode } from "../protocol.gen.ts";
import { useScreenWords } from "./screen-words.ts";

/** Explanation says what an answer's badge means. It calls `reveal` once it is drawn. */
export default function Explanation({ mode, reveal }: { mode: Mode; reveal(): void }) {
  const say = useScreenWords();
  useLayoutEffect(reveal, []);
  return (
    <p class="explanation">
      {say(`modeText.${mode}`)} <span class="muted">{say("modeCaveat")}</span>
    </p>
  );
}
