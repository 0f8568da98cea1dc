// The format of the hints file, version 2.

import { isSelector } from "./dom";
import { clip } from "./strings";

/** Operation is a request that the application describes itself. */
export interface Operation {
  id: string;
  name: string;
  description?: string;
  effect: "read" | "write" | "unknown";
  api: { kind: "api"; origin?: string; method: string; pathTemplate: string };
  inputSchema?: Record<string, unknown>;
}

export interface Hints {
  /** Missing while there is no telling what is private. */
  selectors?: string[];
  /** The sound ones. Missing if the file as a whole is unusable. */
  operations?: Operation[];
  /** An operation that was left out may have said that some GET writes. */
  doubtful?: boolean;
  /** What is wrong and where, worded to follow the file's name. */
  problem?: string;
}

const TIMEOUT_MS = 4000;
const MAX_LENGTH = 1 << 20;
const MAX_FAULTS = 5;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const isText = (value: unknown): value is string => typeof value === "string" && value.trim() !== "";

/** Reads the file. While it is broken, the private selectors of its last good copy hold. */
export async function loadHints(path: string): Promise<Hints> {
  const file = await fetchHints(path);
  const key = `lotse:hints:${path}`;
  if (file.problem) console.warn(`Lotse: the hints file ${path} ${file.problem}.`);
  try {
    const kept: string[] | null = file.problem ? JSON.parse(localStorage.getItem(key) ?? "null") : null;
    if (kept) file.selectors = [...new Set([...kept, ...(file.selectors ?? [])])].filter(isSelector);
    if (file.selectors?.every(isSelector)) localStorage.setItem(key, JSON.stringify(file.selectors));
  } catch {
    // Without storage there is no last good copy, and a broken file stops the readers.
  }
  return file;
}

async function fetchHints(path: string): Promise<Hints> {
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(new URL(path, location.origin), { mode: "same-origin", cache: "no-cache", signal });
    return response.ok ? await parseHints(await response.text()) : { problem: `gave status ${response.status}` };
  } catch {
    return { problem: "could not be loaded" };
  }
}

export async function parseHints(text: string): Promise<Hints> {
  if (text.length > MAX_LENGTH) return { problem: "is over 1 MB" };
  let file: unknown;
  try {
    file = JSON.parse(text);
  } catch {
    return { problem: `is not JSON: ${(await import("./hints-syntax")).firstMistake(text)}` };
  }
  if (!isRecord(file) || file.version !== 2) return { problem: 'lacks "version": 2 at $.version' };

  const { privateSelectors = [], operations = [] } = file;
  const faults: string[] = [];
  let selectors: string[] | undefined;
  const misspelt = Object.keys(file).find((key) => /^private/i.test(key) && key !== "privateSelectors");
  if (misspelt || !Array.isArray(privateSelectors) || privateSelectors.some((one) => typeof one !== "string")) {
    faults.push(`$.${clip(misspelt ?? "privateSelectors", 40)}: give "privateSelectors" as a list of strings`);
  } else {
    selectors = privateSelectors;
    for (const [i, one] of selectors.entries()) {
      if (!isSelector(one)) faults.push(`$.privateSelectors[${i}]: ${JSON.stringify(clip(one, 80))} is not valid CSS`);
    }
  }

  const stray = Object.keys(file).find((key) => /^operation/i.test(key) && key !== "operations");
  const listed = !stray && Array.isArray(operations) ? operations : undefined;
  if (!listed) faults.push(`$.${clip(stray ?? "operations", 40)}: give "operations" as a list`);
  const ids = new Set<unknown>();
  const sound = listed?.filter((operation, i) => {
    const fault = faultOf(operation) ?? (ids.has(operation.id) && ".id: an earlier operation has this id");
    if (fault) faults.push(`$.operations[${i}]${fault}`);
    else ids.add(operation.id);
    return !fault;
  });
  const more = faults.length > MAX_FAULTS ? `; and ${faults.length - MAX_FAULTS} more` : "";
  const problem = faults.length ? `is wrong at ${faults.slice(0, MAX_FAULTS).join("; at ")}${more}` : undefined;
  const doubtful = listed?.some(
    (one) => !sound?.includes(one) && one?.effect !== "read" && !/^(P|DELETE)/i.test(one?.api?.method),
  );
  return { selectors, operations: sound, problem, ...(doubtful && { doubtful }) };
}

/** The rest of the JSON path to an operation's first fault, and the remedy. */
function faultOf(operation: unknown): string | undefined {
  if (!isRecord(operation)) return ": give an object";
  const { id, name, description = "", effect, api, inputSchema = {} } = operation;
  const stray = Object.keys(operation).find((key) => /^input/i.test(key) && key !== "inputSchema");
  if (!isText(id) || id.length > 128) return ".id: give a text of at most 128 characters";
  if (!isText(name)) return ".name: give a text";
  if (typeof description !== "string") return ".description: give a text";
  if (!["read", "write", "unknown"].includes(effect as string)) return '.effect: give "read", "write" or "unknown"';
  if (!isRecord(api)) return ".api: give an object with kind, origin, method and pathTemplate";
  if (api.kind !== "api") return '.api.kind: give "api"';
  if (api.origin !== undefined && !isOrigin(api.origin)) {
    return '.api.origin: give scheme and host only, such as "https://app.example.com"';
  }
  if (!isText(api.method) || !/^(GET|HEAD|POST|PUT|PATCH|DELETE)$/i.test(api.method)) {
    return ".api.method: give GET, HEAD, POST, PUT, PATCH or DELETE";
  }
  if (!isText(api.pathTemplate) || !/^\/(?!\/)(?:[^{}\\#\s]|\{[\w.-]+\})*$/.test(api.pathTemplate)) {
    return '.api.pathTemplate: give a path such as "/api/items/{id}"';
  }
  if (stray) return `.${clip(stray, 40)}: name it "inputSchema"`;
  if (!isRecord(inputSchema) || (inputSchema.type ?? "object") !== "object") {
    return '.inputSchema: give a JSON Schema with "type": "object"';
  }
  const { properties = {}, required = [] } = inputSchema;
  if (!isRecord(properties)) return ".inputSchema.properties: give an object";
  const loose = Object.keys(properties).find((key) => !isRecord(properties[key]) && properties[key] !== true);
  if (loose) return `.inputSchema.properties.${clip(loose, 40)}: give a schema, such as {"type": "string"}`;
  if (!Array.isArray(required) || !required.every(isText)) return ".inputSchema.required: give a list of names";
  return undefined;
}

const isOrigin = (value: unknown): boolean =>
  typeof value === "string" && /^https?:\/\/[^/\\?#@\s]+\/?$/i.test(value) && URL.canParse(value);
