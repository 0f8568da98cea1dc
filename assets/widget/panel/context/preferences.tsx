import { useState } from "preact/hooks";
import type { Preferences } from "../../protocol.gen.ts";
import { useScreenWords } from "../screen-words.ts";

const styles = ["", "brief", "detailed", "plain"] as const;

/** A language is named in itself, so that one who cannot read the panel still finds theirs. */
function nameOf(locale: string): string {
  try {
    const name = new Intl.DisplayNames(locale, { type: "language" }).of(locale) ?? locale;
    return name.charAt(0).toLocaleUpperCase(locale) + name.slice(1);
  } catch {
    return locale;
  }
}

interface PreferenceProps {
  preferences: Preferences;
  locales: string[];
  save(preferences: Preferences): Promise<boolean>;
}

/** A choice is saved at once. */
export function PreferenceFields({ preferences, locales, save }: PreferenceProps) {
  const say = useScreenWords();
  const [pending, setPending] = useState<Preferences>();
  const shown = pending ?? preferences;
  // The domain may have dropped a language since it was chosen.
  const language = locales.find((locale) => locale === shown.language) ?? "";

  async function choose(name: keyof Preferences, value: string) {
    const next = { ...shown, language, [name]: value };
    setPending(next);
    await save(next);
    setPending((latest) => (latest === next ? undefined : latest));
  }

  return (
    <div class="row preferences">
      {locales.length > 1 && (
        <label>
          <span class="label">{say("language")}</span>
          <select value={language} onChange={(event) => choose("language", event.currentTarget.value)}>
            <option value="">{say("languageOfPage")}</option>
            {locales.map((locale) => (
              <option key={locale} value={locale} lang={locale}>
                {nameOf(locale)}
              </option>
            ))}
          </select>
        </label>
      )}
      <label>
        <span class="label">{say("style")}</span>
        <select value={shown.style ?? ""} onChange={(event) => choose("style", event.currentTarget.value)}>
          {styles.map((style) => (
            <option key={style} value={style}>
              {say(`style.${style}`)}
            </option>
          ))}
        </select>
      </label>
    </div>
  );
}
