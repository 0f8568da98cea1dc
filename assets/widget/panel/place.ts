import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Memory } from "../storage.ts";

export type Side = "left" | "right";

/** Place is where the user put the panel: docked, or floating that many pixels from the lower right corner. */
export interface Place {
  dock?: Side;
  right?: number;
  bottom?: number;
}

/** A narrower window has no room for the page beside the panel. panel.css has the same query. */
export const dockable = "(min-width: 800px) and (min-height: 421px)";

function recalled(text = ""): Place {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}

/** The place outlasts the page. While `open` and docked, the page makes room. */
export function usePlace(memory: Memory, panel: RefObject<HTMLElement | null>, open: boolean) {
  const [slot] = useState(() => memory.lasting("place"));
  const [place, setPlace] = useState(() => recalled(slot.get()));
  const side = open && place.dock;

  useLayoutEffect(() => {
    if (side !== "left" && side !== "right") return;
    const undocked = new AbortController();
    import("./room.ts").then(
      ({ makeRoom }) => panel.current && makeRoom(side, panel.current, undocked.signal),
      () => setPlace({}),
    );
    return () => undocked.abort();
  }, [side]);

  function put(next: Place) {
    setPlace(next);
    slot.set(JSON.stringify(next));
  }
  return [place, put] as const;
}

/** The floating place of a panel with that box, moved by so much and kept in the window. */
export function moved(box: DOMRect, x: number, y: number): Place {
  const within = (at: number, room: number) => Math.round(Math.max(0, Math.min(at, room)));
  // Unlike the root's clientWidth, this leaves out the scroll bar in quirks mode too.
  const width = visualViewport ? visualViewport.width * visualViewport.scale : innerWidth;
  return {
    right: within(width - box.right - x, width - box.width),
    bottom: within(innerHeight - box.bottom - y, innerHeight - box.height),
  };
}

/** Follows a press on the header until it ends. At either edge of the window the panel docks. */
export function drag(press: PointerEvent, panel: HTMLElement, put: (place: Place) => void): void {
  if (press.button || (press.target as Element).closest("button")) return;
  const head = press.currentTarget as HTMLElement;
  const box = panel.getBoundingClientRect();
  // A docked panel is as tall as the window, and takes its floating height as it leaves.
  box.height = Math.min(box.height, 680, innerHeight - 32);
  let dragging = false;
  head.setPointerCapture(press.pointerId);
  head.onpointermove = ({ clientX, clientY }) => {
    const [x, y] = [clientX - press.clientX, clientY - press.clientY];
    dragging ||= Math.hypot(x, y) > 6;
    if (!dragging) return;
    const dock = clientX < 24 ? "left" : clientX > innerWidth - 40 ? "right" : undefined;
    put(dock && matchMedia(dockable).matches ? { dock } : moved(box, x, y));
  };
  head.onlostpointercapture = () => {
    head.onpointermove = null;
  };
}
