import { CodeUpgrade, HeartbeatSeconds, type Problem, type ServerFrame, Version } from "../protocol.gen.ts";
import type { Slot } from "../storage.ts";
import { diagnose } from "./diagnosis.ts";
import { CodePolicy, type Link, type LinkEvent } from "./link.ts";

const firstDelayMs = 400;
const longestDelayMs = 15_000;
const silenceMs = 3 * HeartbeatSeconds * 1000;
const handshakeMs = 10_000;

export interface SocketOptions {
  /** The bridge's http(s) address. */
  address: URL;
  token: Slot;
  tab: Slot;
  languages(): string[];
  report(event: LinkEvent): void;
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

  function after(ms: number, action: () => void) {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function connect() {
    wanted = true;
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
      const hello = { version: Version, token: token.get(), tab: tab.get(), languages: languages() };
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
    if (frame.welcome) {
      token.set(frame.welcome.token);
      tab.set(frame.welcome.tab);
      welcomed = true;
      suspectedProxy = false;
      failures = 0;
    }
    if (frame.ping) send({ pong: true });
    else if (welcomed) report({ frame });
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
  addEventListener("pagehide", () => {
    attempts++;
    hangUp();
  });
  document.addEventListener("securitypolicyviolation", ({ blockedURI, disposition }) => {
    if (disposition !== "enforce" || !socketAddress.startsWith(blockedURI || " ")) return;
    const sources = `${address.origin} ${new URL(socketAddress).origin}`;
    refusal = { code: CodePolicy, message: `Add ${sources} to connect-src in this page's Content-Security-Policy.` };
  });

  return { connect, send };
}
