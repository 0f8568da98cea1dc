// An OpenID Connect provider for the tests: oidc-provider, with a sign-in page that asks only for a name.
// node provider.mjs CALLBACK [CERT KEY] prints its issuer, and ends when its standard input does.
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const [callback, cert, key] = process.argv.slice(2);
const people = {
  olga: { name: "Olga Ortiz", groups: ["lotse-authors", "clerks"] },
  nils: { name: "Nils Norden", groups: ["clerks"] },
};

const server = cert ? https.createServer({ cert: readFileSync(cert), key: readFileSync(key) }) : http.createServer();
await once(server.listen(0, "127.0.0.1"), "listening");
// To a browser, localhost is another site than 127.0.0.1, as a real provider is.
const issuer = `${cert ? "https://127.0.0.1" : "http://localhost"}:${server.address().port}`;

const provider = new Provider(issuer, {
  clients: [
    { client_id: "lotse", client_secret: "a secret/with+odd=characters", redirect_uris: [callback] },
    { client_id: "public", token_endpoint_auth_method: "none", redirect_uris: [callback] },
  ],
  pkce: { required: () => true },
  claims: { profile: ["name"], groups: ["groups"] },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
  jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
  cookies: { keys: ["only for tests"] },
  features: { devInteractions: { enabled: false } },
  ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
});

async function interact(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  if (request.method === "GET") {
    response.setHeader("Content-Type", "text/html");
    return response.end(`<title>Provider</title><form method="post"><label>Who <input name="who"></label><button>Continue</button></form>`);
  }
  const accountId = new URLSearchParams(await text(request)).get("who");
  if (!people[accountId]) return provider.interactionFinished(request, response, { error: "access_denied" });
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  return provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

const protocol = provider.callback();
server.on("request", (request, response) => (request.url.startsWith("/interaction/") ? interact : protocol)(request, response));
process.stdin.on("end", () => process.exit()).resume();
console.log(`issuer ${issuer}`);
