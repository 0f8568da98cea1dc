import { createServer } from "node:http";
import { listen, shut } from "./listen.ts";

/** Site is a host application on another origin than Lotse. Its name is not local, so it is no secure context. */
export class Site {
  /** The browser's configuration maps this name to loopback. */
  origin = "http://host.test";
  readonly requested: string[] = [];
  private readonly pages = new Map<string, { body: string; headers: Record<string, string> }>();
  private readonly server = createServer((request, response) => {
    this.requested.push(request.url ?? "");
    const page = this.pages.get(request.url ?? "");
    response.writeHead(page ? 200 : 204, { "Content-Type": "text/html; charset=utf-8", ...page?.headers });
    response.end(page?.body);
  });

  async start(): Promise<void> {
    this.origin += `:${await listen(this.server)}`;
  }

  stop(): void {
    shut(this.server);
  }

  /** Serves a page, and returns its address. */
  page(head: string, body: string, headers: Record<string, string> = {}): string {
    const path = `/page-${this.pages.size}`;
    const html = `<!doctype html><html lang="en"><head><title>Host</title>${head}</head><body>${body}</body></html>`;
    this.pages.set(path, { body: html, headers });
    return this.origin + path;
  }
}
