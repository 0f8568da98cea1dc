/** CSS opens the menu, on hover or focus. This keeps aria-expanded true to it, and lets Escape close it. */
export function wireMenu(): void {
  const menu = document.querySelector<HTMLElement>(".menu");
  const button = menu?.querySelector("button");
  if (!menu || !button) return;

  const update = (dismissed: boolean) => {
    menu.classList.toggle("dismissed", dismissed);
    button.setAttribute("aria-expanded", String(!dismissed && menu.matches(":hover, :focus-within")));
  };
  for (const type of ["mouseenter", "mouseleave", "focusin", "focusout", "click"]) {
    menu.addEventListener(type, () => update(false));
  }
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    if (menu.matches(":focus-within")) button.focus();
    update(true);
  });
}
