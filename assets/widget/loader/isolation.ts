/** Events that the panel does not listen to. Focus traps and close-on-outside-press do, often while capturing. */
const swallowed = "keypress keyup focusin focusout pointerdown pointerup mousedown mouseup paste copy cut";

/** Events that must reach the panel as the browser made them, and so are stopped on their way out. */
const contained = "click dblclick beforeinput input compositionstart compositionupdate compositionend";

/** Keeps what the user does in the panel from the page's listeners. */
export function isolate(element: Element, root: ShadowRoot): void {
  const intercept = (type: string, then?: (event: Event) => void) =>
    addEventListener(
      type,
      (event) => {
        if (!event.composedPath().includes(element)) return;
        event.stopImmediatePropagation();
        then?.(event);
      },
      true,
    );

  for (const type of swallowed.split(" ")) intercept(type);
  for (const type of contained.split(" ")) root.addEventListener(type, (event) => event.stopPropagation());
  for (const type of ["wheel", "touchstart", "touchmove", "touchend"]) {
    root.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
  }

  // A shortcut that captures would see a key before the panel does. The panel gets a copy that
  // cannot leave the shadow root, and the original still types its character.
  intercept("keydown", (event) => {
    const { key, keyCode, isComposing, shiftKey, repeat } = event as KeyboardEvent;
    const init = { key, keyCode, isComposing, shiftKey, repeat, bubbles: true, cancelable: true };
    if (event.composedPath()[0]?.dispatchEvent(new KeyboardEvent("keydown", init)) === false) event.preventDefault();
  });
}
