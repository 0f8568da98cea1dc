import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Pointer } from "../protocol.gen.ts";
import type { Session } from "../session/session.ts";
import type { Memory } from "../storage.ts";
import type { Words } from "./words.ts";

/** Surroundings is what any part of the panel may use. */
export interface Surroundings {
  session: Session;
  words: Words;
  memory: Memory;
  announce(text: string): void;
  /** Highlights something on the page. Returns false if neither it nor a way to it is there. */
  point(pointer: Pointer, click: MouseEvent): boolean;
  focusInput(): void;
  /** Adds a sheet to the panel's styles. */
  style(css: string): void;
}

export const SurroundingsContext = createContext<Surroundings | undefined>(undefined);

export function useSurroundings(): Surroundings & Words {
  const surroundings = useContext(SurroundingsContext);
  if (!surroundings) throw new Error("A part of the panel was drawn outside it.");
  return { ...surroundings, ...surroundings.words };
}
