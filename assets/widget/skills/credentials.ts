// What signs the application's own requests. It is held in memory, and sent only to the origin it was seen going to.

import { isCredential, isCSRF } from "./vocabulary.ts";

const maxSecrets = 200;
/** A shorter value would blank out ordinary words. */
const minSecretLength = 6;

/** Headers that say for whom or in which version the application asks. They are reused, but are no secret. */
const context =
  /requested-with|tenant|org(anization)?-id|workspace|api-version|accept-language|client-id|^x-hasura-role$/;
const signing = /^(x-)?auth\b|\bsession\b|nonce|subscription-key|^x-(\w+-)?key$/;
/** These belong to one request. */
const once = /idempoten|signature|^dpop$/;

interface Origin {
  headers: Map<string, string>;
  fields: Map<string, string>;
  mode?: RequestCredentials;
}

function cookies(): Map<string, string> {
  try {
    const pairs = document.cookie.split("; ").map((pair) => /^([^=]*)=?(.*)$/.exec(pair) ?? []);
    return new Map(pairs.map(([, name = "", value = ""]) => [name, decoded(value)]));
  } catch {
    return new Map();
  }
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

const metas = (): Map<string, string> =>
  new Map([...document.querySelectorAll("meta")].map(({ name, content }) => [name, content]));

const hiddenValues = (name: string): string[] =>
  [...document.getElementsByName(name)].flatMap((el) => (el instanceof HTMLInputElement && el.value) || []);

/** The CSRF headers that the common frameworks expect, from where they leave their tokens. */
function conventionalHeaders(): [string, string | undefined][] {
  const [meta, cookie] = [metas(), cookies()];
  const spring = meta.get("_csrf_header");
  return [
    [spring || "x-csrf-token", meta.get("csrf-token") ?? meta.get("_csrf") ?? hiddenValues("_csrf")[0]],
    ["x-xsrf-token", cookie.get("XSRF-TOKEN")],
    ["x-csrftoken", cookie.get("csrftoken") ?? hiddenValues("csrfmiddlewaretoken")[0]],
    ["requestverificationtoken", hiddenValues("__RequestVerificationToken")[0]],
  ];
}

export class Credentials {
  private readonly origins = new Map<string, Origin>();
  /** Every value seen, also those that are no longer sent. */
  private readonly values = new Set<string>();

  private of(origin: string): Origin {
    const known = this.origins.get(origin) ?? { headers: new Map(), fields: new Map() };
    this.origins.set(origin, known);
    return known;
  }

  private note(value: string): void {
    // A reply may echo "Bearer abc" as "abc".
    const bare = value.replace(/^\w+ +/, "");
    if (bare.length < minSecretLength) return;
    this.values.delete(bare);
    this.values.add(bare);
    if (this.values.size > maxSecrets) this.values.delete([...this.values][0] ?? "");
  }

  learn(origin: string, headers: Headers, mode: RequestCredentials | false | undefined, reusable: boolean): void {
    const known = this.of(origin);
    if (reusable) known.mode = mode || "same-origin";
    for (const [name, value] of headers) {
      const secret = isCredential(name) || signing.test(name);
      if (secret) this.note(value);
      if (reusable && (secret || context.test(name)) && !once.test(name)) known.headers.set(name, value);
    }
  }

  keepField(origin: string, name: string, value: string): void {
    this.of(origin).fields.set(name, value);
    this.note(value);
  }

  /** Stops sending what was seen on that origin, or on any. */
  forget(origin?: string): void {
    if (origin) this.origins.delete(origin);
    else this.origins.clear();
  }

  /** A form's token is renewed with the form, so the page's own comes before one that it no longer has. */
  field(origin: string, name: string): string | undefined {
    const seen = this.origins.get(origin)?.fields.get(name);
    const current = origin === location.origin && isCSRF(name) ? hiddenValues(name) : [];
    return seen && current.includes(seen) ? seen : (current[0] ?? seen);
  }

  /** Adds what the application would send to that origin, and says whether its cookies go along. */
  sign(origin: string, method: string, headers: Headers): RequestCredentials {
    const known = this.origins.get(origin);
    const own = origin === location.origin;
    const conventional = own && !/^(GET|HEAD)$/i.test(method) ? conventionalHeaders() : [];
    // A cookie is read anew for each request, so it is never older than the header that was seen.
    const fresh = conventional.filter(([name]) => name === "x-xsrf-token" || name === "x-csrftoken");
    for (const [name, value] of [...fresh, ...(known?.headers ?? []), ...conventional]) {
      if (value && !headers.has(name)) headers.set(name, value);
    }
    return own ? "same-origin" : (known?.mode ?? "include");
  }

  knows(text: string): boolean {
    return [...this.values].some((value) => text.includes(value));
  }

  /** All that must not leave the page, longest first. */
  secrets(): string[] {
    const named = [...cookies(), ...metas()].filter(([name]) => isCredential(name) || /sess/i.test(name));
    // These two hold the name of a header or a field.
    const held = named.filter(([name]) => !/header$|param(eter)?$/.test(name)).map(([, value]) => value);
    const all = [...this.values, ...held.filter((value) => value.length >= minSecretLength)];
    return [...new Set(all.flatMap((value) => [value, encodeURIComponent(value)]))].sort((a, b) => b.length - a.length);
  }
}
