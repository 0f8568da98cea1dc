// The application's own requests as skills. Their shapes last as long as the tab, and their credentials as long as the page.

import type { Sighting, Watch } from "../loader/watch.ts";
import type { Hints, Operation } from "../read/hints-file.ts";
import { Kept } from "../run/kept.ts";
import type { Slot } from "../storage.ts";
import type { Credentials } from "./credentials.ts";
import { isApplication } from "./door.ts";
import { addressOf, requestOf } from "./endpoint.ts";
import { type Args, Failure, type Found, within } from "./found.ts";
import type { Courier } from "./http.ts";
import { describes, originOf } from "./operations.ts";
import { templateOf } from "./path.ts";
import { joined, type Seen, type Shape, shapesOf } from "./shape.ts";
import { isAction, isSignIn, isSignOut, routesToAction } from "./vocabulary.ts";

const maxShapes = 100;
const maxShapeLength = 16_000;
const maxStoredLength = 200_000;
const maxBodyLength = 100_000;

/** Files, and the plumbing of frameworks and statistics. */
const noAPI =
  /\.(m?js|css|map|html?|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|wasm|mp[34]|webm|pdf|zip|md|txt|webmanifest)$|\/(static|locales?|i18n|_next|_nuxt|node_modules|socket\.io|sockjs[\w-]*|cdn-cgi|telemetry|beacon|rum)(\/|$)|hot-update/i;
/** A request for a piece of a page, and one whose meaning is in a header. */
const notReplayable =
  /^(hx-request|x-pjax|turbo-frame|rsc|next-action|soapaction|x-amz-target|x-(http-)?method(-override)?)$/;

export class Observed {
  /** Oldest first. */
  private readonly kept: Kept<Shape[]>;
  private work = Promise.resolve();
  /** Nothing is learnt before it is known, since it may name more origins of the application. */
  private hints?: Hints & { address: string };

  constructor(
    private readonly watch: Watch,
    slot: Slot,
    private readonly credentials: Credentials,
    private readonly courier: Courier,
  ) {
    this.kept = new Kept(slot, []);
    watch.told = () => this.drain();
  }

  /** Resolves once all that has been seen is learnt. From then on a request's values are let go as it is made. */
  catchUp(path: string, hints: Hints): Promise<void> {
    this.hints = { ...hints, address: path && new URL(path, location.origin).href };
    this.drain();
    return this.work;
  }

  private drain(): void {
    const { seen, off } = this.watch;
    if (off) {
      this.kept.value = [];
      this.credentials.forget();
    }
    if (!this.hints) return;
    const sightings = [...seen.values()].filter(({ url }) => !this.isOurs(url));
    seen.clear();
    for (const sighting of sightings) {
      // What cannot be understood is no skill.
      this.work = this.work.then(() => this.learn(sighting)).catch(() => {});
    }
  }

  private isOurs(url: URL): boolean {
    const diagnosis = url.pathname.endsWith("/bridge") && url.searchParams.has("domain");
    return diagnosis || url.href === this.hints?.address || this.courier.isSending(url);
  }

  private async learn(sighting: Sighting): Promise<void> {
    const { url } = sighting;
    const headers = new Headers(sighting.headers);
    const method = (sighting.method ?? "GET").toUpperCase();
    if (this.watch.off) return;
    const signsIn = isSignIn(url.pathname);
    // What a login call carries may be the password itself.
    this.credentials.learn(url.origin, headers, sighting.credentials, !signsIn);
    if (isSignOut(url.pathname)) this.credentials.forget(url.origin);

    const accept = headers.get("accept") ?? "";
    const forPage = /html|event-stream/.test(accept) && !accept.includes("json");
    if (signsIn || forPage || noAPI.test(url.pathname) || !/^(GET|POST|PUT|PATCH|DELETE)$/.test(method)) return;
    if ([...headers.keys()].some((name) => notReplayable.test(name))) return;
    if (!isApplication(url) && !this.hints?.operations?.some((one) => originOf(one) === url.origin)) return;
    const body = method === "GET" ? {} : await bodyOf(sighting.body, headers.get("content-type") ?? "");
    if (!body || this.watch.off) return;
    for (const shape of shapesOf({ method, url, headers, ...body }, this.credentials)) this.keep(shape);
  }

