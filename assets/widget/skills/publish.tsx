// The domain's Tools and plans, offered to other agents through WebMCP. What may write waits for the same Approve.

import { render } from "preact";
import type { RunOptions, Shell } from "../api.ts";
import { preferredLanguages, spokenLanguage } from "../languages.ts";
import { announcer } from "../panel/announcer.ts";
import type { Plan, Review, Skill, SkillReply } from "../protocol.gen.ts";
import { problemOf } from "../session/refusal.ts";
import type { Session } from "../session/session.ts";
import { adopt } from "../sheet.ts";
import { decide } from "./approvals.ts";
import { Card } from "./card.tsx";
import type { Args } from "./found.ts";
import css from "./review.css";
import { type Execute, formsOf, type ModelContext, type Tool } from "./webmcp.ts";

type Published = Tool & { execute: Execute };

const maxPlans = 50;
/** The server's, for a browser whose clock disagrees with it. */
const reviewMs = 5 * 60_000;
/** How long the card stays to show the outcome. */
const lingerMs = 4000;

export class Publisher {
  private wanted: Published[] = [];
  private readonly registered = new Map<string, AbortController>();
  /** The names that the page has claimed for tools of its own. */
  private readonly claimed = new Set<string>();
  private readonly register: ModelContext["registerTool"];
  private readonly container: HTMLElement;
  private readonly announce: (text: string) => void;
  private renewals = 0;
  private reviewing = false;

  constructor(
    private readonly context: ModelContext,
    shell: Shell,
    private readonly session: Session,
  ) {
    adopt(shell.root, css);
    this.container = shell.layer.appendChild(document.createElement("div"));
    this.announce = announcer(shell.layer);
    // A name can be registered once. Ours gives way, so that the page's own registration never fails on it.
    this.register = context.registerTool.bind(context);
    context.registerTool = (...args) => {
      const name = args[0]?.name;
      this.withdraw(name);
      this.claimed.add(name);
      const registering = this.register(...args);
      return Promise.resolve(registering).finally(() => this.claimed.delete(name));
    };
    context.addEventListener("toolchange", () => void this.offer());
  }

  holds(name: string): boolean {
    return this.registered.has(name);
  }

  private withdraw(name: string): void {
    this.registered.get(name)?.abort();
    this.registered.delete(name);
  }

  /** Asks the server what this user may be offered, and offers that in place of what was. */
  async renew(): Promise<void> {
    const { session } = this;
    const { skills, plans = [] } = session.state.setup ?? {};
    const renewal = ++this.renewals;
    const wanted: Published[] = [];
    if (skills?.publish) {
      const { published = [] } = (await session.request({ skill: { published: true } })).skill ?? {};
      wanted.push(...published.map((skill) => this.tool(skill)));
      for (const { id } of plans.slice(0, maxPlans)) {
        const plan = (await session.request({ run: { preview: id } }).catch(() => undefined))?.run?.plan;
        if (plan) wanted.push(this.plan(plan));
      }
    }
    if (renewal !== this.renewals) return;
    // Withdrawing a tool ends its calls, so one that is still the same stays.
    const same = (a: Tool) => wanted.some((b) => JSON.stringify(a) === JSON.stringify(b));
    for (const tool of this.wanted) if (!same(tool)) this.withdraw(tool.name);
    this.wanted = wanted;
    await this.offer();
  }

  private async offer(): Promise<void> {
    const taken = new Set((await this.context.getTools?.().catch(() => []))?.map(({ name }) => name));
    for (const tool of this.wanted) {
      const { name } = tool;
      if (taken.has(name) || this.holds(name) || this.claimed.has(name) || formsOf(name).length > 0) continue;
      const registration = new AbortController();
      this.registered.set(name, registration);
      Promise.resolve(this.register(tool, { signal: registration.signal })).catch((error) => {
        if (registration.signal.aborted) return;
        this.registered.delete(name);
        console.warn(`Lotse could not publish ${name}.`, error);
      });
    }
  }

