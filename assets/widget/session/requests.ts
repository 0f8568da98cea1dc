import { CodeUnreachable, type Link } from "../link/link.ts";
import { type ClientFrame, MaxFrame, type Problem, type ServerFrame } from "../protocol.gen.ts";
import { Refusal } from "./refusal.ts";

const lost: Problem = { code: CodeUnreachable, message: "The connection to Lotse was lost. Try again." };

/** The server hangs up on a frame past its limit, so none is sent. */
export function fits(frame: ClientFrame): boolean {
  return new Blob([JSON.stringify(frame)]).size <= MaxFrame;
}

interface Request {
  frame: ClientFrame;
  sent: boolean;
  resolve(reply: ServerFrame): void;
  reject(error: Refusal): void;
}

/** Requests pairs frames with their first reply. One made while the link is down waits for one more attempt. */
export class Requests {
  private lastId = 0;
  private readonly waiting = new Map<number, Request>();

  constructor(private readonly link: Link) {}

  send(body: ClientFrame): Promise<ServerFrame> {
    return new Promise((resolve, reject) => {
      const frame = { ...body, id: ++this.lastId };
      if (!fits(frame)) throw new Refusal("too_large", `A request may have ${MaxFrame} bytes. Send less.`);
      const sent = this.link.send(frame);
      this.waiting.set(frame.id, { frame, sent, resolve, reject });
      if (!sent) this.link.connect();
    });
  }

  receive(frame: ServerFrame): void {
    if (frame.welcome) {
      for (const request of this.waiting.values()) request.sent ||= this.link.send(request.frame);
      return;
    }
    // A Call's id is from the server's own count.
    if (!frame.id || frame.call) return;
    const request = this.waiting.get(frame.id);
    this.waiting.delete(frame.id);
    const { problem } = frame;
    if (problem) request?.reject(new Refusal(problem.code, problem.message, problem.retry_after));
    else request?.resolve(frame);
  }

  /** What was sent is never sent again, since the server may have acted on it. */
  down(problem?: Problem): void {
    for (const [id, request] of this.waiting) {
      if (!request.sent && !problem) continue;
      const { code, message } = problem ?? lost;
      this.waiting.delete(id);
      request.reject(new Refusal(code, message));
    }
  }
}
