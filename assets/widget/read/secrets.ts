// The credential rule. Every value, text and address that a reader reports passes through this file.

import { allRoots, attr, backingSelect, isPanel, lineage, queryAll } from "./dom";
import { allPrivate } from "./hints";
import { Names } from "./names";
import { holdsValue, isNativeField, roleOf } from "./roles";
import { fold, memo, spaced, squash } from "./strings";

export { Refusal } from "./hints";

export const MASK = "[secret]";
const AUTOCOMPLETE = /password|one-time-code|\bcc-/i;
export const CREDENTIAL = new RegExp(
  [
    "pass ?(word|wort|wd|phrase|code)|kennwort|contrasena|mot de passe|secret(?!a)|geheim|credential",
    "\\b(pass|pwd?|pin|puk|tan|[th]?otp|2 ?fa|mfa|token|clave|cv[vcn]2?|csc|cc ?(num|no|exp|csc)\\w*)\\d?\\b",
    "(api|access|private|recovery|licen[cs]e) ?key|one ?time|einmal|two ?factor|authenticator",
    "(verif|security|auth|recovery|backup|sms|login|access|confirmation|digit|sicherheits|bestatigungs|zugangs)\\w* ?code",
    "codigo (de )?(verifica|seguridad|acceso|confirmacion|recuperacion|un solo|sms)",
    "(credit|debit|payment) ?card|card ?(num|no\\b|holder|exp|verif|code)|name on card|mm ?/ ?(yy|jj|aa)",
    "kreditkarte|karten ?(n|pruf|inhaber)|pruf(nummer|ziffer)|tarjeta",
  ].join("|"),
);
const SECRET_PARAMETER =
  /token|secret|passw|pwd|credential|signature|session|ticket|assertion|saml|csrf|xsrf|nonce|jwt|bearer|apikey|\b(pass|pw|key|code|auth|authorization|sig|sid|\w*sessid|t?otp|pin|hash)\b/;
const CARD = /(?<!\d[ -]?)[2-6]\d{3}(?:(?:[ -]\d{4}){3}|[ -]\d{6}[ -]\d{4,5}|\d{9,15})(?!\d)/g;

// "Show password" changes the input's type, or swaps it for another of the same name.
const passwords = new WeakSet<Element>();
const passwordKeys = new Set<string>();
// Every instance of a web component has the same ids inside.
const keyOf = (el: Element): string => attr(el, "name") || (el.getRootNode() === el.ownerDocument ? el.id : "");

/** Marks an input that is or was a password, for as long as the page lives. */
export function rememberPassword(el: Element): void {
  passwords.add(el);
  if (keyOf(el)) passwordKeys.add(keyOf(el));
}

/** Guard applies the rule for one reading. It caches, so it must not outlive a change to the page. */
export class Guard {
  readonly roots = allRoots();
  /** Names that hold nothing of a private region or a credential. */
  readonly names = new Names((el) => this.excludes(el) || this.conceals(el));
  // A private label still makes its field a credential.
  private readonly captions = new Names(isPanel);
  private readonly verdicts = memo<Element, boolean>();
  private readonly concealing = memo<Element, boolean>();
  private readonly typed: string[] = [];

  /** The domain's and the hints file's. */
  readonly privateSelectors: readonly string[];

  /** With null no region is private, so what it gives must stay in the page. */
  constructor(privateSelectors: readonly string[] | null) {
    this.privateSelectors = privateSelectors ? allPrivate(privateSelectors) : [];
    for (const el of queryAll("input,textarea", this.roots)) {
      const { type, value } = el as HTMLInputElement;
      if (type === "password") rememberPassword(el);
      // Hidden fields also mirror ordinary text, and a short secret would blank out ordinary words.
      if (type === "hidden" ? looksRandom(value) : value.length >= 6 && this.isCredential(el)) this.typed.push(value);
    }
    this.typed.sort((a, b) => b.length - a.length);
  }

  /** Whether this element starts a region that does not exist for us. */
  excludes(el: Element): boolean {
    return isPanel(el) || this.privateSelectors.some((selector) => el.matches(selector));
  }

  /** Whether the text inside this element is a credential. */
  conceals(el: Element, style?: CSSStyleDeclaration, role?: string): boolean {
    return this.concealing(
      el,
      () => isMasked(style ?? getComputedStyle(el)) || (holdsValue(role ?? roleOf(el)) && this.isCredential(el)),
    );
  }

  isCredential(el: Element): boolean {
    return this.verdicts(el, () => this.judge(el));
  }

