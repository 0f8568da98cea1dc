import type { Problem } from "../protocol.gen.ts";
import { CodeUnreachable } from "./link.ts";

const patienceMs = 5000;

/** A browser hides why a socket was refused, so the server tells the same to a plain GET. */
export async function diagnose(address: URL): Promise<Problem> {
  try {
    const response = await fetch(address, {
      credentials: "omit",
      cache: "no-store",
      signal: AbortSignal.timeout(patienceMs),
    });
    const { code, message } = await response.json();
    if (typeof code === "string" && typeof message === "string") return { code, message };
  } catch {
    // No answer and a gateway's error page mean the same to the user.
  }
  return {
    code: CodeUnreachable,
    message: `Lotse does not answer at ${address.origin}. Check the server and the network.`,
  };
}
