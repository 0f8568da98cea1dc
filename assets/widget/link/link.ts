import type { ClientFrame, Problem, ServerFrame } from "../protocol.gen.ts";

/** Problems that the browser finds itself, beside the server's codes. */
export const CodeUnreachable = "unreachable";
export const CodePolicy = "policy";

/**
 * What a link reports: a frame, or that it is down. A Welcome frame means that it is up.
 * `down` has no problem while the cause is still unknown. `left` means that the user has gone.
 */
export type LinkEvent = { frame: ServerFrame } | { down: { problem?: Problem }; left?: boolean };

/** Link carries frames to the server and back. Hello, heartbeats and reconnecting are its own affair. */
export interface Link {
  /** Starts connecting, or cuts short the wait before the next attempt. */
  connect(): void;
  /** Returns false, and sends nothing, while the link is down. */
  send(frame: ClientFrame): boolean;
  /** Serves lotse.identify. */
  identify(token: string | null): Promise<void>;
}
