import { Note, ProblemNote } from "./note.tsx";
import { useSurroundings } from "./surroundings.ts";

/** Status says what stands between the user and an answer, if anything does. */
export function Status() {
  const { t, session } = useSurroundings();
  const { connected, outage, refusal, setup, model } = session.state;
  return (
    <div class="status stack">
      {outage && !outage.barred && (
        <ProblemNote problem={outage}>
          <button type="button" class="button" onClick={() => session.reconnect()}>
            {t("reconnect")}
          </button>
        </ProblemNote>
      )}
      {refusal && !outage && <ProblemNote problem={refusal} />}
      {!connected && !outage && (
        <p class="note" role="status">
          <i class="spinner" />
          {t(setup ? "reconnecting" : "connecting")}
        </p>
      )}
      {connected && !model?.ready && <Note role="status">{t("noModel")}</Note>}
    </div>
  );
}
