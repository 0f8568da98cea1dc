import { Anchor } from "./chips.tsx";
import { useSurroundings } from "./surroundings.ts";

/** Disclosure says what the user is talking to, who may read along and whether prompts leave, and links the operator's statements. */
export function Disclosure() {
  const { t, find, session } = useSurroundings();
  const { notice, locale, privacy, accessibility, recording, prompts_leave } = session.state.setup ?? {};
  return (
    <div class="disclosure">
      <p id="disclosure">
        <span>{t("disclosure")}</span> <span lang={notice && locale}>{notice || find(`readers.${recording}`)}</span>{" "}
        {prompts_leave && <strong>{t("promptsLeave")}</strong>}
      </p>
      {privacy && <Anchor url={privacy}>{t("privacy")}</Anchor>}
      {accessibility && <Anchor url={accessibility}>{t("accessibility")}</Anchor>}
    </div>
  );
}
