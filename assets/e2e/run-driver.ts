import { expect, type Locator, type Page } from "@playwright/test";
import type { RunEnd, RunOptions } from "../widget/api.ts";
import type { Run, ServerFrame } from "../widget/protocol.gen.ts";

/** Driver plays the user's part in a run, and reads the run as the server last sent it. */
export class Driver {
  readonly card: Locator;
  readonly question: Locator;
  readonly coach: Locator;
  readonly approve: Locator;
  record?: Run;

  constructor(readonly page: Page) {
    this.card = page.locator("lotse-assistant .run");
    this.question = this.card.locator(".ask");
    this.coach = page.locator("lotse-assistant .coach");
    this.approve = this.button("Approve");
    page.on("websocket", (socket) =>
      socket.on("framereceived", ({ payload }) => {
        this.record = (JSON.parse(String(payload)) as ServerFrame).run?.run ?? this.record;
      }),
    );
  }

  button(name: string): Locator {
    return this.card.getByRole("button", { name, exact: true });
  }

  /** Calls lotse.run, and returns without waiting for the end. */
  async start(plan: string, options: RunOptions): Promise<void> {
    await this.page.evaluate(
      ([plan, options]) => {
        Object.assign(window, { running: window.lotse.run(plan, options) });
      },
      [plan, options] as const,
    );
  }

  /** What lotse.run resolved to, on the page that called it. */
  result(): Promise<RunEnd | undefined> {
    return this.page.evaluate(() => (window as { running?: Promise<RunEnd> }).running);
  }

  async expectEnd(status: RunEnd["status"]): Promise<void> {
    await expect(this.card).toHaveAttribute("data-status", status);
    await expect.poll(() => this.record?.status).toBe(status);
  }

  /** Waits until the user is taught the step with these words. */
  async taught(words: string): Promise<void> {
    await expect(this.coach).toContainText(words);
  }
}
