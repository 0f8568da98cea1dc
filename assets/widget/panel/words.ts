import type en from "../../locales/en.json";
import type { Language } from "../languages.ts";

export type Key = keyof typeof en;

/** The compiler refuses a translation that lacks a key. */
const tables: Record<Language, () => Promise<{ default: Record<Key, string> }>> = {
  en: () => import("../../locales/en.json"),
  de: () => import("../../locales/de.json"),
  es: () => import("../../locales/es.json"),
};

export type Values = Record<string, string | number>;

export const fill = (text: string, language: Language, values: Values = {}): string =>
  text.replace(/\{(\w+)\}/g, (_, name) => values[name]?.toLocaleString(language) ?? "");

/** Words is the panel's wording in one language. */
export interface Words {
  language: Language;
  t(key: Key, values?: Values): string;
  /** For keys that hold a name from the server, which may know more of them than this bundle. */
  find(key: string): string | undefined;
}

export async function loadWords(language: Language): Promise<Words> {
  const table: Record<string, string> = (await tables[language]()).default;
  const t: Words["t"] = (key, values) => fill(table[key] ?? "", language, values);
  return { language, t, find: (key) => table[key] };
}
