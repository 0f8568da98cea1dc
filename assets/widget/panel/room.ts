// Makes the page keep out of a docked panel's strip. Every change is a finished animation: that
// leaves the page's attributes and sheets alone, passes a strict CSP, and is undone by cancelling it.
import { dockable, type Side } from "./place.ts";

/** A page that keeps changing is looked at no more often than this, and a large one as seldom as once a second. */
const restMs = 120;
/** What stands this close to the window's edge is taken to be anchored there. */
const anchored = 64;

/** Keeps room for the panel on that side until the signal aborts. */
export function makeRoom(side: Side, panel: HTMLElement, signal: AbortSignal): void {
  if (signal.aborted) return;
  const ours = (panel.getRootNode() as ShadowRoot).host;
  const html = document.documentElement;
  const held: Animation[] = [];
  const scrollers = new Set<Element>();
  const observer = new MutationObserver(schedule);
  const watch = (root: Node) => observer.observe(root, { subtree: true, childList: true, attributes: true });
  let timer: ReturnType<typeof setTimeout> | undefined;
  let rest = restMs;

  const hold = (element: Element, style: Keyframe) => held.push(element.animate([style, style], { fill: "forwards" }));

  function release() {
    for (const animation of held.splice(0)) animation.cancel();
  }

  function fit() {
    const strip = panel.offsetWidth;
    const view = html.clientWidth;
    const room = view - strip;
    /** How far a box is from the docked edge of the window. */
    const gapOf = (box: DOMRect) => (side === "left" ? box.left : view - box.right);

    /** What is laid out against the window does not notice the root's padding, and is moved as if it did. */
    function fitPinned(element: Element, box: DOMRect, style: CSSStyleDeclaration) {
      const gap = gapOf(box);
      const centred = Math.abs(view - box.width - 2 * gap) < 2;
      const stretched = !centred && box.width > view / 2 && Math.min(gap, view - gap - box.width) <= anchored;
      const width = Math.min(stretched ? box.width - strip : box.width, room);
      const follows = stretched || gap <= anchored || gap + box.width <= strip;
      const wanted = strip + Math.min(centred ? (room - width) / 2 : follows ? gap : 0, room - width);
      const { left, marginLeft } = style;
      const size = { boxSizing: "border-box", width: `${width}px`, minWidth: "0px" };
      hold(element, { ...size, left, marginLeft, right: "auto" });
      const shift = (wanted - gapOf(element.getBoundingClientRect())) * (side === "left" ? 1 : -1);
      hold(element, { left: `${Number.parseFloat(left) + shift}px` });
    }

    function visit(parent: ParentNode) {
      for (let element = parent.firstElementChild; element; element = element.nextElementSibling) {
        if (element === ours) continue;
        const box = element.getBoundingClientRect();
        const gap = gapOf(box);
        const intrudes = gap < strip - 1 || (side === "left" && box.right > view + 1);
        if (intrudes && box.width > 1 && box.right > 0 && box.left < view && element instanceof HTMLElement) {
          const style = getComputedStyle(element);
          if (!isPinned(element, style)) {
            if (Math.abs(box.width - innerWidth) < 1)
              hold(element, { maxWidth: `${room}px`, minWidth: "0px", boxSizing: "border-box" });
          } else if (gap < strip - 1) fitPinned(element, box, style);
        }
        if (element.shadowRoot) {
          watch(element.shadowRoot);
          visit(element.shadowRoot);
        }
        visit(element);
      }
    }

    hold(html, {
      boxSizing: "border-box",
      width: "100%",
      [side === "left" ? "paddingLeft" : "paddingRight"]: `${strip}px`,
    });
    visit(html);
    // A page that cannot become so narrow can be scrolled out from under the panel.
    const { scrollWidth = 0, offsetWidth = 0, clientWidth = 0 } = document.body ?? {};
    const excess = scrollWidth - clientWidth + Math.max(0, offsetWidth - room);
    if (side === "right" && excess > 1) hold(html, { minWidth: `${view + excess}px` });
  }

  function refit() {
    timer = undefined;
    const began = performance.now();
    // Measuring lays the page out at its full width, where there is less to scroll.
    for (const scroller of scrollers) if (!scroller.isConnected) scrollers.delete(scroller);
    const positions = [html, ...scrollers].map((el) => [el, el.scrollLeft, el.scrollTop] as const);
    release();
    if (matchMedia(dockable).matches) fit();
    for (const [el, left, top] of positions) {
      if (el.scrollLeft !== left || el.scrollTop !== top) el.scrollTo({ left, top, behavior: "instant" });
    }
    rest = Math.min(1000, Math.max(restMs, 20 * (performance.now() - began)));
  }

  function schedule() {
    timer ??= setTimeout(refit, rest);
  }

  /** Charts and grids that size themselves by script listen for this. */
  const resized = () => dispatchEvent(new Event("resize"));

  refit();
  resized();
  watch(document);
  const listening = { capture: true, passive: true, signal };
  for (const type of ["resize", "transitionend", "animationend", "toggle"]) {
    addEventListener(type, ({ target }) => target !== ours && schedule(), listening);
  }
  addEventListener("scroll", ({ target }) => target instanceof Element && scrollers.add(target), listening);
  signal.addEventListener("abort", () => {
    clearTimeout(timer);
    observer.disconnect();
    release();
    resized();
  });
}

function isPinned({ offsetParent }: HTMLElement, { position }: CSSStyleDeclaration): boolean {
  if (position === "fixed") return true;
  if (position !== "absolute") return false;
  return !offsetParent || (offsetParent === document.body && getComputedStyle(offsetParent).position === "static");
}
