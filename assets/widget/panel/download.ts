/** Saves JSON as a file. The link stands in the panel, so that its click does not reach the page. */
export function download(name: string, json: string, parent: HTMLElement): void {
  const link = parent.appendChild(document.createElement("a"));
  link.href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  link.download = name;
  link.click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
