import { arrival, locate } from "../act/index.ts";
import type { Player } from "./player.ts";
import { type Acting, address, pageLoad } from "./trace.ts";
import { asksToSignIn } from "./whereabouts.ts";

/** Takes over from the last page: settles the step that unloaded it, or pauses if the user went elsewhere. */
export async function arrive(player: Player): Promise<void> {
  const { trace, ledger } = player;
  const { ahead, led } = trace;
  const { acting, place } = trace.marks;
  trace.mark({ acting: undefined, ahead: undefined, departure: undefined });
  if (ahead) {
    const { commits = 0 } = ledger.outcome(ahead.step);
    if (acting) ledger.record(acting.step, { state: "done", by_user: acting.byUser, millis: acting.millis });
    ledger.record(ahead.step, { state: "begun", commits: commits + 1, by_user: true });
  }
  const last = ahead ?? acting;
  if (!last) {
    if (place && place !== address()) player.stray();
    return;
  }
  trace.mark({ place: undefined });
  if (last.address !== address() && asksToSignIn()) player.pause("signin");
  else if (led) await weigh(player, last);
}

/** Judges a step by the page that it led to. A commit that cannot be judged stays begun, and is put to the user. */
async function weigh(player: Player, { step, millis, byUser, address: from }: Acting): Promise<void> {
  const { trace, ledger } = player;
  const commit = ledger.outcome(step).state === "begun";
  const { errors, messages } = arrival(player.setting(player.life));
  const load = pageLoad();
  const lost = commit && !byUser && from === address() && (await valueLost(player, step));
  const resuming = performance.now() - (load?.domContentLoadedEventEnd || performance.now());
  const outcome = { by_user: byUser, millis: Math.round(millis + resuming) };
  if (commit && errors.length > 0 && from === address()) {
    // The page has put the values back, and the user may correct them.
    trace.stale = false;
    player.fail({ step, obstacle: "invalid", messages: errors }, outcome);
  } else if (commit && (lost || errors.length > 0 || (load?.responseStatus ?? 0) >= 400)) {
    ledger.record(step, { ...outcome, state: "begun", banner: errors.join(" ") });
  } else {
    if (!player.legs[step]?.enters) trace.mark({ fleeting: undefined });
    player.overtake(step);
    ledger.record(step, { ...outcome, state: "done", banner: messages.join(" ") });
  }
}

/** A field that saves by itself and then reloads its page must hold the value afterwards. */
async function valueLost(player: Player, step: number): Promise<boolean> {
  const { field, target } = player.legs[step] ?? {};
  if (!field || !target) return false;
  const action = { verb: "set_value", target, value: field.value } as const;
  const located = await locate(action, player.setting(player.life, 1000));
  return located.state === "found" && !located.judgement.met;
}
