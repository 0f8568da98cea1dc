// VOIX: <tool> elements as skills, and the text of <context> elements. It marks no effect, so every call is a write.

import type { Response } from "../protocol.gen.ts";
import { attr, childrenOf, isElement, isOpaque, queryAll } from "../read/dom.ts";
import { clip } from "../read/strings.ts";
import { type Args, type Found, patienceMs, type Schema, tooSlow, withhold, within } from "./found.ts";
import type { Screen } from "./screen.ts";
import { isCredential } from "./vocabulary.ts";

const maxContexts = 8;
const maxContextLength = 2000;
const types = /^(string|number|integer|boolean|object|array)$/;

const shown = (tag: string, screen: Screen) => queryAll(tag, screen.guard.roots).filter((el) => screen.shows(el));

export function voixSkills(screen: Screen): Found[] {
  const tools = shown("tool[name]", screen);
  return tools.flatMap((tool, i): Found[] => {
    const id = attr(tool, "name");
    if (!id || tools.findIndex((other) => attr(other, "name") === id) < i) return [];
    const { schema, withheld } = withhold(objectOf(tool), isCredential);
    const description = attr(tool, "description");
    const run = (args: Args) => call(tool, args);
    return [{ skill: { source: "voix", id, description, effect: "write", schema }, withheld, run }];
  });
}

/** HTML does not close <prop/>, so a prop that follows one is parsed as its child. */
function membersOf(parent: Element): Element[] {
  const nests = (el: Element) => /^(array|dict)$/.test(el.localName) || /^(array|object)$/.test(attr(el, "type"));
  return [...parent.children].flatMap((el) => [
    ...(el.matches("prop,array,dict") ? [el] : []),
    ...(nests(el) ? [] : membersOf(el)),
  ]);
}

function objectOf(parent: Element): Schema {
  const members = membersOf(parent).filter((el) => attr(el, "name"));
  const required = members.filter((el) => el.hasAttribute("required") && attr(el, "required") !== "false");
  return {
    type: "object",
    properties: Object.fromEntries(members.map((el) => [attr(el, "name"), schemaOf(el)])),
    required: required.map((el) => attr(el, "name")),
  };
}

function schemaOf(el: Element): Schema {
  const declared = el.localName === "prop" ? attr(el, "type") : el.localName.replace("dict", "object");
  const type = types.test(declared) ? declared : "string";
  const description = attr(el, "description") || undefined;
  if (type === "object") return { ...objectOf(el), description };
  if (type !== "array") return { type, description };
  const [first, second] = membersOf(el);
  return { type, description, items: second ? objectOf(el) : first ? schemaOf(first) : {} };
}

async function call(tool: Element, args: Args): Promise<Response> {
  const waiting = new AbortController();
  const returned = new Promise<unknown>((resolve) => {
    tool.addEventListener("return", (event) => resolve((event as CustomEvent).detail), { signal: waiting.signal });
    if (!tool.hasAttribute("return")) resolve("");
  }).then((detail): Response => ({ body: typeof detail === "string" ? detail : JSON.stringify(detail ?? undefined) }));
  tool.dispatchEvent(new CustomEvent("call", { detail: args, bubbles: true }));
  return within(patienceMs, returned, { failure: tooSlow }).finally(() => waiting.abort());
}

export function voixContext(screen: Screen): string[] {
  const { guard } = screen;
  const textOf = (node: Node): string => {
    if (!isElement(node)) return node.nodeType === Node.TEXT_NODE ? (node.nodeValue ?? "") : "";
    return isOpaque(node) || guard.excludes(node) || guard.conceals(node) ? "" : childrenOf(node).map(textOf).join("");
  };
  return shown("context", screen)
    .flatMap((el) => {
      const name = attr(el, "name");
      const text = screen.text(
        textOf(el)
          .trim()
          .slice(0, 10 * maxContextLength),
      );
      return text && !isCredential(name) ? clip(name ? `${screen.text(name)}: ${text}` : text, maxContextLength) : [];
    })
    .slice(0, maxContexts);
}
