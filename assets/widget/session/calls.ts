import type { Link } from "../link/link.ts";
import { type Call, MaxFrame, type Result } from "../protocol.gen.ts";
import { followHints, probe, read } from "../read/index.ts";
import { fits } from "./requests.ts";

async function reading(call: Call): Promise<Result> {
  if (call.probe) {
    await followHints(call.probe.hints ?? "");
    return { location: probe(call.probe) };
  }
  if (call.read) return { reading: await read(call.read) };
  return { error: "This page does not know that kind of call. Reload it." };
}

function failed(error: unknown): Result {
  // The message may quote the page, and has not passed the credential rule.
  console.error("Lotse could not read the page.", error);
  return { error: "The reader failed. The browser's console has the details." };
}

/** Answers a Call, unless the socket that asked is gone: the next one counts its calls anew. */
export async function answerCall(
  link: Link,
  id: number,
  call: Call,
  current: () => boolean,
  resultOf = reading,
): Promise<void> {
  const frame = { id, result: await resultOf(call).catch(failed) };
  if (!current()) return;
  link.send(fits(frame) ? frame : { id, result: { error: `The reading is over ${MaxFrame} bytes. Read less.` } });
}
