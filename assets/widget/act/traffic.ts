// The requests that a step sets off. No observer reports one that is still under way, so fetch and
// XMLHttpRequest are wrapped while the step lasts. Only the method and the status are looked at.

type View = Window & typeof globalThis;

export class Traffic {
  /** Under way. */
  reads = 0;
  writes = 0;
  /** Ended, of any kind. */
  answered = 0;
  saved = 0;
  refused = 0;

  constructor(
    private readonly over: AbortSignal,
    private readonly changed: () => void,
  ) {}

  follow(view: View): void {
    const begin = (method: string) => this.begin(method);
    this.wrap(view, "fetch", (original, self, args) => {
      const [input, init] = args as Parameters<typeof fetch>;
      const request = { ...(typeof input === "object" && "method" in input ? pick(input) : {}), ...init };
      // Statistics are sent this way, and are often blocked.
      if (request.keepalive || request.mode === "no-cors") return Reflect.apply(original, self, args);
      const pending: Promise<Response> = Reflect.apply(original, self, args);
      const end = begin(request.method ?? "GET");
      return pending.then(
        (response) => {
          end(response.status < 400);
          return response;
        },
        (error) => {
          end(error?.name === "AbortError" ? undefined : false);
          throw error;
        },
      );
    });
    const methods = new WeakMap<object, string>();
    this.wrap(view.XMLHttpRequest.prototype, "open", (original, self, args) => {
      methods.set(self as object, String(args[0]));
      return Reflect.apply(original, self, args);
    });
    this.wrap(view.XMLHttpRequest.prototype, "send", (original, self, args) => {
      const request = self as XMLHttpRequest;
      const end = begin(methods.get(request) ?? "GET");
      for (const type of ["load", "error", "timeout", "abort"]) {
        const ok = () => (type === "abort" ? undefined : type === "load" && request.status < 400);
        request.addEventListener(type, () => end(ok()), { signal: this.over });
      }
      return Reflect.apply(original, self, args);
    });
  }

  private begin(method: string): (ok: boolean | undefined) => void {
    const kind = /^(get|head|options)$/i.test(method) ? "reads" : "writes";
    this[kind]++;
    this.changed();
    return (ok) => {
      this[kind]--;
      this.answered++;
      if (kind === "writes" && ok !== undefined) this[ok ? "saved" : "refused"]++;
      this.changed();
    };
  }

  private wrap(
    owner: object,
    name: string,
    around: (original: () => unknown, self: unknown, args: unknown[]) => unknown,
  ) {
    const original = Reflect.get(owner, name);
    const wrapped = new Proxy(original, {
      apply: (target, self, args) =>
        this.over.aborted ? Reflect.apply(target, self, args) : around(target, self, args),
    });
    Reflect.set(owner, name, wrapped);
    // If the page has wrapped ours meanwhile, ours stays in the chain and does nothing.
    this.over.addEventListener(
      "abort",
      () => Reflect.get(owner, name) === wrapped && Reflect.set(owner, name, original),
    );
  }
}

const pick = ({ method, keepalive, mode }: Request): RequestInit => ({ method, keepalive, mode });
