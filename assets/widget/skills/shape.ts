// From a request that the page made to what is kept of it: an endpoint, a schema and an effect, but no value.

import { isRecord } from "../read/hints-file.ts";
import { looksRandom } from "../read/secrets.ts";
import type { Credentials } from "./credentials.ts";
import type { Endpoint, Part } from "./endpoint.ts";
import type { Schema } from "./found.ts";
import { looksLikeGraphQL, operationOf } from "./graphql.ts";
import { templateOf } from "./path.ts";
import { hasFields, holdsCredential, isFieldName, merged, schemaOf, schemaOfText } from "./schema.ts";
import { isAction, isCredential, isCSRF, isSignIn, isWording, routesToAction } from "./vocabulary.ts";

/** Shape is an observed request as a skill. */
export interface Shape extends Endpoint {
  id: string;
  effect: "read" | "write" | "unknown";
  schema: Schema;
}

/** Seen is a request whose body has been read: a form's fields, or JSON. */
export interface Seen {
  method: string;
  url: URL;
  headers: Headers;
  type?: string;
  form?: [string, string][];
  json?: unknown;
}

/** A parameter by which one address does many things. */
const dispatcher = /^_?(action|act|do|cmd|command|op|operation|method|task|func|function)$/i;
/** A parameter by which a request signs itself. */
const key = /^(access.?token|api.?key|auth(.?token)?|token|jwt|sid|\w*sessid)$/i;
const envelope = ["query", "variables", "operationName", "extensions", "id", "documentId"];

/** The skills in a request: none, one, or those of a batch. */
export function shapesOf(seen: Seen, credentials: Credentials): Shape[] {
  const { url, json, type } = seen;
  const envelopes = (type ? [json].flat() : [queryEnvelope(url)]).filter((one) => isEnvelope(one, url));
  if (envelopes.length > 0) {
    return envelopes.flatMap((one) => new Draft(seen, credentials).graphql(one, Array.isArray(json)) ?? []);
  }
  return [new Draft(seen, credentials).rest() ?? []].flat();
}

function queryEnvelope({ searchParams }: URL): unknown {
  try {
    const fields = envelope.filter((name) => searchParams.has(name)).map((name) => [name, searchParams.get(name)]);
    return Object.fromEntries(
      fields.map(([name, text]) => [name, /^(var|ext)/.test(name ?? "") ? JSON.parse(text ?? "") : text]),
    );
  } catch {
    return undefined;
  }
}

function isEnvelope(value: unknown, { pathname }: URL): value is Record<string, unknown> {
  if (!isRecord(value) || !Object.keys(value).every((name) => envelope.includes(name))) return false;
  const named = /graphql|\bgql\b/i.test(pathname) && typeof value.query === "string";
  return named || looksLikeGraphQL(value.query) || (isRecord(value.extensions) && "persistedQuery" in value.extensions);
}

/** Draft is a shape being put together. */
class Draft {
  private readonly properties = new Map<string, Schema>();
  private readonly required: string[] = [];
  private readonly places: Shape["places"] = [];
  private readonly carried: [Part, string][] = [];
  private readonly path: string;
  private readonly inPath: Map<string, string>;
  /** Set by what keeps the request from being a skill. */
  private barred = false;

  constructor(
    private readonly seen: Seen,
    private readonly credentials: Credentials,
  ) {
    const { path, values } = templateOf(seen.url.pathname, (text) => credentials.knows(text));
    this.path = path;
    this.inPath = values;
    for (const [name, text] of values) {
      this.properties.set(name, schemaOfText(text));
      this.required.push(name);
    }
  }

  /** Makes an argument of a field, and returns its name. */
  private add(part: Part, field: string, schema: Schema, value?: unknown): string {
    // PUT /items/7 with {"id": 7} has one argument.
    const shared = this.inPath.get(field) === String(value);
    const name = part === "whole" ? "body" : this.properties.has(field) && !shared ? `${part}_${field}` : field;
    this.properties.set(name, schema);
    this.places.push([name, part, field]);
    return name;
  }

  /** Whether a field is an argument. If it is a credential, that is carried or else bars the request. */
  private admits(part: Part, field: string, value: unknown): boolean {
    const signs = part === "query" && (key.test(field) || (field === "key" && looksRandom(String(value))));
    if ((isCSRF(field) || signs) && typeof value === "string") {
      this.credentials.keepField(this.seen.url.origin, field, value);
      this.carried.push([part, field]);
      return false;
    }
    this.barred ||= isCredential(field) || holdsCredential(value);
    return isFieldName(field) && !this.credentials.knows(field);
  }

  private texts(part: Part, pairs: [string, string][]): void {
    for (const field of new Set(pairs.map(([name]) => name))) {
      const values = pairs.filter(([name]) => name === field).map(([, text]) => text);
      if (!this.admits(part, field, values[0])) continue;
      const schema = values.map(schemaOfText).reduce(merged);
      const list = values.length > 1 || field.endsWith("[]");
      this.add(part, field, list ? { type: "array", items: schema } : schema, values[0]);
    }
  }

