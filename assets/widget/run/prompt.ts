import type { Candidate, Commit, Failure, FormValue, Handover } from "../act/index.ts";
import type { PlanInput, Pointer } from "../protocol.gen.ts";
import type { Halt } from "./trace.ts";

export type Obstacle = Failure | "missing" | "ambiguous" | "disabled" | "covered" | "unreadable";

/** Trouble is why a step stopped. */
export interface Trouble {
  step: number;
  obstacle: Obstacle;
  /** What the page said, or the name of what covers the target. */
  messages?: string[];
  candidates?: Candidate[];
  /** The choices that a field has. */
  options?: string[];
}

/** Prompt is what a run waits for the user to do or say. */
export type Prompt =
  | { kind: "teach"; handover: Handover | null }
  | { kind: "approve"; label: string; why: Commit | "write"; values: FormValue[] }
  | { kind: "value"; field: PlanInput }
  | { kind: "trouble"; trouble: Trouble }
  | { kind: "doubt"; messages: string[] }
  | { kind: "travel"; view: string }
  | { kind: "manual" }
  | { kind: "point" }
  | { kind: "paused"; halt: Halt };

/** Reply is a press of the prompt's main button, unless it says more. */
export interface Reply {
  no?: boolean;
  value?: string;
  target?: Pointer;
}
