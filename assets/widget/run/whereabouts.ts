import { probe } from "../read/index.ts";
import type { Session } from "../session/session.ts";
import { insist } from "./line.ts";

/** Returns a function that gives the id of the page's View. It asks the server only about a page that has changed. */
export function viewFinder(session: Session, selectors: string[], signal: AbortSignal): () => Promise<string> {
  let known = { where: "", view: "" };
  return async () => {
    const { url, matched } = probe({ selectors, private: session.state.setup?.private });
    const where = JSON.stringify([url, matched]);
    if (where !== known.where) {
      const { view = "" } = await insist(session, { locate: { url, matched, title: "" } }, signal);
      known = { where, view };
    }
    return known.view;
  };
}

/** Whether the page asks for a sign-in: one password field, in a form with little else. */
export function asksToSignIn(): boolean {
  const shown = (root: ParentNode, selector: string) =>
    [...root.querySelectorAll(selector)].filter((element) => element.checkVisibility());
  const [password, another] = shown(document, "input[type=password]");
  if (!password || another || password.matches("[autocomplete=new-password]")) return false;
  const fields = "input:not([type=checkbox],[type=submit],[type=button]),select,textarea";
  return shown(password.closest("form") ?? document, fields).length <= 3;
}
