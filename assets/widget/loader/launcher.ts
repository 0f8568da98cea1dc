import { launcher as de, loadFailed as deFailed } from "../../locales/de.json";
import { launcher as en, loadFailed as enFailed } from "../../locales/en.json";
import { launcher as es, loadFailed as esFailed } from "../../locales/es.json";
import { preferredLanguages, spokenLanguage } from "../languages.ts";
import { emblem } from "./emblem.ts";

const labels = { en, de, es };
const failures = { en: enFailed, de: deFailed, es: esFailed };

export interface Launcher {
  button: HTMLButtonElement;
  /** Follows the domain's language once the server has named it. */
  speak(locale?: string): void;
  /** Says beside the button that the panel could not be loaded, or takes that back. */
  fail(failed: boolean): void;
}

export function createLauncher(layer: HTMLElement): Launcher {
  const namespace = "http://www.w3.org/2000/svg";
  const button = layer.appendChild(document.createElement("button"));
  button.className = "launcher";
  button.type = "button";
  button.setAttribute("aria-haspopup", "dialog");
  const icon = button.appendChild(document.createElementNS(namespace, "svg"));
  icon.setAttribute("viewBox", "0 0 24 24");
  icon.setAttribute("aria-hidden", "true");
  icon.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", emblem);
  const failure = document.createElement("p");
  failure.className = "load-failure";
  failure.setAttribute("role", "alert");

  function speak(locale = "") {
    const language = spokenLanguage([locale, ...preferredLanguages()]);
    button.lang = failure.lang = language;
    button.title = labels[language];
    button.setAttribute("aria-label", labels[language]);
    failure.textContent = failures[language];
  }
  speak();
  button.addEventListener("blur", () => failure.remove());
  return { button, speak, fail: (failed) => (failed ? layer.append(failure) : failure.remove()) };
}
