import de from "../../locales/run/de.json";
import en from "../../locales/run/en.json";
import es from "../../locales/run/es.json";
import type { Language } from "../languages.ts";

export type Key = keyof typeof en;
export type Say = (key: Key, values?: Record<string, string | number>) => string;

/** The compiler refuses a translation that lacks a key. */
const tables: Record<Language, Record<Key, string>> = { en, de, es };

export function wordsIn(language: Language): Say {
  return (key, values = {}) => tables[language][key].replace(/\{(\w+)\}/g, (_, name) => String(values[name] ?? ""));
}