  /** What a field holds, or for a credential only whether it is filled. */
  value(el: Element, raw: string): { secret: boolean; filled: boolean; text: string } {
    const secret = this.isCredential(el);
    return { secret, filled: raw.trim() !== "", text: secret ? "" : this.clean(raw) };
  }

  /** Page text as one line, without a card number, a secret in an address, or the echo of a credential. */
  clean(raw: string): string {
    let text = raw;
    for (const secret of this.typed) text = text.replaceAll(secret, MASK).replaceAll(squash(secret) || MASK, MASK);
    text = squash(text);
    if (!/\d{4}|\//.test(text)) return text;
    return text
      .replace(CARD, (digits) => (passesLuhn(digits) ? MASK : digits))
      .replace(/(?:https?:\/\/|\/)[^\s"<>]+/g, safeURL);
  }

  private judge(el: Element): boolean {
    const role = roleOf(el);
    const input = el as HTMLInputElement;
    if (el.localName === "input" && input.type === "hidden") return true;
    if (input.type === "password" || passwords.has(el)) return true;
    if (!holdsValue(role)) return false;
    if (passwordKeys.has(keyOf(el)) || isMasked(getComputedStyle(el))) return true;
    // A code typed into a row of boxes.
    if (input.maxLength === 1 && (lineage(el)[2]?.querySelectorAll("[maxlength='1']").length ?? 0) > 3) return true;
    const host = (el.getRootNode() as ShadowRoot).host;
    const marked = [el, host, backingSelect(el)].filter((at) => !!at);
    const declared = marked.map((at) => `${attr(at, "autocomplete")} ${attr(at, "type")}`).join(" ");
    // Custom selects claim to be a new password to keep the browser's suggestions away.
    if (AUTOCOMPLETE.test(role === "combobox" ? declared.replaceAll("new-password", "") : declared)) return true;
    const words = marked.flatMap((at) => ["name", "id", "placeholder", "aria-label"].map((name) => attr(at, name)));
    words.push(
      this.captions.caption(el, role) || this.captions.beside(el, role),
      this.captions.join(this.captions.labels(el)),
      // The button that hides a revealed password again.
      el.nextElementSibling?.matches("button") ? this.captions.given(el.nextElementSibling) : "",
    );
    if (CREDENTIAL.test(fold(spaced(words.join(" | "))))) return true;
    return ((isNativeField(el) ? el.value : el.textContent)?.match(CARD) ?? []).some(passesLuhn);
  }
}

const isMasked = (style: CSSStyleDeclaration): boolean =>
  /disc|circle|square/.test(style.getPropertyValue("-webkit-text-security"));

function passesLuhn(number: string): boolean {
  const digits = [...number.replace(/\D/g, "")].reverse().map(Number);
  return digits.reduce((sum, d, i) => sum + (i % 2 ? ((d * 2) % 10) + Math.floor(d / 5) : d), 0) % 10 === 0;
}

/** A long run that mixes letters and digits, as keys do and words, dates and slugs do not. */
export const looksRandom = (text: string): boolean =>
  (text.match(/[\w+=-]{16,}/g) ?? []).some(
    (run) => (run.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) > 2 || /[a-z\d]{32}/i.test(run),
  );

function decoded(text: string): string {
  return text.replace(/%(?:25)*([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** Also true of a parameter that carries another address with a secret in it. */
function isSecretParameter(pair: string): boolean {
  const text = decoded(pair);
  const parts = text.split(/[?&#;]/).map((part) => part.split("="));
  const named = parts.some((part) => part.slice(0, -1).some((name) => SECRET_PARAMETER.test(fold(spaced(name)))));
  return named || parts.flat().some(looksRandom) || (text.match(CARD) ?? []).some(passesLuhn);
}

/** An address, absolute or not, without its user, password and secret parameters. */
export function safeURL(url: string): string {
  const keep = (mark: string, pairs: string) => {
    const kept = pairs.split("&").filter((pair) => !isSecretParameter(pair));
    return kept.length ? mark + kept.join("&") : "";
  };
  const [, path = "", query, fragment] = /^([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s.exec(url) ?? [];
  const safePath = path
    .replace(/\/\/[^/]*@/, "//")
    .replace(/;\w*sess[^/]*/gi, "")
    .replace(/(reset|token|invit|verif|confirm|activat|magic)[^/]{0,20}\/.*/i, (tail) =>
      tail.replace(/[^/]+/g, (segment) => (looksRandom(segment) ? "-" : segment)),
    );
  // A fragment that starts with a slash is a route, with a query of its own.
  const hash =
    fragment === undefined ? "" : /^!?\/[^#]*$/.test(fragment) ? `#${safeURL(fragment)}` : keep("#", fragment);
  return safePath + (query === undefined ? "" : keep("?", query)) + hash;
}
