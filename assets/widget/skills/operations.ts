// The hints file's operations as skills.

import type { Operation } from "../read/hints-file.ts";
import { addressOf, type Endpoint } from "./endpoint.ts";
import { type Args, Failure, type Found, type Schema, withhold } from "./found.ts";
import type { Courier } from "./http.ts";
import { matches } from "./path.ts";
import { isAction, isCredential } from "./vocabulary.ts";

export const originOf = ({ api }: Operation): string => new URL(api.origin ?? location.origin).origin;

/** Whether a request is this operation. */
export const describes = (operation: Operation, method: string, origin: string, path: string): boolean =>
  operation.api.method.toUpperCase() === method &&
  originOf(operation) === origin &&
  matches(operation.api.pathTemplate, path);

/** Whether arguments lead to another endpoint that may write, as "purge" or "7/delete" can for /items/{id}. */
function strays(endpoint: Endpoint, args: Args, operations: Operation[]): boolean {
  const { method, origin } = endpoint;
  const template = endpoint.path.split("?")[0] ?? "";
  const { pathname } = addressOf(endpoint, args);
  // Many servers decode a slash before they route.
  const decoded = pathname.replace(/%2F/gi, "/");
  const reaches = (one: Operation) =>
    !describes(one, method, origin, template) && [pathname, decoded].some((to) => describes(one, method, origin, to));
  return (
    operations.some((one) => one.effect !== "read" && reaches(one)) ||
    pathname.split("/").some((segment) => segment.split(/%2F/i).slice(1).some(isAction))
  );
}

/** Arguments that the path does not take go into the query, or for POST, PUT and PATCH into a JSON body. */
export function operationSkills(operations: Operation[], courier: Courier): Found[] {
  return operations.map((operation) => {
    const { id, name: title, description, effect, api } = operation;
    const [method, path] = [api.method.toUpperCase(), api.pathTemplate];
    const parameters = (text: string) => [...text.matchAll(/\{([^}]+)\}/g)].map(([, name = ""]) => name);
    const inTemplate = parameters(path);
    const given: Schema = operation.inputSchema ?? {};
    const implied = Object.fromEntries(inTemplate.map((name) => [name, { type: ["string", "integer"] }]));
    const required = [...new Set([...parameters(path.split("?")[0] ?? ""), ...(given.required ?? [])])];
    const whole = { ...given, type: "object", properties: { ...implied, ...given.properties }, required };
    const { schema, withheld } = withhold(whole, (name) => !inTemplate.includes(name) && isCredential(name));
    const type = method.startsWith("P") ? "application/json" : undefined;

    const run = (args: Args) => {
      const rest = Object.keys(args).filter((name) => !inTemplate.includes(name));
      const places: Endpoint["places"] = rest.map((name) => [name, type ? "body" : "query", name]);
      const endpoint = { origin: originOf(operation), method, path, places, type };
      if (effect === "read" && strays(endpoint, args, operations)) {
        throw new Failure(`Nothing was sent: an argument in ${path} would make an action of a read.`);
      }
      return courier.call(endpoint, args);
    };
    return { skill: { source: "hints", id, title, description, effect, method, path, schema }, withheld, run };
  });
}
