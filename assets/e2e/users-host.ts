import { createHmac, generateKeyPairSync, sign } from "node:crypto";
import { createServer } from "node:http";
import type { Page } from "@playwright/test";
import { listen, shut } from "./harness/listen.ts";

export const secret = "what the application and Lotse both know";

export const plans = {
  "controls.yaml": "- {id: archive, label: Archive, effect: write}",
  "plans/archive.yaml": 'name: Archive an order\nsections: [{steps: [{text: "Click {{control:archive}}."}]}]\n',
};

export const orders = `<h1>Orders</h1><button type="button" onclick="this.after('Archived')">Archive</button>`;

const encode = (value: object) => Buffer.from(JSON.stringify(value)).toString("base64url");
const expiry = (seconds: number) => Math.floor(Date.now() / 1000) + seconds;

/** A token for the domain "guest", under the shared secret. */
export function tokenFor(sub: string | bigint, { seconds = 600, groups = [] as string[], aud = "guest" } = {}): string {
  const rest = JSON.stringify({ aud, groups, exp: expiry(seconds) }).slice(1);
  const claims = `{"sub":${typeof sub === "bigint" ? sub : JSON.stringify(sub)},${rest}`;
  const body = `${encode({ alg: "HS256", typ: "JWT" })}.${Buffer.from(claims).toString("base64url")}`;
  return `${body}.${createHmac("sha256", secret).update(body).digest("base64url")}`;
}

export const identify = (page: Page, token: string | null) => page.evaluate((t) => window.lotse.identify(t), token);

/** All that the widget shows or holds in this page and its storage. */
export function traces(page: Page): Promise<string> {
  return page.evaluate(() => {
    const root = document.querySelector("lotse-assistant")?.shadowRoot;
    const typed = [...(root?.querySelectorAll("textarea") ?? [])].map(({ value }) => value);
    return JSON.stringify([root?.innerHTML, typed, { ...sessionStorage }, { ...localStorage }]);
  });
}

/** Provider is an OpenID Connect provider at which `person` is always signed in. */
export class Provider {
  url = "";
  person = "anna";
  private nonce = "";
  private readonly keys = generateKeyPairSync("ec", { namedCurve: "P-256" });
  private readonly server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", this.url);
    if (pathname === "/authorize") {
      this.nonce = searchParams.get("nonce") ?? "";
      const query = new URLSearchParams({ code: "1", state: searchParams.get("state") ?? "" });
      return void response.writeHead(302, { location: `${searchParams.get("redirect_uri")}?${query}` }).end();
    }
    const bodies: Record<string, object> = {
      "/keys": { keys: [{ ...this.keys.publicKey.export({ format: "jwk" }), kid: "1" }] },
      "/token": { access_token: "1", token_type: "Bearer", id_token: this.token("lotse") },
      "/.well-known/openid-configuration": {
        issuer: this.url,
        authorization_endpoint: `${this.url}/authorize`,
        token_endpoint: `${this.url}/token`,
        jwks_uri: `${this.url}/keys`,
        id_token_signing_alg_values_supported: ["ES256"],
      },
    };
    response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(bodies[pathname]));
  });

  token(aud: string): string {
    const claims = { iss: this.url, aud, sub: this.person, groups: ["clerks"], nonce: this.nonce };
    const body = `${encode({ alg: "ES256", kid: "1" })}.${encode({ ...claims, iat: expiry(0), exp: expiry(300) })}`;
    const signature = sign("sha256", Buffer.from(body), { key: this.keys.privateKey, dsaEncoding: "ieee-p1363" });
    return `${body}.${signature.toString("base64url")}`;
  }

  async start(): Promise<void> {
    this.url = `http://127.0.0.1:${await listen(this.server)}`;
  }

  stop(): void {
    shut(this.server);
  }
}
