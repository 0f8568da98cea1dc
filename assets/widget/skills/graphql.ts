// As much of GraphQL as tells an operation's name, kind and variables, and takes the values out of its text.

import { type Args, Failure, type Schema } from "./found.ts";

const lexeme = /"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|#.*|-?\d[\w.+-]*|\$?\w+|\.\.\.|[^\s,]/g;
const pagingArgument = /^(first|last|limit|take|size|offset|skip|page|per_?page|page_?size)$/i;
const scalars: Record<string, Schema> = {
  ID: { type: ["string", "integer"] },
  String: { type: "string" },
  Int: { type: "integer" },
  Float: { type: "number" },
  Boolean: { type: "boolean" },
};

export interface Operation {
  kind: string;
  /** Empty if it is anonymous. */
  name: string;
  /** The fields that it asks of the root. */
  roots: string[];
  variables: { name: string; schema?: Schema; required: boolean }[];
  /** The document's tokens. A value that was written into it is now #NAME, or ##NAME for an enum's. */
  document: string[];
  literals: Record<string, Schema>;
}

export const looksLikeGraphQL = (text: unknown): text is string =>
  typeof text === "string" &&
  /^(\{\s*\w[^:]*[({]|(query|mutation|subscription|fragment)\b[^{]*\{)/.test(text.replace(/^\s*#.*/gm, "").trim());

/** The operation that a server would run, if that is clear. */
export function operationOf(text: string, wanted: string): Operation | undefined {
  const tokens = (text.match(lexeme) ?? []).filter((token) => !token.startsWith("#"));
  const definitions: Omit<Operation, "document" | "literals">[] = [];
  /** The tokens that are values of arguments, each with its argument's name. */
  const values = new Map<number, string>();
  let [braces, parentheses, key, open] = [0, 0, "", false];
  for (const [i, token] of tokens.entries()) {
    const next = tokens[i + 1] ?? "";
    if (!open) {
      const name = token !== "{" && /^\w/.test(next) ? next : "";
      definitions.push({ kind: token === "{" ? "query" : token, name, roots: [], variables: [] });
      open = true;
    }
    const definition = definitions.at(-1);
    if (token === "(") parentheses++;
    else if (token === ")") parentheses--;
    else if (parentheses === 0) {
      if (token === "{") braces++;
      else if (token === "}") open = --braces > 0;
      else if (braces === 1 && /^\w/.test(token) && next !== ":") definition?.roots.push(token);
    } else if (braces === 0) {
      if (token.startsWith("$") && next === ":")
        definition?.variables.push(declared(token, tokens.slice(i + 2, i + 12)));
    } else if (next === ":") key = token;
    else if (/^["\w-]/.test(token) && token !== "null") values.set(i, key);
  }
  const chosen = definitions.filter(({ kind, name }) => kind !== "fragment" && (!wanted || name === wanted));
  const [operation] = chosen;
  if (!operation || chosen.length > 1 || open) return undefined;

  const literals: Record<string, Schema> = {};
  const taken = (name: string) => Object.hasOwn(literals, name) || operation.variables.some((one) => one.name === name);
  for (const [i, argument] of values) {
    const token = tokens[i] ?? "";
    const type = /^"/.test(token)
      ? "string"
      : /^[\d-]/.test(token)
        ? "number"
        : /^(true|false)$/.test(token) && "boolean";
    // A query's switches and page size are code. All of a mutation's values are for the user to review.
    const code = type !== "string" && (type !== "number" || pagingArgument.test(argument));
    if (code && operation.kind === "query") continue;
    let name = argument;
    for (let n = 2; taken(name); n++) name = `${argument}_${n}`;
    literals[name] = { type: type || "string" };
    tokens[i] = `${type ? "#" : "##"}${name}`;
  }
  return { ...operation, document: tokens, literals };
}

function declared(variable: string, following: string[]): Operation["variables"][number] {
  const [, list, name = "", marks = "", preset] =
    /^(\[*)(\w+)([\]!]*)(=?)/.exec(following.join(" ").replace(/ (?!\w)|(?<=\[) /g, "")) ?? [];
  const scalar = Object.hasOwn(scalars, name) ? scalars[name] : undefined;
  const schema = scalar && list ? { type: "array", items: scalar } : scalar;
  return { name: variable.slice(1), schema, required: marks.endsWith("!") && !preset };
}

/** The document's text, with the arguments where its values stood. */
export function documentWith(document: string[], args: Args): string {
  const written = document.map((token) => {
    const [, marks, name = ""] = /^(#+)(\w+)$/.exec(token) ?? [];
    if (!marks) return token;
    const value = args[name];
    if (marks === "#" && /string|number|boolean/.test(typeof value)) return JSON.stringify(value);
    if (typeof value === "string" && /^\w+$/.test(value)) return value;
    throw new Failure(`Nothing was sent: ${name} needs a plain value.`);
  });
  return written.join(" ");
}
