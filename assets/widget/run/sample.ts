import type { Found } from "../act/index.ts";

/** Test data that fits a field, or nothing where the user has to choose. */
export function sampleFor({ element, role }: Found, label: string): string | undefined {
  const { localName, type, min, inputMode } = element as HTMLInputElement;
  if (localName === "select") {
    return [...(element as HTMLSelectElement).options].find(({ value, disabled }) => value && !disabled)?.label;
  }
  const today = new Date().toLocaleDateString("sv");
  const byType: Record<string, string> = {
    checkbox: "yes",
    date: min || today,
    "datetime-local": `${today} 12:00`,
    time: "12:00",
    email: "test@example.org",
    url: "https://example.org",
    tel: "+1 202 555 0100",
    number: min && Number(min) > 0 ? min : "1",
  };
  const kind = /^(numeric|decimal)$/.test(inputMode) ? "number" : /e-?mail|correo/i.test(label) ? "email" : type;
  return byType[kind] ?? (role === "textbox" ? "Test" : undefined);
}
