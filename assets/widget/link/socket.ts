import { CodeUpgrade, HeartbeatSeconds, type Problem, type ServerFrame, Version } from "../protocol.gen.ts";
import { digest, type Identity, type Slot } from "../storage.ts";
import { diagnose } from "./diagnosis.ts";
import { CodePolicy, type Link, type LinkEvent } from "./link.ts";

const firstDelayMs = 400;
const longestDelayMs = 15_000;
const silenceMs = 3 * HeartbeatSeconds * 1000;
const handshakeMs = 10_000;

export interface SocketOptions {
  /** The bridge's http(s) address. */
  address: URL;
  token: Identity;
  tab: Slot;
  languages(): string[];
  report(event: LinkEvent): void;
}

/** Written at sign-out. An empty slot would not do, since pages clear their storage for reasons of their own. */
const nobody = "-";

/** Tells users apart before the server has, or when it cannot be asked. */
function userIn(proof = ""): string | undefined {
  try {
    const claims = atob((proof.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/"));
    // As numbers, two long ids could be rounded to the same.
    const { sub } = JSON.parse(claims.replace(/("sub"\s*:\s*)(\d+)/g, '$1"$2"'));
    return digest(`${sub}`, 16777619);
  } catch {
    return undefined;
  }
}

/** The link of a page that talks to the server itself, over one WebSocket. */
export function socketLink({ address, token, tab, languages, report }: SocketOptions): Link {
  const socketAddress = address.href.replace(/^http/, "ws");
  let socket: WebSocket | undefined;
  let wanted = false;
  let welcomed = false;
  let attempts = 0;
  let failures = 0;
  let refusal: Problem | undefined;
  let suspectedProxy = false;
  let timer: ReturnType<typeof setTimeout> | undefined;
  /** The application's token, which is never stored. */
  let proof: string | undefined;
  let identifiedAt = 0;
  let user = token.inTab.get();
  const verdicts: ((problem?: Problem) => void)[] = [];

  function settle(problem?: Problem) {
    for (const verdict of verdicts.splice(0)) verdict(problem);
  }

  function forget() {
    user = undefined;
    token.forget();
    report({ down: {}, left: true });
  }

  function leave() {
    if (SIGNED) proof = undefined;
    send({ leave: true });
    abandon();
    forget();
  }

  function enter(name: string) {
    user = name;
    token.inTab.set(name);
    token.inBrowser.set(name);
  }

  /** Leaves if another tab, or a later page of this one, has seen somebody else. */
  function superseded(): boolean {
    if (!user || (token.inBrowser.get() ?? user) === user) return false;
    leave();
    return true;
  }

  function vouch(given: string): Promise<void> {
    const name = userIn(given);
    if (name && user && name !== user) leave();
    if (name) enter(name);
    proof = given;
    identifiedAt = Date.now();
    if (!send({ proof })) {
      abandon();
      connect();
    }
    return new Promise((resolve, reject) => {
      verdicts.push((problem) => (problem ? reject(Object.assign(new Error(problem.message), problem)) : resolve()));
    });
  }

  async function identify(given: string | null) {
    if (given !== null) {
      if (SIGNED) return vouch(`${given}` || nobody);
      throw new Error("The domain lacks identity: signed. Set it, and reload.");
    }
    leave();
    token.set(nobody);
    token.inBrowser.set(nobody);
    resume();
  }

  function after(ms: number, action: () => void) {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function connect() {
    wanted = true;
    superseded();
    if (socket) return;
    attempts++;
    refusal = undefined;
    after(handshakeMs, fail);
    try {
      socket = new WebSocket(socketAddress);
    } catch {
      after(0, fail);
      return;
    }
    socket.onopen = () => {
      const hello = { version: Version, token: token.get(), proof, tab: tab.get(), languages: languages() };
      socket?.send(JSON.stringify({ hello }));
    };
    socket.onmessage = ({ data }) => receive(data);
    socket.onclose = socket.onerror = fail;
  }

  function receive(data: string) {
    let frame: ServerFrame;
    try {
      frame = JSON.parse(data);
    } catch {
      return void fail();
    }
    after(silenceMs, fail);
    const { welcome } = frame;
    if (welcome) {
      if (SIGNED && superseded()) return connect();
      const name = (SIGNED && userIn(proof)) || welcome.user;
      if (user && user !== name) forget();
      token.set(welcome.token);
      tab.set(welcome.tab);
      enter(name);
      if (SIGNED) settle(welcome.ignored);
      welcomed = true;
      suspectedProxy = false;
      failures = 0;
    }
    if (frame.ping) send({ pong: true });
    // An application that answers with a token as old is asked again only at the next attempt.
    else if (SIGNED && frame.expiring ? Date.now() - identifiedAt > 1000 : welcomed) report({ frame });
    else refusal = frame.problem;
  }

  function hangUp() {
    clearTimeout(timer);
    if (socket) {
      socket.onopen = socket.onmessage = socket.onclose = socket.onerror = null;
      socket.close();
    }
    socket = undefined;
    if (!welcomed) return;
    welcomed = false;
    report({ down: {} });
  }

  /** Also disowns a diagnosis that is under way. */
  function abandon() {
    attempts++;
    hangUp();
  }

  async function fail() {
    const dropped = welcomed;
    const attempt = attempts;
    hangUp();
    if (!dropped) {
      const found = refusal ?? (await diagnose(address));
      if (attempt !== attempts) return;
      // A server that came up between the socket and the GET looks like a proxy that refuses sockets, once.
      const unsure = found.code === CodeUpgrade && !suspectedProxy;
      suspectedProxy = found.code === CodeUpgrade;
      if (unsure) return connect();
      if (SIGNED) settle(refusal ?? found);
      report({ down: { problem: refusal ?? found } });
    }
    if (socket) return;
    // The jitter keeps an office's tabs from returning to a restarted server all at once.
    after(Math.min(firstDelayMs * 2 ** failures++, longestDelayMs) * (0.5 + Math.random() / 2), connect);
  }

  const send: Link["send"] = (frame) => {
    if (!welcomed || socket?.readyState !== WebSocket.OPEN) return false;
    socket.send(JSON.stringify(frame));
    return true;
  };

  const resume = () => wanted && !document.hidden && connect();
  addEventListener("online", resume);
  addEventListener("pageshow", resume);
  document.addEventListener("visibilitychange", resume);
  // A page in the back/forward cache would hold on to its tab id, which the next page needs.
  addEventListener("pagehide", abandon);
  addEventListener("storage", () => superseded() && resume());
  document.addEventListener("securitypolicyviolation", ({ blockedURI, disposition }) => {
    if (disposition !== "enforce" || !socketAddress.startsWith(blockedURI || " ")) return;
    const sources = `${address.origin} ${new URL(socketAddress).origin}`;
    refusal = { code: CodePolicy, message: `Add ${sources} to connect-src in this page's Content-Security-Policy.` };
  });

  return { connect, send, identify };
}
