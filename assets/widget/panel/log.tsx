import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "./icon.tsx";
import { useSurroundings } from "./surroundings.ts";
import { TurnView } from "./turn.tsx";

/** Log is the conversation. It follows a growing answer until the user scrolls back. */
export function Log() {
  const { t, session } = useSurroundings();
  const { turns, loading, live, conversation } = session.state;
  const log = useRef<HTMLElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);
  const last = turns.at(-1);

  useLayoutEffect(() => {
    following.current = true;
  }, [last?.id, conversation]);

  useLayoutEffect(() => {
    const box = log.current;
    const turn = box?.lastElementChild;
    if (!box || !last || !following.current || !(turn instanceof HTMLElement)) return;
    // An answer that ends taller than the panel is read from its beginning.
    box.scrollTop = live ? box.scrollHeight : turn.offsetTop - 12;
    lastTop.current = box.scrollTop;
  }, [last?.answer, last?.trail, last?.thinking, last?.pending, live, turns.length]);

  function scrolled({ scrollTop, scrollHeight, clientHeight }: HTMLElement) {
    if (scrollHeight - scrollTop - clientHeight < 8) following.current = true;
    else if (scrollTop < lastTop.current) following.current = false;
    lastTop.current = scrollTop;
  }

  return (
    <section
      class="log"
      ref={log}
      aria-busy={loading}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
      tabIndex={0}
      aria-label={t("conversation")}
      onScroll={(e) => scrolled(e.currentTarget)}
    >
      {turns.length === 0 && !loading && <Greeting />}
      {turns.map((turn) => (
        <TurnView key={turn.id} turn={turn} />
      ))}
    </section>
  );
}

function Greeting() {
  const { t, session, focusInput } = useSurroundings();
  const { setup } = session.state;
  if (!setup) return null;
  function ask(question: string) {
    session.submit(question);
    focusInput();
  }
  return (
    <div class="greeting">
      <span class="emblem">
        <Icon name="emblem" />
      </span>
      <h3>{t("welcome")}</h3>
      <p class="muted" lang={setup.greeting && setup.locale}>
        {setup.greeting || t("greeting", { app: setup.app })}
      </p>
      {!!setup.suggestions?.length && (
        <ul class="rows suggestions" aria-label={t("suggestions")}>
          {setup.suggestions.map((question) => (
            <li key={question}>
              <button type="button" lang={setup.locale} onClick={() => ask(question)}>
                <span>{question}</span>
                <Icon name="chevron" />
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
