import type { Pointer } from "../protocol.gen.ts";
import { resolve } from "../read/index.ts";

/** Sighting is the target, or else the innermost step towards it that can be seen. */
export interface Sighting {
  step: Pointer;
  element: Element;
}

export function sight(pointer: Pointer, privateSelectors: string[] = []): Sighting | undefined {
  for (const step of [...(pointer.via ?? []), pointer].reverse()) {
    const element = resolve(step, privateSelectors);
    if (element) return { step, element };
  }
  return undefined;
}

export interface Aim {
  pointer: Pointer;
  first: Sighting;
  /** The chip that was pressed, which gets the focus back. */
  opener: HTMLElement;
  byKeyboard: boolean;
}
