import type { Page } from "@playwright/test";
import type { Review, Run, ServerFrame, Turn } from "../widget/protocol.gen.ts";

/** Wagtail's editor reports by itself that it is open. */
const heartbeat = "/admin/editing-sessions/";

/** Tab is what crosses the wire of one browser tab: Lotse's frames, and the application's requests that may write. */
export class Tab {
  /** The turns that have ended, and each run as it was last sent. */
  readonly turns: Turn[] = [];
  readonly runs: Run[] = [];
  /** A call that waits for approval. */
  review?: Review;
  modelReady?: boolean;
  /** What Lotse last refused. */
  problem?: string;
  approvals = 0;
  /** The requests that may write, and were sent while no approved step was under way. */
  readonly strays: string[] = [];
  private approval?: "given" | "begun";
  private lastFrame = performance.now();

  constructor(page: Page, origin: string) {
    page.on("websocket", (socket) => {
      socket.on("framereceived", ({ payload }) => this.take(JSON.parse(String(payload))));
      socket.on("framesent", ({ payload }) => {
        if (!JSON.parse(String(payload)).pong) this.lastFrame = performance.now();
      });
    });
    page.on("request", (request) => {
      const [method, url] = [request.method(), new URL(request.url())];
      const writes = !["GET", "HEAD", "OPTIONS"].includes(method) && !url.pathname.startsWith(heartbeat);
      if (url.origin === origin && writes && !this.approval) this.strays.push(`${method} ${url.pathname}`);
    });
  }

  /** For how long nothing but heartbeats has crossed. */
  get quietMs(): number {
    return performance.now() - this.lastFrame;
  }

  /** Notes that the user is about to press Approve. That covers one step, or one call. */
  approve(): void {
    this.approvals++;
    this.approval = "given";
    this.review = undefined;
  }

  private take({ ping, welcome, model, problem, event, run: reply }: ServerFrame): void {
    if (!ping) this.lastFrame = performance.now();
    this.modelReady = (welcome?.model ?? model)?.ready ?? this.modelReady;
    this.problem = problem?.message ?? this.problem;
    if (event?.done) keep(this.turns, event.done);
    if (event?.review) {
      this.review = event.review.state === "waiting" ? event.review : undefined;
      if (["done", "failed"].includes(event.review.state)) this.approval = undefined;
    }
    if (!reply?.run) return;
    keep(this.runs, reply.run);
    const begun = reply.run.outcomes.some(({ state }) => state === "begun");
    if (begun && this.approval) this.approval = "begun";
    else if (this.approval === "begun") this.approval = undefined;
  }
}

function keep<T extends { id: string }>(list: T[], entry: T): void {
  const index = list.findIndex(({ id }) => id === entry.id);
  list[index < 0 ? list.length : index] = entry;
}
