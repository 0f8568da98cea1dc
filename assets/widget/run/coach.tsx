import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Box, hintPlace, visibleBox } from "../panel/geometry.ts";

const gap = 4;
const margin = 16;

interface CoachProps {
  target: Element;
  /** The run's card, which is moved off the target if `clear` is set. */
  card: RefObject<HTMLElement | null>;
  clear: boolean;
  /** What the mark says. With nothing there is only the ring. */
  children?: ComponentChildren;
}

/** The first corner in which the card leaves the target free. */
function cornerFor(target: Box, { offsetWidth, offsetHeight }: HTMLElement): string {
  const [width, height] = [offsetWidth + 2 * margin, offsetHeight + 2 * margin];
  const room = document.documentElement.clientWidth;
  // Of a wide field it is enough to see the beginning.
  const right = Math.min(target.right, target.left + 2 * offsetWidth) > room - width;
  const left = target.left < width;
  const [low, high] = [target.bottom > innerHeight - height, target.top < height];
  if (!(right && low)) return "home";
  return !left ? "left" : !high ? "top" : "home";
}

/** Coach rings a target and follows it, with a mark that says what to do. Neither takes a click or the focus. */
export function Coach({ target, card, clear, children }: CoachProps) {
  const ring = useRef<HTMLDivElement>(null);
  const mark = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    let frame = 0;
    function follow() {
      frame = requestAnimationFrame(follow);
      const box = target.isConnected && target.getClientRects().length > 0 ? visibleBox(target) : undefined;
      for (const part of [ring.current, mark.current]) if (part) part.hidden = !box;
      if (!box || !ring.current) return;
      const [width, height] = [box.right - box.left + 2 * gap, box.bottom - box.top + 2 * gap];
      ring.current.style.cssText = `left:${box.left - gap}px;top:${box.top - gap}px;width:${width}px;height:${height}px`;
      if (mark.current) {
        const { left, top } = hintPlace(box, mark.current, true);
        mark.current.style.cssText = `left:${left}px;top:${top}px`;
      }
      // Once it has made way the card stays put, or it would jump about as the page scrolls.
      const corner = clear && card.current && cornerFor(box, card.current);
      if (corner && corner !== "home" && card.current) card.current.dataset.corner = corner;
    }
    if (clear && card.current) card.current.dataset.corner = "home";
    follow();
    return () => cancelAnimationFrame(frame);
  }, [target, clear]);
  return (
    <>
      <div class="spot" ref={ring} data-dim={!!children} />
      {children && (
        <div class="coach" ref={mark} aria-hidden="true">
          {children}
        </div>
      )}
    </>
  );
}