  private tool({ id: name, title, description, effect, schema }: Skill): Published {
    const reads = effect === "read";
    return {
      name,
      title,
      description: description || title || name,
      inputSchema: schema,
      annotations: { readOnlyHint: reads, consequentialHint: !reads, untrustedContentHint: true },
      execute: (args, client) => this.call(name, args, reads, client?.signal).catch(excuse),
    };
  }

  private plan({ id, name, inputs = [] }: Plan): Published {
    const fields = inputs.filter(({ secret }) => !secret);
    const properties = fields.map(({ id, label, description }) => [
      id,
      { type: "string", description: description ? `${label}. ${description}` : label },
    ]);
    const play = async (args: Args) => {
      const runs = await this.session.runs();
      const values = Object.fromEntries(fields.map(({ id }) => [id, args?.[id]])) as RunOptions["values"];
      return JSON.stringify(await runs.call(id, { pace: "do", values }));
    };
    return {
      name: `plan_${id.replace(/\W/g, "_")}`,
      title: name,
      description: `${name}. Carries out these steps in the page. The user is asked for missing values, and approves whatever is saved.`,
      inputSchema: { type: "object", properties: Object.fromEntries(properties) },
      annotations: { consequentialHint: true },
      execute: (args) => play(args).catch(excuse),
    };
  }

  private async call(name: string, args: Args, reads: boolean, signal?: AbortSignal): Promise<string> {
    const ask = async () => (await this.session.request({ skill: { call: { name, args } } })).skill ?? {};
    if (reads) return (await ask()).result ?? "";
    // A second card would take the place of the one that the user is about to approve.
    if (this.reviewing) return "Not run: another call is waiting for the user. Wait for it.";
    this.reviewing = true;
    try {
      const { review, result } = await ask();
      return (review ? await this.review(review, signal) : result) ?? "";
    } finally {
      this.reviewing = false;
    }
  }

  /** Shows the card until the user has decided, the caller has given up or the review has expired. */
  private review(asked: Review, signal?: AbortSignal): Promise<string> {
    const { session, container } = this;
    const language = spokenLanguage([session.state.setup?.locale ?? "", ...preferredLanguages()]);
    const left = Date.parse(asked.expires) - Date.now();
    const before = document.activeElement as HTMLElement | null;
    return new Promise((resolve) => {
      let over = false;
      const end = ({ review, result }: SkillReply) => {
        over = true;
        clearTimeout(expiry);
        const shown = draw(review ?? asked);
        setTimeout(() => shown.isConnected && render(null, container), lingerMs);
        resolve(result ?? "");
      };
      const answer = async (approve: boolean) => {
        if (over) return;
        over = true;
        clearTimeout(expiry);
        if (container.matches(":focus-within")) before?.focus();
        draw({ ...asked, state: approve ? "approved" : "refused" });
        const failed = (error: unknown) => ({
          review: { ...asked, state: approve ? "lost" : "refused" },
          result: excuse(error),
        });
        end(await decide(session, asked, approve).catch(failed));
      };
      const escapes = (event: KeyboardEvent) => {
        if (event.key !== "Escape") return;
        // Otherwise the key would also close a modal dialog of the page.
        event.preventDefault();
        void answer(false);
      };
      const draw = (review: Review) => {
        container.lang = language;
        render(
          <section key={asked.id} class="review-alone" role="dialog" aria-label={asked.title} onKeyDown={escapes}>
            <Card review={review} language={language} foreign connected answer={answer} announce={this.announce} />
          </section>,
          container,
        );
        return container.firstChild as Node;
      };
      const expiry = setTimeout(
        () => end({ review: { ...asked, state: "expired" }, result: "Not run: the user did not approve it in time." }),
        left > 0 && left < reviewMs ? left : reviewMs,
      );
      draw(asked);
      if (signal?.aborted) void answer(false);
      signal?.addEventListener("abort", () => answer(false));
    });
  }
}

/** A browser hides from the calling agent what a tool throws. */
const excuse = (error: unknown): string => `Failed: ${problemOf(error).message}`;
