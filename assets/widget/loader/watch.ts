// Notes the page's own requests, for skills/observed.ts to take their shapes from. It never touches a
// response: the caller gets the very promise, value or error that it would have got.

/** Sighting is a request as the page made it. It stays in the page's memory. */
export interface Sighting {
  method?: string;
  url: URL;
  headers?: HeadersInit;
  /** A Request is an unread copy of one that has a body. */
  body?: unknown;
  credentials?: RequestCredentials | false;
}

export interface Watch {
  /** Oldest first, and of requests that look alike only the last. */
  seen: Map<unknown, Sighting>;
  off?: boolean;
  /** Called after each sighting. */
  told?(): void;
}

const maxSightings = 300;
const maxBody = 100_000;

export function watchRequests(off: boolean): Watch {
  const seen: Watch["seen"] = new Map();
  const watch: Watch = { seen };
  const opened = new WeakMap<object, Sighting & { headers: string[][] }>();
  const address = (url: string) => new URL(url, document.baseURI);

  function note(sighting: Sighting) {
    const body = sighting.body as { length?: number; byteLength?: number; size?: number } | undefined;
    if ((body?.length ?? body?.byteLength ?? body?.size ?? 0) > maxBody) return;
    // Polling, paging and typing must not push the other requests out.
    const key =
      body instanceof Request ? body : `${sighting.method}${sighting.url}&${body}`.replace(/\d|=[^&]{0,30}/g, "");
    seen.delete(key);
    seen.set(key, sighting);
    if (seen.size > maxSightings) seen.delete(seen.keys().next().value);
    watch.told?.();
  }

  // biome-ignore lint/suspicious/noExplicitAny: the page may pass anything, and what does not fit throws into the catch
  function tap(owner: any, name: string, look: (self: XMLHttpRequest, args: any[]) => void) {
    owner[name] = new Proxy(owner[name], {
      apply(original, self, args) {
        try {
          if (!watch.off) look(self, args);
        } catch {
          // The call itself says what is wrong with it.
        }
        return Reflect.apply(original, self, args);
      },
    });
  }

  if (off) return watch;
  tap(window, "fetch", (_, [input, init]) => {
    const { method = input.method, headers = input.headers, credentials = input.credentials, body } = init ?? {};
    const copy = () => (/[/+]json|urlenc/.test(input.headers?.get("content-type")) ? input.clone() : input.body);
    note({ method, url: address(input.url ?? input), headers, credentials, body: body ?? copy() });
  });
  const xhr = XMLHttpRequest.prototype;
  tap(xhr, "open", (self, [method, url]) => opened.set(self, { method, url: address(url), headers: [] }));
  tap(xhr, "setRequestHeader", (self, header) => opened.get(self)?.headers.push(header));
  tap(xhr, "send", (self, [body]) => {
    const sighting = opened.get(self);
    if (sighting) note({ ...sighting, body, credentials: self.withCredentials && "include" });
  });
  return watch;
}
