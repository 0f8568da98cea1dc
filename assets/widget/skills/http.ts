// Requests from the page, with the user's own session.

import type { Response as Reply } from "../protocol.gen.ts";
import type { Credentials } from "./credentials.ts";
import { type Endpoint, requestOf } from "./endpoint.ts";
import { type Args, Failure, patienceMs, tooSlow } from "./found.ts";
import { isSignIn } from "./vocabulary.ts";

export interface Outgoing {
  method: string;
  url: URL;
  headers?: Record<string, string>;
  body?: BodyInit;
}

const maxReadBytes = 512 << 10;

/** Courier sends each request once, and reads only so much of the reply. */
export class Courier {
  private readonly underWay = new Set<URL>();

  constructor(private readonly credentials: Credentials) {}

  /** Tells our own requests from the application's, even after its wrappers have made them anew. */
  isSending({ href }: URL): boolean {
    return [...this.underWay].some((url) => url.href === href);
  }

  call(endpoint: Endpoint, args: Args): Promise<Reply> {
    return this.send(requestOf(endpoint, args, this.credentials));
  }

  async send({ method, url, headers: given, body }: Outgoing): Promise<Reply> {
    if (!/^https?:$/.test(url.protocol)) throw new Failure("Nothing was sent: the address is not a web address.");
    const headers = new Headers(given);
    const credentials = this.credentials.sign(url.origin, method, headers);
    if (!headers.has("accept")) headers.set("accept", "application/json, */*;q=0.8");
    // A browser would take all headers but Authorization along on a redirect to another origin.
    const confined: RequestInit = url.origin === location.origin ? { mode: "same-origin" } : { redirect: "manual" };
    const signal = AbortSignal.timeout(patienceMs);
    this.underWay.add(url);
    try {
      const init = { method, headers: Object.fromEntries(headers), body, credentials, signal, ...confined };
      const response = await fetch(url.href, { ...init, cache: "no-store" });
      if (response.type === "opaqueredirect") return { failure: "The reply was a redirect, which was not followed." };
      if (response.redirected && isSignIn(new URL(response.url).pathname)) {
        void response.body?.cancel();
        return { failure: "The application asks for a sign-in. Sign in, and ask again." };
      }
      return await replyOf(response);
    } catch {
      const lost = "The application gave no answer that this page may read. It may still have received the request.";
      return { failure: signal.aborted ? tooSlow : lost };
    } finally {
      this.underWay.delete(url);
    }
  }
}

/** A type with no body says that there was one, which stays in the page. */
async function replyOf({ status, headers, body: stream }: Response): Promise<Reply> {
  const declared = headers.get("content-type") ?? "";
  const type = (declared.split(";")[0] ?? "").trim().toLowerCase().slice(0, 100);
  const reader = stream?.getReader();
  if (!reader || headers.get("content-length") === "0") return { status };
  try {
    if (!/^text\/(?!event-stream)|json|[/+]xml$|^$/.test(type)) return { status, type };
    const decoder = decoderFor(/charset="?([\w-]+)/i.exec(declared)?.[1]);
    let [body, read] = ["", 0];
    while (read <= maxReadBytes) {
      const { value } = await reader.read();
      if (!value) break;
      body += decoder.decode(value.subarray(0, maxReadBytes + 1 - read), { stream: true });
      read += value.length;
    }
    // A web page may hold private regions, which only the readers can leave out. Some servers call JSON HTML.
    const page = type.includes("html") ? !/^\s*[[{]/.test(body) : /^\s*<(!doctype html|html)/i.test(body);
    if (page && body.trim()) return { status, type: "text/html" };
    return body.trim() ? { status, type, body, cut: read > maxReadBytes } : { status };
  } finally {
    reader.cancel().catch(() => {});
  }
}

function decoderFor(charset?: string): TextDecoder {
  try {
    return new TextDecoder(charset);
  } catch {
    return new TextDecoder();
  }
}
