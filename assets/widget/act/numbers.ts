// Numbers as people write them.

/** Intl throws on a malformed tag, and pages have those. */
export function validLocale(tag: string): string {
  try {
    return Intl.getCanonicalLocales(tag.replaceAll("_", "-"))[0] ?? "en";
  } catch {
    return "en";
  }
}

export const decimalMark = (locale: string): string =>
  (1.5).toLocaleString(validLocale(locale)).includes(",") ? "," : ".";

/** The number with a decimal point and no grouping. It stays text, so that no digit is lost. */
export function parseNumber(text: string, locale: string): string | undefined {
  const bare = text
    .replace(/\p{Sc}|%|\b(eur|euros?|usd|chf|gbp|dollars?)\b|[.,]-+(?=\D*$)/giu, "")
    .trim()
    .replace(/(?<=\d)[\s'’](?=\d{3}(?!\d))/g, "");
  const [, sign, digits] = /^([-−+]?)\s*([\d.,]*\d)$/.exec(bare) ?? [];
  if (!digits) return undefined;
  const marks = digits.match(/[.,]/g) ?? [];
  const last = marks.at(-1);
  // Only "1.234" and "1,234" can be read both ways.
  const groups =
    marks.length > 1 ? marks[0] === last : /^[1-9]\d{0,2}[.,]\d{3}$/.test(digits) && last !== decimalMark(locale);
  const cut = last && !groups ? digits.lastIndexOf(last) : digits.length;
  const whole = digits.slice(0, cut);
  if (!/^(\d*|[1-9]\d{0,2}(\.\d{3})+|[1-9]\d{0,2}(,\d{2,3})*,\d{3})$/.test(whole)) return undefined;
  const fraction = digits.slice(cut + 1);
  return `${sign && sign !== "+" ? "-" : ""}${whole.replace(/\D/g, "") || "0"}${fraction && `.${fraction}`}`;
}
