import de from "../../locales/screens/de.json";
import en from "../../locales/screens/en.json";
import es from "../../locales/screens/es.json";
import type { Language } from "../languages.ts";
import { useSurroundings } from "./surroundings.ts";
import { fill, type Values } from "./words.ts";

type Key = keyof typeof en;

const tables: Record<Language, Record<Key, string>> = { en, de, es };

/** The words that only lazily loaded parts use, and that a first answer need not pay for. */
export function useScreenWords(): (key: Key, values?: Values) => string {
  const { language } = useSurroundings();
  return (key, values) => fill(tables[language][key], language, values);
}
