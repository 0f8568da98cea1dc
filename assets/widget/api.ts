import type { Link, LinkEvent } from "./link/link.ts";
import type { Cause, Mode, Pace, Plan, Problem } from "./protocol.gen.ts";
import type { Memory } from "./storage.ts";

/** PageAnswer is an answer as the host page gets it. */
export interface PageAnswer {
  text: string;
  mode: Mode;
  citations: { source: string; title: string }[];
  plan: Plan | null;
  /** Set when the turn did not finish; the text is then what there was so far. */
  interrupted?: Cause;
}

export interface RunOptions {
  pace?: Pace;
  /** By field id. A list is for a field that takes several values. */
  values?: Record<string, string | number | boolean | string[]>;
  /** Fills the required fields that have no value with test data. */
  testData?: boolean;
}

export interface RunEnd {
  status: "done" | "stopped" | "failed";
}

export interface PageEvents {
  open: undefined;
  close: undefined;
  answer: PageAnswer;
  /** A run has ended, on whichever page. */
  run: RunEnd & { plan: string };
  /** The user's token is about to expire, or no longer holds. The page answers with `identify`. */
  expiring: undefined;
  connection: { connected: boolean; problem?: Problem };
}

/** Lotse is `window.lotse`. */
export interface Lotse {
  readonly ready: Promise<void>;
  open(): void;
  close(): void;
  /** Returns a function that ends the subscription. */
  on<E extends keyof PageEvents>(event: E, listener: (detail: PageEvents[E]) => void): () => void;
  ask(text: string): Promise<PageAnswer>;
  read(tool: string, args?: Record<string, unknown>): Promise<string>;
  /** Names the user by the application's JWT, or with null signs them out. */
  identify(token: string | null): Promise<void>;
  run(planId: string, options?: RunOptions): Promise<RunEnd>;
}

/** Shell is what a loader gives the panel. Nothing in it says how the server is reached. */
export interface Shell {
  root: ShadowRoot;
  /** The part of the root that is kept above the page. */
  layer: HTMLElement;
  link: Link;
  memory: Memory;
  open(): void;
  close(): void;
  answered(answer: PageAnswer): void;
  ran(end: PageEvents["run"]): void;
}

/** Assistant is what the panel gives its loader. */
export interface Assistant {
  receive(event: LinkEvent): void;
  show(open: boolean, focus: boolean): void;
  ask: Lotse["ask"];
  read: Lotse["read"];
  run: Lotse["run"];
}

declare global {
  interface Window {
    lotse: Lotse;
  }
}
