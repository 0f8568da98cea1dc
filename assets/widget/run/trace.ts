import type { Slot } from "../storage.ts";
import { Kept } from "./kept.ts";

/** How long after a step the page may still leave because of it, as it does after a request of its own. */
const aftermathMs = 30_000;
/** How far a page's beginning may lie from the moment that the last one set off for it. */
const slackMs = 2000;

/** How long a page may take to go once it has set off. A download sets off too, and stays. */
export const departureMs = 8000;

export type Halt = "user" | "wandered" | "signin";

export interface Acting {
  step: number;
  at: number;
  address: string;
  millis: number;
  byUser: boolean;
}

interface Marks {
  /** The step that was acted on, until its outcome is known. */
  acting?: Acting;
  /** The step that sends a form, if the user sent it before its turn. */
  ahead?: Acting;
  /** When and how that step set off for another page. */
  departure?: { at: number; type: string };
  /** The address at which the run expects the user. */
  place?: string;
  /** The steps whose effect lives in the page at that address only, such as typed values. */
  fleeting?: { address: string; steps: number[] };
  halt?: Halt;
}

interface NavigateEvent extends Event {
  navigationType: string;
  userInitiated: boolean;
  downloadRequest: string | null;
  destination: { sameDocument: boolean };
}

/** The page's address, without the query and the anchor, which change while a user stays. */
export const address = (): string => location.pathname + (/^#!?\/[^?]*/.exec(location.hash)?.[0] ?? "");

export const pageLoad = () => performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming | undefined;

/** Trace is what the next page must know to tell what became of a step. */
export class Trace {
  /** The effect of the fleeting steps may be gone, since their page was loaded or left in the meantime. */
  stale = true;
  private setOff = Number.NEGATIVE_INFINITY;
  private readonly kept: Kept<Marks>;
  /** Only the Navigation API tells a page's own reload from the user's. */
  private readonly navigation = (window as { navigation?: EventTarget }).navigation;

  /** The page itself has set off, and the browser has yet to ask whether it may go. */
  private announced = false;
  /** When the user last pressed something on the page. Chromium calls any form submission user-initiated. */
  private pressed = 0;
  /** The last departure that a script of the page began. */
  private own: Marks["departure"];

  constructor(slot: Slot, page: AbortSignal) {
    this.kept = new Kept(slot, {});
    const until = { signal: page };
    this.navigation?.addEventListener("navigate", (event) => this.navigates(event as NavigateEvent), until);
    // The address bar and the reload button raise no navigate event.
    const unloads = () => {
      if (this.navigation && !this.announced) this.mark({ departure: undefined });
      this.announced = false;
    };
    addEventListener("beforeunload", unloads, until);
    const press = ({ isTrusted }: Event) => {
      if (isTrusted) this.pressed = Date.now();
    };
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, press, { ...until, capture: true });
  }

  private navigates({ navigationType, userInitiated, destination, downloadRequest }: NavigateEvent): void {
    if (destination.sameDocument || downloadRequest !== null) return;
    this.setOff = performance.now();
    this.announced = true;
    const acting = this.ahead ?? this.marks.acting;
    const age = Date.now() - (acting?.at ?? 0);
    // A link that the user follows while a step is under way is not that step's doing.
    const interfered = userInitiated && (this.pressed > (acting?.at ?? 0) || !!this.marks.departure);
    const caused = age < aftermathMs && !interfered;
    const type = navigationType === "reload" ? "reload" : "navigate";
    this.own = userInitiated || navigationType === "traverse" ? undefined : { at: Date.now(), type };
    this.mark({ departure: caused && navigationType !== "traverse" ? { at: Date.now(), type } : undefined });
  }

  get marks(): Marks {
    return this.kept.value;
  }

  get ahead(): Acting | undefined {
    const { ahead } = this.marks;
    return ahead && Date.now() - ahead.at < aftermathMs ? ahead : undefined;
  }

  /** The page is about to be replaced, so no step should begin on it. */
  get departing(): boolean {
    return performance.now() - this.setOff < departureMs;
  }

  mark(change: Marks): void {
    this.kept.set({ ...this.marks, ...change });
  }

  /** Notes the step that acts. A field that saves by itself may have set off before it is seen to be done. */
  act(acting: Acting): void {
    const early = acting.byUser && this.own && acting.at - this.own.at < slackMs ? this.own : undefined;
    if (this.ahead?.step === acting.step) this.mark({ acting, place: undefined, ahead: undefined });
    else this.mark({ acting, place: undefined, departure: early });
  }

  /** The page starts to unload while a step acts. */
  leaving(): void {
    if (!this.navigation) this.mark({ departure: { at: Date.now(), type: "navigate" } });
  }

  /** Whether this page is the one that the step led to: not a reload by the user, nor one after a sign-in. */
  get led(): boolean {
    const { departure } = this.marks;
    if (!departure || Math.abs(performance.timeOrigin - departure.at) > slackMs) return false;
    return pageLoad()?.type === departure.type;
  }

  /** Notes that a step's effect would not outlast this page. */
  fleet(step: number): void {
    const { fleeting } = this.marks;
    const steps = fleeting?.address === address() ? fleeting.steps : [];
    if (steps.length === 0) this.stale = false;
    this.mark({ fleeting: { address: address(), steps: [...new Set([...steps, step])] } });
  }
}
