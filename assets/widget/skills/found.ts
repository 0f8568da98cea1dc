// What all sources of skills have in common.

import type { Response, Skill } from "../protocol.gen.ts";

export type Args = Record<string, unknown>;

/** Found is a skill, and the way to run it. */
export interface Found {
  skill: Skill;
  /** The arguments that were taken out of its schema, and are refused. */
  withheld?: string[];
  run(args: Args): Promise<Response>;
}

export interface Schema {
  type?: string | string[];
  format?: string;
  description?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  required?: string[];
}

/** Failure says, in words fit for the user and the model, why a call has no reply. */
export class Failure extends Error {}

/** How long a call may take. The server waits longer. */
export const patienceMs = 30_000;

export const tooSlow = `No answer came within ${patienceMs / 1000} seconds. It may still have been carried out.`;

/** The size of a value in a frame. */
export const bytes = (value: unknown): number => new TextEncoder().encode(JSON.stringify(value)).length;

/** Gives the work's result, or `late` once that many milliseconds have passed. */
export async function within<T>(ms: number, work: Promise<T>, late: T): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const waited = new Promise<T>((resolve) => {
    timer = setTimeout(resolve, ms, late);
  });
  return Promise.race([work, waited]).finally(() => clearTimeout(timer));
}

/** Takes the properties that are `secret`, and the nested ones that are `nested`, out of a schema. */
export function withhold(schema: Schema, secret: (name: string) => boolean, nested = secret) {
  const withheld = Object.keys(schema.properties ?? {}).filter(secret);
  const inner = (one: Schema): Schema => (one && typeof one === "object" ? withhold(one, nested).schema : one);
  const rest = { ...schema };
  if (schema.properties) {
    const kept = Object.entries(schema.properties).filter(([name]) => !withheld.includes(name));
    rest.properties = Object.fromEntries(kept.map(([name, one]) => [name, inner(one)]));
  }
  if (schema.items && !Array.isArray(schema.items)) rest.items = inner(schema.items);
  if (Array.isArray(schema.required)) rest.required = schema.required.filter((name) => !withheld.includes(name));
  return { schema: rest, withheld };
}
