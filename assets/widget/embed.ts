// The script that a page includes. It stays small, and loads the panel when that is first needed.
import { install } from "./loader/page.ts";

const installed = Symbol.for("lotse.installed");

try {
  if (!(installed in window)) {
    // As a module, or run by a loader, the script is not the current one.
    const script = document.currentScript ?? document.querySelector('script[src*="/embed.js?domain="]');
    if (!(script instanceof HTMLScriptElement) || !script.src) {
      throw new Error('Include it as <script src="https://SERVER/embed.js?domain=ID">.');
    }
    window.lotse = install(new URL(script.src));
    Object.defineProperty(window, installed, { value: true });
  }
} catch (error) {
  console.error("Lotse could not start.", error);
}
