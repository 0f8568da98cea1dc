const pendingKey = "permit-desk-toast";
const shownMilliseconds = 8000;

export function toast(text: string, kind: "done" | "failed" = "done"): void {
  const note = document.createElement("p");
  note.className = `toast ${kind}`;
  note.textContent = text;
  document.getElementById("toasts")?.append(note);
  setTimeout(() => note.remove(), shownMilliseconds);
}

export function toastOnNextPage(text: string): void {
  try {
    sessionStorage.setItem(pendingKey, text);
  } catch {
    // With storage blocked the toast is lost, and the next page still shows the change.
  }
}

export function showPendingToast(): void {
  try {
    const text = sessionStorage.getItem(pendingKey);
    sessionStorage.removeItem(pendingKey);
    if (text) toast(text);
  } catch {
    // With storage blocked nothing can be pending.
  }
}
