// From a described request and its arguments to the request itself.

import type { Credentials } from "./credentials.ts";
import { type Args, Failure } from "./found.ts";
import { documentWith } from "./graphql.ts";
import type { Outgoing } from "./http.ts";

/** "whole" is the body itself, where that is no object with fields. */
export type Part = "query" | "body" | "variables" | "whole";

/** Endpoint is a request without its values. */
export interface Endpoint {
  origin: string;
  method: string;
  /** A template, whose parameters are arguments. */
  path: string;
  /** Where each other argument goes, and under which key. */
  places: [argument: string, part: Part, key: string][];
  /** The fields that hold a credential, which the page fills in. */
  carried?: [part: Part, key: string][];
  /** The body's media type. Without one there is no body. */
  type?: string;
  accept?: string;
  graphql?: { operationName?: string; document?: string[]; extensions?: unknown; batched?: boolean };
}

const textOf = (value: unknown): string => (typeof value === "object" ? JSON.stringify(value) : String(value));

const pairsOf = (fields: Map<string, unknown>): [string, string][] =>
  [...fields].flatMap(([key, value]) =>
    [value ?? []].flat().map((one: unknown): [string, string] => [key, textOf(one)]),
  );

export function addressOf({ origin, path }: Endpoint, args: Args): URL {
  const filled = path.replace(/\{([^}]+)\}/g, (_, name: string, at: number) => {
    const text = textOf(args[name] ?? "");
    // Servers and proxies decode a slash, and then follow the dots.
    if (!path.slice(0, at).includes("?") && (!text || /(^|[/\\])\.\.?([/\\;]|$)/.test(text))) {
      throw new Failure(`Nothing was sent: ${name} is no part of a path.`);
    }
    return encodeURIComponent(text);
  });
  return new URL(origin + filled);
}

export function requestOf(endpoint: Endpoint, args: Args, credentials: Credentials): Outgoing {
  const { origin, method, places, carried = [], type, accept, graphql } = endpoint;
  const url = addressOf(endpoint, args);
  const parts: Record<Part, Map<string, unknown>> = {
    query: new Map(),
    body: new Map(),
    variables: new Map(),
    whole: new Map(),
  };
  for (const [argument, part, key] of places) if (Object.hasOwn(args, argument)) parts[part].set(key, args[argument]);
  for (const [part, key] of carried) parts[part].set(key, credentials.field(origin, key));
  if (graphql) {
    const { operationName, document, extensions } = graphql;
    const query = document && documentWith(document, args);
    const fields = { operationName, query, variables: Object.fromEntries(parts.variables), extensions };
    for (const [key, value] of Object.entries(fields)) parts[type ? "body" : "query"].set(key, value);
  }
  for (const [key, value] of pairsOf(parts.query)) url.searchParams.append(key, value);

  const headers: Record<string, string> = accept ? { accept } : {};
  if (!type) return { method, url, headers };
  if (type.startsWith("multipart/")) {
    const body = new FormData();
    for (const [key, value] of pairsOf(parts.body)) body.append(key, value);
    return { method, url, headers, body };
  }
  headers["content-type"] = type;
  if (type.includes("urlencoded")) return { method, url, headers, body: new URLSearchParams(pairsOf(parts.body)) };
  const json = parts.whole.size > 0 ? parts.whole.get("") : Object.fromEntries(parts.body);
  return { method, url, headers, body: JSON.stringify(graphql?.batched ? [json] : json) };
}
