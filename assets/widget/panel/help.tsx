import { useRef, useState } from "preact/hooks";
import type { Help } from "../protocol.gen.ts";
import { Anchor } from "./chips.tsx";
import { Icon } from "./icon.tsx";
import { useSurroundings } from "./surroundings.ts";

export { default as css } from "./help.css";

/** The clipboard API is missing on plain HTTP. Where the old command fails too, the text is left selected. */
async function copy(field: HTMLTextAreaElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    field.focus();
    field.select();
    return document.execCommand("copy");
  }
}

/** HelpCard hands the question on to a person. */
export default function HelpCard({ help: { name, email, phone, url, summary } }: { help: Help }) {
  const { t, announce } = useSurroundings();
  const field = useRef<HTMLTextAreaElement>(null);
  const [outcome, setOutcome] = useState<"copied" | "copyByHand">();
  async function copySummary() {
    const result = field.current && (await copy(field.current)) ? "copied" : "copyByHand";
    setOutcome(result);
    announce(t(result));
  }
  return (
    <div class="card help">
      <div class="card-head">
        <b>{name ? t("helpFrom", { name }) : t("help")}</b>
      </div>
      <div class="card-body">
        {(email || phone || url) && (
          <p class="contacts">
            {email && <Anchor url={`mailto:${email}`}>{email}</Anchor>}
            {phone && <Anchor url={`tel:${phone.replace(/[^+\d]/g, "")}`}>{phone}</Anchor>}
            {url && <Anchor url={url}>{t("helpPage")}</Anchor>}
          </p>
        )}
        <textarea ref={field} readOnly rows={3} aria-label={t("summary")} value={summary} />
        <div class="row">
          <button type="button" class="button" onClick={copySummary}>
            <Icon name="copy" />
            {t("copySummary")}
          </button>
          {outcome && <span class="muted">{t(outcome)}</span>}
        </div>
      </div>
    </div>
  );
}
