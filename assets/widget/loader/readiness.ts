import { CodePolicy, type LinkEvent } from "../link/link.ts";
import { CodeDomain, CodeExpired, CodeIdentity, CodeOff, CodeOrigin, CodeVersion } from "../protocol.gen.ts";

/** Refusals that no amount of waiting cures. */
const final: string[] = [CodeOrigin, CodeDomain, CodeOff, CodeVersion, CodePolicy];

const isFinal = (code: string) => final.includes(code) || (SIGNED && (code === CodeIdentity || code === CodeExpired));

/** Keeps a rejection that the page does not await from surfacing as the page's own error. */
export function quiet<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}

/** The promise behind `lotse.ready`. Once it has settled, losing the link puts a new one in its place. */
export function createReadiness() {
  let settle: ((error?: Error) => void) | undefined;
  const pending = () =>
    quiet(
      new Promise<void>((resolve, reject) => {
        settle = (error) => {
          settle = undefined;
          if (error) reject(error);
          else resolve();
        };
      }),
    );
  let promise = pending();

  return {
    promise: () => promise,
    follow(event: LinkEvent) {
      if ("frame" in event) {
        if (event.frame.welcome) settle?.();
        return;
      }
      const { problem } = event.down;
      if (problem && isFinal(problem.code)) settle?.(Object.assign(new Error(problem.message), problem));
      if (!settle) promise = pending();
    },
  };
}
