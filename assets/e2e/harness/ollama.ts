import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { listen, shut } from "./listen.ts";

/** Gate holds a reply back until the test opens it, so that no test depends on timing. */
export class Gate {
  open = () => {};
  readonly opened = new Promise<void>((resolve) => {
    this.open = resolve;
  });
}

/** Part is a piece of a reply: words, thinking, a tool call, a pause, or the stream breaking off. */
export type Part = string | { thinking: string } | { call: string; args?: object } | Gate | { crash: true };

/** Ollama is a scripted stand-in for the server, with one model that takes tools. */
export class Ollama {
  readonly model = "scripted:1b";
  url = "";
  /** While false, every request fails the way a dead server's does. */
  up = true;
  /** The body of every chat request, warm-ups included. */
  readonly requests: string[] = [];
  private readonly replies: Part[][] = [];
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch(() => response.destroy());
  });

  async start(): Promise<void> {
    this.url = `http://127.0.0.1:${await listen(this.server)}`;
  }

  stop(): void {
    shut(this.server);
  }

  /** Queues the reply to the next call that is not a warm-up. */
  say(...parts: Part[]): void {
    this.replies.push(parts);
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await text(request);
    const json = (value: object) => void response.end(JSON.stringify(value));
    if (!this.up) throw new Error("down");
    switch (request.url) {
      case "/api/tags":
        return json({ models: [{ name: this.model, model: this.model, digest: "0123abcd", size: 1 }] });
      case "/api/show":
        return json({ capabilities: ["completion", "tools", "thinking"] });
      case "/api/status":
        return json({ cloud: { disabled: true, source: "env" } });
      case "/api/chat":
        this.requests.push(body);
        return this.chat(JSON.parse(body).options?.num_predict === 1 ? ["."] : this.replies.shift(), response);
      default:
        response.statusCode = 404;
        return json({ error: "not found" });
    }
  }

  private async chat(parts: Part[] | undefined, response: ServerResponse): Promise<void> {
    if (!parts) {
      response.statusCode = 500;
      return void response.end(JSON.stringify({ error: "the test scripted no reply for this call" }));
    }
    response.setHeader("Content-Type", "application/x-ndjson");
    const write = (message: object, rest: object = { done: false }) => {
      const line = { model: this.model, message: { role: "assistant", content: "", ...message }, ...rest };
      response.write(`${JSON.stringify(line)}\n`);
    };
    for (const part of parts) {
      // Pieces of five characters split words and markers, as a model's tokens do.
      if (typeof part === "string") for (const content of part.match(/.{1,5}/gsu) ?? []) write({ content });
      else if (part instanceof Gate) await part.opened;
      else if ("thinking" in part) write(part);
      else if ("call" in part) write({ tool_calls: [{ function: { name: part.call, arguments: part.args ?? {} } }] });
      else return void response.end();
    }
    write({}, { done: true, done_reason: "stop" });
    response.end();
  }
}
