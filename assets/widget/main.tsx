// The bundle that the loader fetches when the assistant is first needed: session, readers and panel.
import { render } from "preact";
import type { Assistant, Shell } from "./api.ts";
import { preferredLanguages, spokenLanguage } from "./languages.ts";
import { quiet } from "./loader/readiness.ts";
import type { Watch } from "./loader/watch.ts";
import { announcer } from "./panel/announcer.ts";
import { Panel } from "./panel/panel.tsx";
import { css } from "./panel/sheets.ts";
import { loadWords } from "./panel/words.ts";
import type { Turn } from "./protocol.gen.ts";
import { watch } from "./read/index.ts";
import { Session } from "./session/session.ts";
import { unjudged } from "./session/turns.ts";
import { adopt } from "./sheet.ts";
import { receiver } from "./skills/door.ts";

/** Asks for what `start` will need, while the page is still being parsed. It is `start` that reports a failure. */
export function prepare(memory: Shell["memory"]): void {
  quiet(loadWords(spokenLanguage(preferredLanguages())));
  if (memory.tab("run").get()) quiet(import("./run/runs.tsx"));
}

/** `locale` is the domain's, if the server has named it by now. */
export async function start(shell: Shell, requests: Watch, locale = ""): Promise<Assistant> {
  let language = spokenLanguage([locale, ...preferredLanguages()]);
  let words = await loadWords(language);
  adopt(shell.root, css);
  watch();
  const container = shell.layer.appendChild(document.createElement("div"));
  const announce = announcer(shell.layer);
  const session = new Session(shell, schedule, ended);
  let focusRequests = 0;
  let scheduled = false;
  let drawToolbar: (() => void) | undefined;

  function ended(turn: Turn) {
    const { status, cause, answer } = turn;
    const { t } = words;
    if (!session.state.open) return;
    if (status === "interrupted") announce(t(`cause.${cause ?? "disconnected"}`));
    else if (unjudged(turn)) announce(answer.text);
    else announce(`${t(`mode.${answer.mode}`)}. ${answer.text.replace(/[*`#|]/g, "")}`);
  }

  async function translate() {
    const wanted = spokenLanguage([session.state.setup?.locale ?? locale, ...preferredLanguages()]);
    if (wanted === language) return;
    language = wanted;
    const loaded = await loadWords(wanted);
    if (wanted === language) words = loaded;
    schedule();
  }

  function draw() {
    scheduled = false;
    translate().catch((error) => console.error("Lotse could not load its translation.", error));
    container.lang = words.language;
    const surroundings = { session, words, announce, memory: shell.memory };
    render(<Panel surroundings={surroundings} focusRequests={focusRequests} close={shell.close} />, container);
    drawToolbar?.();
  }

  function schedule() {
    if (!scheduled) queueMicrotask(draw);
    scheduled = true;
  }

  // It comes first, since a run that is taken up needs the grant.
  if (shell.memory.tab("author").get())
    drawToolbar = (await import("./author/mode.tsx")).startAuthorMode(shell, session);
  if (shell.memory.tab("run").get()) session.runs().catch((error) => console.error("Lotse could not resume.", error));

  return {
    receive: receiver(shell, session, requests),
    show(open, focus) {
      if (open && focus) {
        focusRequests++;
        session.playing?.yield();
      }
      session.show(open);
    },
    ask: (text) => session.ask(text),
    read: (tool, args) => session.read(tool, args),
    run: async (plan, options) => (await session.runs()).call(plan, options),
  };
}
