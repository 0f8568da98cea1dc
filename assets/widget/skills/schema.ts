// From a value to its JSON Schema. Keys can be values too: an object that is keyed by names or ids keeps none.

import { isRecord } from "../read/hints-file.ts";
import type { Schema } from "./found.ts";
import { holdsNames, isCommon, isCredential, isPlural, isWording, wordsOf } from "./vocabulary.ts";

const maxDepth = 5;
const maxProperties = 50;

export const isFieldName = (key: string): boolean =>
  /^[a-z_$][\w$.[\]-]{0,59}$/i.test(key) && key !== "__proto__" && isWording(key.replaceAll("$", ""), 6);

/** The schema of a value in a path, a query or a form, where everything is text. */
export function schemaOfText(text: string): Schema {
  if (/^\d+$/.test(text)) return { type: ["string", "integer"] };
  return /^(true|false)$/.test(text) ? { type: ["boolean", "string"] } : schemaOf(text);
}

/** `key` is the name under which the value stands. */
export function schemaOf(value: unknown, key = "", depth = 0): Schema {
  if (value === null || value === undefined || depth > maxDepth) return {};
  const common = (values: unknown[]) =>
    values
      .slice(0, maxProperties)
      .map((one) => schemaOf(one, "", depth + 1))
      .reduce(merged, {});
  if (Array.isArray(value)) return { type: "array", items: common(value) };
  if (!isRecord(value)) {
    return { type: typeof value, ...(/^\d{4}-\d\d-\d\d$/.test(String(value)) && { format: "date" }) };
  }
  if (isMap(value, key)) return { type: "object", additionalProperties: common(Object.values(value)) };
  const properties = Object.entries(value).map(([name, one]) => [name, schemaOf(one, name, depth + 1)]);
  return { type: "object", properties: Object.fromEntries(properties) };
}

/** Whether a body is a record of fields. One odd key, such as sha256, does not cost it the others. */
export function hasFields(body: Record<string, unknown>): boolean {
  const fields = Object.entries(body).filter(([key]) => isFieldName(key));
  return 3 * fields.length >= 2 * Object.keys(body).length && !isMap(Object.fromEntries(fields), "");
}

/** Whether an object's keys are data. */
function isMap(value: Record<string, unknown>, key: string): boolean {
  const keys = Object.keys(value);
  if (keys.length > maxProperties || !keys.every(isFieldName)) return true;
  if (keys.every(isCommon)) return false;
  const words = wordsOf(key);
  if (words.includes("by") || words.includes("map") || (isPlural(key) && holdsNames(key))) return true;
  // Several objects of one shape are a list by another name.
  const shapes = new Set(Object.values(value).map((one) => isRecord(one) && Object.keys(one).sort().join()));
  return keys.length > 1 && shapes.size === 1 && !shapes.has(false) && !keys.some(isCommon);
}

/** What two sightings of one value allow together. */
export function merged(a: Schema, b: Schema): Schema {
  if (!a.type || !b.type) return a.type ? a : b;
  const types = [...new Set([a.type, b.type].flat())];
  const schema: Schema = { ...a, ...b, type: types.length > 1 ? types : types[0] };
  if (a.format !== b.format) delete schema.format;
  if (a.items && b.items) schema.items = merged(a.items, b.items);
  if (a.properties && b.properties) {
    const properties = new Map(Object.entries(a.properties));
    for (const [name, one] of Object.entries(b.properties))
      properties.set(name, merged(properties.get(name) ?? {}, one));
    schema.properties = Object.fromEntries([...properties].slice(0, 2 * maxProperties));
  }
  return schema;
}

/** Whether a credential stands anywhere in a value. */
export const holdsCredential = (value: unknown): boolean =>
  typeof value === "object" &&
  Object.entries(value ?? {}).some(([key, one]) => isCredential(key) || holdsCredential(one));
