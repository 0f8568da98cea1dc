import type { Problem } from "../protocol.gen.ts";

/** Refusal is a Problem that can be thrown. */
export class Refusal extends Error implements Problem {
  constructor(
    readonly code: string,
    message: string,
    readonly retry_after?: number,
  ) {
    super(message);
  }
}

export function problemOf(error: unknown): Problem {
  return error instanceof Refusal ? error : { code: "internal", message: String(error) };
}
