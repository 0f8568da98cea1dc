// The credential rule for skills. Every result, description and context passes through here before it leaves the page.

import type { Response, Skill } from "../protocol.gen.ts";
import { lineage } from "../read/dom.ts";
import { Guard, MASK, Refusal } from "../read/secrets.ts";
import { clip } from "../read/strings.ts";
import type { Credentials } from "./credentials.ts";
import { bytes } from "./found.ts";
import { isCredential } from "./vocabulary.ts";

const maxBodyBytes = 240 << 10;
const maxScreenedLength = 600_000;
/** Where a text was cut, its end may be half a secret, which nothing would recognise. */
const frayedLength = 2048;

const jsonToken = /"[^"\\]*(?:\\.[^"\\]*)*"?|[{}[\]:,]|[^\s{}[\]:,"]+/g;
const selfEvident =
  /\beyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*|(?<=\b(?:Bearer|Basic) )(?=[\w.~+/-]*[\d=])[\w.~+/=-]{8,}|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*/g;
/** name=value, name: value, "name": "value" and <name>value. */
const label = /(?<![\w/-])([a-z_][\w-]{1,40}(?: key)?)(?:["']? ?[=:] ?["']?|>)(?=[^\s"'<&])/gi;

/** Screen applies the rule to the page as it is now. Like a Guard, it must not outlive a change to the page. */
export class Screen {
  readonly guard: Guard;
  /** False while the hints file keeps it unknown what is private. */
  private readonly sighted: boolean = true;
  private readonly secrets: string[];

  constructor(privateSelectors: string[], credentials: Credentials) {
    try {
      this.guard = new Guard(privateSelectors);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.guard = new Guard(null);
      this.sighted = false;
    }
    this.secrets = credentials.secrets();
  }

  /** Whether an element is outside every private region. */
  shows(el: Element): boolean {
    return this.sighted && !lineage(el).some((at) => this.guard.excludes(at));
  }

  private mask(raw: string): string {
    return this.secrets.reduce((text, secret) => text.replaceAll(secret, MASK), raw).replace(selfEvident, MASK);
  }

  /** Any text, JSON or not, without its credentials. */
  text(raw: string, depth = 0): string {
    if (depth < 3 && /^\s*(\{\s*"|\[\s*["[{])/.test(raw)) return this.json(raw, depth);
    const lines = this.mask(raw).split("\n");
    return lines.map((line) => unlabelled(this.guard.clean(line))).join("\n");
  }

  /** Goes token by token, which keeps long numbers whole and copes with JSON that was cut or is none after all. */
  private json(raw: string, depth: number): string {
    const tokens = raw.match(jsonToken) ?? [];
    const out: string[] = [];
    let [key, named] = ["", false];
    for (let i = 0; i < tokens.length; i++) {
      const token = tokens[i] ?? "";
      const text = token.startsWith('"') ? unquote(token) : token;
      const isValue = tokens[i - 1] === ":";
      if (isValue && (isCredential(key) || (named && key === "value")) && !/^(null|true|false)$/.test(token)) {
        for (let open = nesting(token); open > 0 && ++i < tokens.length; ) open += nesting(tokens[i]);
        out.push(JSON.stringify(MASK));
      } else if (/^[{}[\]:,]$/.test(token)) {
        if (token === "}") named = false;
        out.push(token);
      } else {
        if (tokens[i + 1] === ":") key = text;
        // {"name": "password", "value": "…"}
        else if (isValue && /^(name|key|field)$/.test(key)) named = isCredential(text);
        const clean = this.text(text, depth + 1);
        out.push(clean === token ? token : JSON.stringify(clean));
      }
    }
    return out.join("");
  }

  response({ body: raw, cut: unread, ...rest }: Response): Response {
    if (!raw) return rest;
    let cut = unread || raw.length > maxScreenedLength;
    let body = this.text(raw.slice(0, maxScreenedLength));
    if (cut) body = body.slice(0, -frayedLength);
    for (let size = bytes(body); size > maxBodyBytes; size = bytes(body)) {
      body = body.slice(0, Math.floor((body.length * maxBodyBytes) / size) - 1);
      cut = true;
    }
    return { ...rest, body: body.replace(/\p{Cs}$/u, ""), cut };
  }

  skill(skill: Skill): Skill {
    const tidy = (text: string | undefined, length: number) => clip(this.text(text ?? ""), length) || undefined;
    const schema = JSON.stringify(skill.schema ?? {}, (_, one) => (typeof one === "string" ? this.mask(one) : one));
    const [title, description] = [tidy(skill.title, 200), tidy(skill.description, 1000)];
    return { ...skill, title, description, schema: JSON.parse(schema) };
  }
}

const nesting = (token = ""): number => (token === "{" || token === "[" ? 1 : token === "}" || token === "]" ? -1 : 0);

function unquote(token: string): string {
  try {
    return JSON.parse(token);
  } catch {
    return token.slice(1);
  }
}

/** Masks what follows a credential's name, up to the end of its field. */
function unlabelled(line: string): string {
  let [out, from] = ["", 0];
  for (const { 0: lead, 1: name = "", index } of line.matchAll(label)) {
    if (index < from || !isCredential(name)) continue;
    const start = index + lead.length;
    out += line.slice(from, start) + MASK;
    from = start + line.slice(start).search(/["'<&]|[,;] |$/);
  }
  return out + line.slice(from);
}
