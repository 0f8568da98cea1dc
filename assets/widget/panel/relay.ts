import { options } from "preact";

/**
 * The loader stops clicks and presses before the page can see them, and sends the panel a stand-in.
 * From this call on, handlers get the browser's own event instead, whose `isTrusted` tells the truth.
 */
export function unwrapRelayed(): void {
  options.event = (event) => {
    const original = (event as CustomEvent).detail;
    // An event has a path only while it is being dispatched, so an old one cannot be passed off as new.
    if (!(original instanceof Event) || original.type !== event.type || original.composedPath()[0] !== event.target)
      return event;
    const own = (value: unknown) => ({ value, configurable: true });
    return Object.defineProperties(original, { target: own(event.target), currentTarget: own(event.currentTarget) });
  };
}
