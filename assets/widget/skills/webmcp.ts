// The page's WebMCP tools as skills. They are listed anew for each question and each call, so changes hold at once.

import type { Response } from "../protocol.gen.ts";
import { queryAll } from "../read/dom.ts";
import { modelContext } from "./door.ts";
import { type Args, Failure, type Found, patienceMs, type Schema, tooSlow, withhold, within } from "./found.ts";
import type { Screen } from "./screen.ts";
import { isCredential } from "./vocabulary.ts";

export interface Tool {
  name: string;
  title?: string;
  description: string;
  inputSchema?: unknown;
  annotations?: Partial<Record<"readOnlyHint" | "consequentialHint" | "untrustedContentHint" | "debugging", boolean>>;
  window?: Window;
}

export type Execute = (input: Args, client?: { signal?: AbortSignal }) => Promise<unknown>;

export interface ModelContext extends EventTarget {
  registerTool(tool: Tool & { execute: Execute }, options?: { signal: AbortSignal }): Promise<void>;
  /** Missing in drafts that let only the browser call tools. */
  getTools?(): Promise<Tool[]>;
  executeTool(tool: Tool, input: unknown, options?: { signal: AbortSignal }): Promise<string | null>;
}

/** How long a form that waits for its user gets to refuse the values. */
const fillingMs = 300;

export const formsOf = (name: string): Element[] => queryAll(`form[toolname="${CSS.escape(name)}"]`);

/** `ours` tells the tools that Lotse published itself. */
export async function webSkills(screen: Screen, ours: (name: string) => boolean): Promise<Found[]> {
  const context = modelContext();
  if (!context?.getTools) return [];
  const here = (tool: Tool) => (tool.window ?? window) === window;
  const listed = (await context.getTools()).sort((a, b) => Number(here(b)) - Number(here(a)));
  // A frame with an assistant of its own publishes the same Tools again.
  const tools = listed.filter((tool) => (here(tool) ? !ours(tool.name) : !tool.window?.lotse));

  return tools.flatMap((tool, i): Found[] => {
    const { name: id, title, description, inputSchema, annotations = {} } = tool;
    const forms = formsOf(id);
    if (annotations.debugging || tools.findIndex(({ name }) => name === id) < i) return [];
    if (!forms.every((form) => screen.shows(form))) return [];

    const fields = forms.flatMap((form): Element[] => [...Reflect.get(HTMLFormElement.prototype, "elements", form)]);
    const secret = (name: string) =>
      isCredential(name) ||
      fields.some(
        (el) => el.getAttribute("name")?.trim() === name && (screen.guard.isCredential(el) || !screen.shows(el)),
      );
    const given: Schema = (typeof inputSchema === "string" ? JSON.parse(inputSchema) : inputSchema) ?? {};
    const { schema, withheld } = withhold({ type: "object", ...given }, secret, isCredential);
    const effect = annotations.readOnlyHint === true && !annotations.consequentialHint ? "read" : "write";
    const manual = forms.some((form) => !form.matches("[toolautosubmit]"));
    const run = (args: Args) => execute(context, tool, args, manual);
    return [{ skill: { source: "webmcp", id, title, description, effect, schema }, withheld, run }];
  });
}

async function execute(context: ModelContext, tool: Tool, args: Args, manual: boolean): Promise<Response> {
  // The polyfill and early browsers take JSON text, and today's an object. Trying both could run a write twice.
  const textual = "__isWebMCPPolyfill" in context || typeof tool.inputSchema === "string";
  const waiting = new AbortController();
  const called = context.executeTool(tool, textual ? JSON.stringify(args) : args, { signal: waiting.signal }).then(
    (text): Response => ({ body: text === null || text === "undefined" ? "" : String(text) }),
    (error) => {
      if (!waiting.signal.aborted) console.error(`Lotse: the page's tool ${tool.name} failed.`, error);
      throw new Failure("The page's tool reported a failure.");
    },
  );
  if (manual) return within(fillingMs, called, { filled: true });
  const response = await within(patienceMs, called, { failure: tooSlow });
  if (response.failure) waiting.abort();
  return response;
}
