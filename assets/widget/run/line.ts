import { CodeUnreachable } from "../link/link.ts";
import type { RunReply, RunRequest } from "../protocol.gen.ts";
import { problemOf } from "../session/refusal.ts";
import type { Session } from "../session/session.ts";

const retryMs = 300;

/** Waits that long, or until the signal is aborted. */
export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((wake) => {
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      wake();
    };
    const timer = setTimeout(end, signal.aborted ? 0 : ms);
    signal.addEventListener("abort", end);
  });
}

/** Sends a request once. */
export async function send(session: Session, run: RunRequest): Promise<RunReply> {
  return (await session.request({ run })).run ?? {};
}

/** Sends a request that does no harm twice, through any outage, until the server answers or refuses it. */
export async function insist(session: Session, request: RunRequest, signal: AbortSignal): Promise<RunReply> {
  for (;;) {
    try {
      return await send(session, request);
    } catch (error) {
      const passing = [CodeUnreachable, "busy", "unavailable"].includes(problemOf(error).code);
      if (session.state.connected && !passing) throw error;
    }
    do await sleep(retryMs, signal);
    while (!session.state.connected && !signal.aborted);
    signal.throwIfAborted();
  }
}
