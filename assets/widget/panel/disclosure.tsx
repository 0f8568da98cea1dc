import { Anchor } from "./chips.tsx";
import { useSurroundings } from "./surroundings.ts";

/** Disclosure says what the user is talking to and who may read along, and links the operator's statements. */
export function Disclosure() {
  const { t, session } = useSurroundings();
  const { notice, locale, privacy, accessibility } = session.state.setup ?? {};
  return (
    <div class="disclosure">
      <p id="disclosure">
        <span>{t("disclosure")}</span> <span lang={notice && locale}>{notice || t("readers")}</span>
      </p>
      {privacy && <Anchor url={privacy}>{t("privacy")}</Anchor>}
      {accessibility && <Anchor url={accessibility}>{t("accessibility")}</Anchor>}
    </div>
  );
}
