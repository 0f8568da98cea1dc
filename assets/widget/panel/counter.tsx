import { lengthOf } from "../session/session.ts";
import { useSurroundings } from "./surroundings.ts";

/** Counter appears as a text nears its limit. The text is never cut, so that nothing pasted is lost. */
export function Counter({ text, limit }: { text: string; limit: number }) {
  const { t } = useSurroundings();
  const count = lengthOf(text);
  if (count < limit * 0.9) return null;
  return (
    <p class={count > limit ? "counter over" : "counter"}>
      <span role="alert">{count > limit && t("tooLong")}</span> {t("count", { count, limit })}
    </p>
  );
}
