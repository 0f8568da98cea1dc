/** Returns a function that tells a screen reader something once. Streamed text would be read again at every word. */
export function announcer(parent: HTMLElement): (text: string) => void {
  const region: HTMLElement & { ariaNotify?(text: string): void } = parent.appendChild(document.createElement("div"));
  region.className = "unseen";
  region.setAttribute("aria-live", "polite");
  return (text) => (text && region.ariaNotify ? region.ariaNotify(text) : region.replaceChildren(text));
}
