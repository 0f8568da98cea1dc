// One order page, built five times with real component libraries. Each has the tabs Details and History; the
// fields Customer, Portal password, Country, Tags, City, Delivery date and Urgent; Save, which shows the toast
// "Order saved" or the error "Enter a customer"; an Actions menu; and a table whose Delete buttons open a dialog.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { buildSync } from "esbuild";
import type { Order } from "./libraries/order.ts";

export const libraries = ["mui", "antd", "vaadin", "shoelace", "select2"] as const;

export type Library = (typeof libraries)[number];

const SOURCES = join(import.meta.dirname, "libraries");
const CACHE = join(import.meta.dirname, "../node_modules/.cache/libraries");

// Vaadin sends usage statistics unless it is told that this is production.
const PRELUDE = `<meta charset="utf-8"><script>window.Vaadin = { developmentMode: false }</script><style>
  body { font: 16px system-ui; margin: 16px } main { max-width: 800px }
  .fields { display: grid; grid-template-columns: 1fr 1fr; gap: 8px 16px } .fields p { margin: 4px 0 }
</style>`;

function bundle(library: Library): string {
  const files = readdirSync(SOURCES);
  const hash = createHash("sha256");
  for (const file of [...files, "../../package-lock.json"]) hash.update(readFileSync(join(SOURCES, file)));
  const cached = join(CACHE, `${library}-${hash.digest("hex").slice(0, 12)}.html`);
  if (existsSync(cached)) return readFileSync(cached, "utf8");

  const { outputFiles } = buildSync({
    entryPoints: files.filter((file) => file.startsWith(`${library}.`)).map((file) => join(SOURCES, file)),
    bundle: true,
    minify: true,
    write: false,
    outdir: CACHE,
    define: { "process.env.NODE_ENV": '"production"' },
    logLevel: "error",
  });
  const inline = ({ path, text }: { path: string; text: string }) =>
    path.endsWith(".css")
      ? `<style>${text}</style>`
      : `<script src="data:text/javascript;charset=utf-8;base64,${Buffer.from(text).toString("base64")}"></script>`;
  const markup = outputFiles.reverse().map(inline).join("");
  // Another worker may be building the same file.
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(`${cached}.${process.pid}`, markup);
  renameSync(`${cached}.${process.pid}`, cached);
  return markup;
}

/** The page's whole body, which needs no other file: `guest.page(libraryBody("mui"))` adds Lotse to it. */
export function libraryBody(library: Library): string {
  return `${PRELUDE}<main><h1>New order</h1><div id="app"></div></main>${bundle(library)}`;
}

/** Loads the page without a server, and waits until it has rendered. */
export async function openLibrary(page: Page, library: Library): Promise<void> {
  const url = `http://host.test/${library}`;
  const body = `<!doctype html><html lang="en"><title>Orders</title><body>${libraryBody(library)}`;
  await page.route(url, (route) => route.fulfill({ body, contentType: "text/html; charset=utf-8" }), { times: 1 });
  await page.goto(url);
  await page.getByText("Novak").waitFor();
}

/** The application's own state, which changes only when the library reports a change. */
export const orderOf = (page: Page): Promise<Order> => page.evaluate(() => order);
