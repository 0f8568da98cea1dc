import type { RunEnd } from "../api.ts";
import type { Memory, Slot } from "../storage.ts";

/** Kept is a value that outlasts a page load in its tab. */
export class Kept<T> {
  value: T;

  constructor(
    private readonly slot: Slot,
    empty: T,
  ) {
    try {
      this.value = JSON.parse(slot.get() ?? "null") ?? empty;
    } catch {
      this.value = empty;
    }
  }

  set(value: T): void {
    this.value = value;
    this.slot.set(JSON.stringify(value));
  }
}

/** How the plan of each answer last ended in this tab, by the turn's id. */
export const playedTurns = (memory: Memory) => new Kept<Record<string, RunEnd["status"]>>(memory.tab("played"), {});
