import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, type Locator, type Page } from "@playwright/test";
import type { AxeResults } from "axe-core";
import type { ClientFrame } from "../../widget/protocol.gen.ts";

/** Panel drives the widget in one page the way a user does, and records what crosses its sockets. */
export class Panel {
  readonly root: Locator;
  readonly dialog: Locator;
  readonly launcher: Locator;
  readonly input: Locator;
  readonly turns: Locator;
  readonly last: Locator;
  readonly ring: Locator;
  readonly sent: string[] = [];
  readonly received: string[] = [];

  constructor(readonly page: Page) {
    this.root = page.locator("lotse-assistant");
    this.dialog = this.root.locator(".panel");
    this.launcher = this.root.locator(".launcher");
    this.input = this.root.locator(".composer textarea");
    this.turns = this.root.locator(".turn");
    this.last = this.turns.last();
    this.ring = this.root.locator(".ring");
    page.on("websocket", (socket) => {
      socket.on("framesent", ({ payload }) => this.sent.push(String(payload)));
      socket.on("framereceived", ({ payload }) => this.received.push(String(payload)));
    });
  }

  /** Goes to a page and opens the panel, unless the tab has it open already. */
  async visit(url: string): Promise<void> {
    await this.page.goto(url);
    await this.page.evaluate(() => window.lotse.open());
    await expect(this.input).toBeFocused();
  }

  button(name: string | RegExp): Locator {
    return this.root.getByRole("button", { name, exact: true });
  }

  /** Types a question and sends it, and returns its turn once that has started. */
  async send(question: string): Promise<Locator> {
    await this.page.evaluate(() => window.lotse.ready);
    await expect(this.root.locator(".log[aria-busy=true]")).toHaveCount(0);
    const turn = this.turns.nth(await this.turns.count());
    await this.input.fill(question);
    await this.input.press("Enter");
    await expect(turn).toContainText(question);
    return turn;
  }

  /** Like send, and waits for the answer. */
  async ask(question: string, timeout?: number): Promise<Locator> {
    const turn = await this.send(question);
    await expect(turn).not.toHaveAttribute("data-status", "running", { timeout });
    return turn;
  }

  count(kind: keyof ClientFrame): number {
    return this.sent.filter((frame) => kind in JSON.parse(frame)).length;
  }

  /** Waits until the ring lies closely around the target. */
  async expectRingAround(target: Locator): Promise<void> {
    await expect(this.ring).toBeVisible();
    await expect(async () => {
      const [ring, box] = [await this.ring.boundingBox(), await target.boundingBox()];
      const sides = ["x", "y", "width", "height"] as const;
      expect(ring && box && Math.max(...sides.map((side) => Math.abs(ring[side] - box[side])))).toBeLessThan(10);
    }).toPass({ timeout: 20_000 });
  }

  /** Runs all of axe's rules on the widget, in the light and the dark scheme. */
  async expectAccessible(): Promise<void> {
    await this.page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
    for (const colorScheme of ["dark", "light"] as const) {
      await this.page.emulateMedia({ colorScheme });
      const run = `axe.run("lotse-assistant", { preload: false, rules: { "target-size": { enabled: true } } })`;
      const { violations } = await this.page.evaluate<AxeResults>(run);
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
      expect(found, `axe in the ${colorScheme} scheme`).toEqual([]);
    }
  }
}