  private keep(fresh: Shape): void {
    const old = this.kept.value.find(({ id }) => id === fresh.id);
    const shape = old ? joined(old, fresh) : fresh;
    const text = JSON.stringify(shape);
    if (text.length > maxShapeLength || text === JSON.stringify(old)) return;
    const shapes = [...this.kept.value.filter((one) => one !== old), shape].slice(-maxShapes);
    while (JSON.stringify(shapes).length > maxStoredLength) shapes.shift();
    this.kept.set(shapes);
  }

  /** In the order of their ids, so that the prompt stays the same. The hints file's word on a request comes first. */
  skills(): Found[] {
    const operations = this.hints?.operations;
    const described = (shape: Shape) =>
      !shape.graphql && operations?.some((one) => describes(one, shape.method, shape.origin, shape.path));
    return this.kept.value
      .filter((shape) => !described(shape))
      .sort((a, b) => (a.id < b.id ? -1 : 1))
      .map((shape) => {
        const { id, method, path, schema } = shape;
        // What cannot be used of the file may well say that this read writes.
        const effect = shape.effect === "read" && (!operations || this.hints?.doubtful) ? "unknown" : shape.effect;
        const run = (args: Args) => {
          this.confine(shape, args, operations ?? []);
          return this.courier.call(shape, args);
        };
        return { skill: { source: "observed", id, effect, method, path, schema }, run };
      });
  }

  /** An argument must not lead to another endpoint, as "delete-all" would for /items/{id}. */
  private confine(shape: Shape, args: Args, operations: Operation[]): void {
    if (shape.effect === "read") {
      for (const [name, value] of requestOf(shape, args, this.credentials).url.searchParams) {
        if (routesToAction(name, value)) throw new Failure(`Nothing was sent: ${name} would make an action of a read.`);
      }
    }
    if (!shape.path.includes("{")) return;
    const { pathname } = addressOf(shape, args);
    const words = decodeURIComponent(pathname);
    const strays =
      templateOf(words, () => false).path !== shape.path ||
      isSignIn(words) ||
      (shape.effect === "read" && isAction(words)) ||
      operations.some((one) => one.effect !== "read" && describes(one, shape.method, shape.origin, pathname));
    if (strays) throw new Failure(`Nothing was sent: an argument in ${shape.path} is not an id.`);
  }
}

/** Gives nothing for a body that arguments cannot make, such as a file. */
async function bodyOf(sent: unknown, declared: string): Promise<Pick<Seen, "type" | "form" | "json"> | undefined> {
  const body = sent instanceof Request || sent instanceof Blob ? await within<unknown>(1000, sent.text(), false) : sent;
  const type = (declared || (sent instanceof Blob ? sent.type : "")).split(";")[0]?.trim() ?? "";
  if (body === undefined || body === null || body === "") return {};
  if (body instanceof FormData) {
    const form = [...body].filter((pair): pair is [string, string] => typeof pair[1] === "string");
    return [...body.values()].some((one) => one instanceof File && one.size)
      ? undefined
      : { type: "multipart/form-data", form };
  }
  if (body instanceof URLSearchParams || (typeof body === "string" && type.includes("urlencoded"))) {
    // A form whose text is JSON would become a single key.
    if (/^\s*[[{]/.test(String(body))) return undefined;
    return { type: "application/x-www-form-urlencoded", form: [...new URLSearchParams(body)] };
  }
  if (typeof body !== "string" || body.length > maxBodyLength) return undefined;
  return { type: type || "text/plain", json: JSON.parse(body) };
}
