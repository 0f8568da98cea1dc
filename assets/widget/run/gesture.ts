/**
 * Wraps a button's handler so that only the user's own press calls it: no click made by a script,
 * and not the second half of a double click, which was aimed at whatever stood there before.
 */
export function real(handle: () => void): (event: MouseEvent) => void {
  return (event) => {
    if (event instanceof MouseEvent && event.isTrusted && event.detail < 2) handle();
  };
}
