export type Language = "en" | "de" | "es";

/** The page's language, then the browser's. */
export function preferredLanguages(): string[] {
  return [document.documentElement.lang, ...navigator.languages].filter(Boolean).slice(0, 8);
}

/** The first of the tags that the panel speaks. */
export function spokenLanguage(tags: string[]): Language {
  const bases = tags.map((tag) => tag.toLowerCase().split(/[-_]/)[0]);
  return bases.find((base) => base === "en" || base === "de" || base === "es") ?? "en";
}
