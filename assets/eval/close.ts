import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";

/** Closing a context while its page is being replaced can hang for good, which must not cost a run of hours. */
export async function close(page: Page): Promise<void> {
  await page.goto("about:blank", { timeout: 10_000 }).catch(() => {});
  await Promise.race([page.context().close(), sleep(10_000, undefined, { ref: false })]);
}
