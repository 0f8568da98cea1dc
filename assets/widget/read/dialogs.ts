// Dialogs, including those of libraries that give them no role.

import { attr } from "./dom";
import { type Box, boxKids, closest, outermost } from "./tree";

export const isDialog = (box: Box): boolean => box.role.endsWith("dialog");

const fillsWindow = ({ rect }: Box): boolean =>
  rect.right - rect.left > innerWidth * 0.95 && rect.bottom - rect.top > innerHeight * 0.95;

const isBackdrop = (box: Box): boolean =>
  box.position === "fixed" && fillsWindow(box) && getComputedStyle(box.el).pointerEvents !== "none";

/** Whether the page behind a dialog is out of reach. */
export const isModal = (box: Box): boolean => box.el.matches(":modal,[aria-modal=true]") || !!closest(box, isBackdrop);

/** A lone smaller box on a backdrop that covers other controls is a dialog, and so is a floating "modal". */
export function inferDialogs(boxes: Box[]): void {
  const all = boxes[0]?.controls ?? 0;
  for (const box of boxes) {
    if (box.position !== "fixed" || !box.shown || !box.controls || box.controls === all || box.role) continue;
    let found: Box | undefined;
    if (isBackdrop(box)) {
      const inner = outermost(box, (at) => at.controls && !fillsWindow(at) && at.block);
      if (inner.length === 1) found = inner[0];
    } else if (/(^|\s)(modal|dialog)(\s|$)/.test(attr(box.el, "class")) && boxKids(box).length) {
      found = box;
    }
    const declared = (at: Box) => isDialog(at) || /^(main|navigation|menu|listbox)$/.test(at.role);
    if (found && !found.role && !closest(found, isDialog) && !outermost(box, declared).length) found.role = "dialog";
  }
}
