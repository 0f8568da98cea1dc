// Waiting for the page. An Observer lasts for one call, and every wait ends early when something happens.

import { allRoots, isElement, isPanel, type Root, rootsUnder } from "../read/dom";
import { viewOf } from "./events";
import type { Hooks, Setting } from "./step";
import { Traffic } from "./traffic";

/** A style rule can show an element with no change that an observer sees. */
const RECHECK_MS = 100;
const DEFAULT_PATIENCE_MS = 3000;

/** Unwinds a step that cannot go on. The functions of index.ts turn it into a value. */
export class Interruption extends Error {
  constructor(readonly state: "aborted" | "leaving") {
    super(state);
  }
}

export class Observer {
  readonly patience: number;
  readonly traffic: Traffic;
  /** Counts what has happened. */
  changes = 0;
  /** The page or the target's frame has begun to load another document. */
  navigating = false;
  frameLoaded = false;
  /** Fields for which the browser refused to submit a form. */
  readonly refusedFields: Element[] = [];
  private gone = false;
  private readonly over = new AbortController();
  private readonly sleepers = new Set<() => void>();
  private readonly roots = new WeakSet<Root>();
  private readonly mutations = new MutationObserver((records) => this.onMutations(records));

  constructor(private readonly setting: Setting) {
    this.patience = setting.patience ?? DEFAULT_PATIENCE_MS;
    this.traffic = new Traffic(this.over.signal, () => this.wake());
    this.on(setting.signal, "abort", () => this.wake());
    for (const root of allRoots()) this.observe(root);
  }

  /** Listens in the capture phase until the Observer is closed. */
  on(target: EventTarget, type: string, listener: (event: Event) => void): void {
    target.addEventListener(type, listener, { capture: true, signal: this.over.signal });
  }

  /** Also follows the requests and page loads that acting on an element may cause. */
  follow(el: Element, hooks: Hooks): void {
    const view = viewOf(el);
    let told = false;
    const leave = () => {
      this.depart();
      if (!told) hooks.leaving?.();
      told = true;
    };
    this.on(window, "beforeunload", leave);
    this.on(window, "pagehide", () => {
      this.gone = true;
      leave();
    });
    for (const each of new Set([window, view])) {
      this.traffic.follow(each as typeof view);
      this.on(each, "invalid", ({ target }) => this.refusedFields.push(target as Element));
      // These two come at once, and beforeunload only after a round trip within the browser.
      this.on(each, "submit", (event) => {
        const form = event.target as Element;
        if (form.matches("[method=dialog i],[target]:not([target=_self],[target=_top])")) return;
        setTimeout(() => event.defaultPrevented || this.depart());
      });
      const navigation: EventTarget | undefined = Reflect.get(each, "navigation");
      if (!navigation) continue;
      this.on(navigation, "navigate", (event) => {
        const loads = !Reflect.get(event, "destination").sameDocument && Reflect.get(event, "downloadRequest") === null;
        if (loads) this.depart();
      });
      for (const type of ["navigatesuccess", "navigateerror"]) this.on(navigation, type, () => this.depart(false));
    }
    if (view.frameElement) {
      this.on(view, "beforeunload", () => this.depart());
      this.on(view.frameElement, "load", () => {
        this.frameLoaded = true;
        this.depart(false);
      });
    }
  }

  close(): void {
    this.over.abort();
    this.mutations.disconnect();
  }

  check(): void {
    if (this.gone) throw new Interruption("leaving");
    if (this.setting.signal.aborted) throw new Interruption("aborted");
  }

  wake(): void {
    this.changes++;
    for (const sleeper of [...this.sleepers]) sleeper();
  }

  /** Waits for the next change, and says whether one came in time. */
  async next(limit: number): Promise<boolean> {
    this.check();
    const before = this.changes;
    await new Promise<void>((resolve) => {
      const done = () => {
        clearTimeout(timer);
        this.sleepers.delete(done);
        resolve();
      };
      const timer = setTimeout(done, limit);
      this.sleepers.add(done);
    });
    this.check();
    return this.changes !== before;
  }

  /** Lets the page's pending handlers and renders run. */
  async turn(): Promise<void> {
    this.check();
    await new Promise<void>((resolve) => {
      // Unlike a timer, a message is not slowed down in a background tab. None arrives once the page has gone.
      const { port1, port2 } = new MessageChannel();
      const ifGone = () => this.gone && resolve();
      this.sleepers.add(ifGone);
      port1.onmessage = () => {
        this.sleepers.delete(ifGone);
        resolve(port1.close());
      };
      port2.postMessage(0);
    });
    this.check();
  }

  /** The first truthy result of a test, or its last when the time is up. */
  async until<T>(test: () => T, limit = this.patience, recheck = RECHECK_MS): Promise<T> {
    const deadline = performance.now() + limit;
    for (;;) {
      const result = test();
      const left = deadline - performance.now();
      if (result || left <= 0) return result;
      await this.next(Math.min(left, recheck));
      await this.turn();
    }
  }

  /** Waits until nothing has happened for a while. A page that never rests gets the limit. */
  async quiet(rest: number, limit: number): Promise<void> {
    const deadline = performance.now() + limit;
    while ((await this.next(rest)) && performance.now() < deadline);
  }

  private depart(navigating = true): void {
    this.navigating = navigating;
    this.wake();
  }

  private observe(root: Root): void {
    if (this.roots.has(root)) return;
    this.roots.add(root);
    this.mutations.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    this.on(root, "load", ({ target }) => this.takeIn(target as Node));
  }

  private takeIn(node: Node): void {
    if (isElement(node)) for (const root of rootsUnder(node)) this.observe(root);
  }

  private onMutations(records: MutationRecord[]): void {
    for (const { addedNodes } of records) for (const node of addedNodes) this.takeIn(node);
    if (records.some(({ target }) => !isElement(target) || !isPanel(target))) this.wake();
  }
}