  /** A bare word in a query may as well be a value. */
  private query(except: string[] = []): void {
    const named = this.seen.url.search.replace(/(?<=[?&])[^=&]*(&|$)/g, "");
    this.texts(
      "query",
      [...new URLSearchParams(named)].filter(([name]) => !except.includes(name)),
    );
  }

  private finish(effect: Shape["effect"], operation = "", graphql?: Shape["graphql"]): Shape | undefined {
    if (this.barred) return undefined;
    const { path, places, carried, required } = this;
    const { method, url, type, headers } = this.seen;
    const id = `${method} ${url.origin === location.origin ? "" : url.origin}${path}${operation && `#${operation}`}`;
    const schema = { type: "object", properties: Object.fromEntries(this.properties), required };
    const accept = headers.get("accept") ?? undefined;
    return { id, effect, schema, origin: url.origin, method, path, places, carried, type, accept, graphql };
  }

  rest(): Shape | undefined {
    const { method, url, form, json } = this.seen;
    this.query();
    if (form) this.texts("body", form);
    else if (isRecord(json) && hasFields(json)) {
      for (const [field, value] of Object.entries(json)) {
        if (this.admits("body", field, value)) this.add("body", field, schemaOf(value, field), value);
      }
    } else if (json !== undefined) {
      this.barred ||= holdsCredential(json);
      this.required.push(this.add("whole", "", schemaOf(json)));
    }
    if (!/^(GET|HEAD)$/.test(method)) return this.finish("write");
    // The word that acts has become a parameter, and would hide in a read.
    if (isAction(url.pathname) && !isAction(this.path)) return undefined;
    const switched = (name: string, value: string) => isAction(name) && /^(1|true|yes|on|)$/.test(value);
    const acts = [...url.searchParams].some(
      ([name, value]) =>
        dispatcher.test(name) ||
        routesToAction(name, value) ||
        /^(del|delete|remove)(.?id)?$/i.test(name) ||
        (name !== "start" && switched(name, value)),
    );
    return this.finish(acts || isAction(this.path) ? "unknown" : "read");
  }

  graphql(sent: Record<string, unknown>, batched: boolean): Shape | undefined {
    const operationName = typeof sent.operationName === "string" ? sent.operationName : "";
    const operation = typeof sent.query === "string" ? operationOf(sent.query, operationName) : undefined;
    const name = operation?.name || operation?.roots[0] || operationName;
    const names = [name, ...(operation?.roots ?? [])];
    if (sent.query ? !/^(query|mutation)$/.test(operation?.kind ?? "") : !name) return undefined;
    if (!/^\w+$/.test(name) || !isWording(name, 10) || names.some(isSignIn)) return undefined;

    const given = isRecord(sent.variables) ? sent.variables : {};
    const variables =
      operation?.variables ?? Object.keys(given).map((one) => ({ name: one, schema: undefined, required: false }));
    for (const [literal, schema] of Object.entries(operation?.literals ?? {})) {
      this.barred ||= isCredential(literal) || this.properties.has(literal);
      this.properties.set(literal, schema);
      this.required.push(literal);
    }
    for (const { name: field, schema, required } of variables) {
      if (!this.admits("variables", field, given[field]) && (!operation || isCSRF(field))) continue;
      const argument = this.add("variables", field, schema ?? schemaOf(given[field], field));
      if (required) this.required.push(argument);
    }
    this.query(envelope);

    // A persisted operation has no text to tell its kind by. Servers take only queries by GET.
    const kind = operation?.kind ?? (this.seen.type ? "" : "query");
    const effect = kind === "mutation" ? "write" : kind && !names.some(isAction) ? "read" : "unknown";
    const extensions = operation ? undefined : { persistedQuery: Object(sent.extensions).persistedQuery };
    const document = operation?.document;
    return this.finish(effect, name, { operationName: operationName || undefined, document, extensions, batched });
  }
}

/** One shape for two sightings of a request. It may write if either may. */
export function joined(old: Shape, fresh: Shape): Shape {
  const effect = old.effect === fresh.effect ? fresh.effect : "unknown";
  const whole = (shape: Shape) => shape.places.some(([, part]) => part === "whole");
  if (fresh.graphql || whole(old) || whole(fresh) || (old.type && fresh.type && old.type !== fresh.type)) {
    return { ...fresh, effect };
  }
  // An argument keeps the places of its last sighting, so that a key cannot go to both the query and the body.
  const named = new Set([...fresh.places.map(([name]) => name), ...(fresh.schema.required ?? [])]);
  const places = [...old.places.filter(([name]) => !named.has(name)), ...fresh.places];
  const carried = fresh.carried?.length ? fresh.carried : old.carried;
  return { ...fresh, effect, places, carried, type: fresh.type ?? old.type, schema: merged(old.schema, fresh.schema) };
}
