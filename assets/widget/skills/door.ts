// The part of skills that every panel loads. It fetches the rest once there is something to discover or run.

import type { Shell } from "../api.ts";
import type { LinkEvent } from "../link/link.ts";
import type { Watch } from "../loader/watch.ts";
import type { Call, Result } from "../protocol.gen.ts";
import { queryAll } from "../read/dom.ts";
import { answerCall } from "../session/calls.ts";
import type { Session } from "../session/session.ts";
import type { Skills } from "./skills.ts";
import type { ModelContext } from "./webmcp.ts";

export const modelContext = (): ModelContext | undefined =>
  Reflect.get(document, "modelContext") ?? Reflect.get(navigator, "modelContext");

/** The page's origin, and the host called api below or beside it, are the application's. */
export function isApplication({ origin, hostname }: URL): boolean {
  const domain = /^api(\..+\..+)/.exec(hostname)?.[1];
  return origin === location.origin || (!!domain && `.${location.hostname}`.endsWith(domain));
}

/** Returns what takes the link's events: those about skills are handled here, and all others by the session. */
export function receiver(shell: Shell, session: Session, watch: Watch): (event: LinkEvent) => void {
  const shapes = shell.memory.tab("requests");
  let skills: Promise<Skills> | undefined;
  let epoch = 0;

  function load() {
    skills ??= import("./skills.ts").then(({ Skills }) => new Skills(shell, session, watch));
    return skills;
  }

  function observe(wanted?: boolean) {
    watch.off = !wanted;
    if (wanted) return;
    watch.seen.clear();
    shapes.set();
    watch.told?.();
  }

  async function answer({ discover, invoke }: Call): Promise<Result> {
    if (invoke) return { response: await (await load()).invoke(invoke) };
    observe(discover?.observe);
    const promising =
      discover?.hints ||
      shapes.get() ||
      [...watch.seen.values()].some(({ url }) => isApplication(url)) ||
      queryAll("tool,context")[0] ||
      (await modelContext()?.getTools?.().catch(Array))?.length;
    return { discovery: discover && promising ? await (await load()).discover(discover) : {} };
  }

  return (event) => {
    const { id = 0, call, welcome, event: progress } = "frame" in event ? event.frame : {};
    if ("down" in event) epoch++;
    if ("left" in event) {
      // The next user gets neither the shapes nor the credentials of the last one's requests.
      const { off } = watch;
      observe(false);
      watch.off = off;
    }
    const asked = epoch;
    if (call?.discover || call?.invoke) return void answerCall(shell.link, id, call, () => asked === epoch, answer);
    session.receive(event);
    if (progress?.review?.state === "waiting") shell.open();
    if (!welcome) return;
    const { no_observe, publish } = welcome.setup.skills ?? {};
    observe(!no_observe);
    if (skills || (publish && modelContext())) {
      load()
        .then((loaded) => loaded.publish())
        .catch((error) => console.error("Lotse could not publish its tools.", error));
    }
  };
}
