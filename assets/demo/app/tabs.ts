function allTabs(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>("[role=tab]")];
}

function panelOf(tab: HTMLElement): HTMLElement | null {
  return document.getElementById(tab.getAttribute("aria-controls") ?? "");
}

function select(chosen: HTMLElement): void {
  for (const tab of allTabs()) {
    tab.setAttribute("aria-selected", String(tab === chosen));
    tab.tabIndex = tab === chosen ? 0 : -1;
    panelOf(tab)?.toggleAttribute("hidden", tab !== chosen);
  }
}

export function markInvalidTabs(): void {
  for (const tab of allTabs()) {
    tab.classList.toggle("invalid", Boolean(panelOf(tab)?.querySelector("[aria-invalid=true]")));
  }
}

export function openTabOf(field: Element): void {
  const tab = allTabs().find((candidate) => panelOf(candidate)?.contains(field));
  if (tab) select(tab);
}

export function wireTabs(): void {
  const tabs = allTabs();
  tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => select(tab));
    tab.addEventListener("keydown", (event) => {
      const moves: Record<string, number> = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 };
      const move = moves[event.key];
      const next = move === undefined ? undefined : tabs.at(move % tabs.length);
      if (!next) return;
      event.preventDefault();
      select(next);
      next.focus();
    });
  });
}
