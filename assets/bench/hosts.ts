// The real applications that the readers are measured on.

import { execFileSync } from "node:child_process";
import { createServer } from "node:http";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { listen, shut } from "../e2e/harness/listen.ts";

// As in testdata/hosts/common.sh.
const USER = "groundadmin";
const PASSWORD = "ground-Pass-123";

export const hosts = [
  {
    name: "Gitea",
    login: "/user/login",
    pages: { list: `/${USER}/shop/issues`, form: `/${USER}/shop/issues/new`, settings: `/${USER}/shop/settings` },
  },
  {
    name: "Django",
    login: "/admin/login/",
    pages: { list: "/admin/auth/user/", form: "/admin/flatpages/flatpage/add/", user: "/admin/auth/user/2/change/" },
  },
];

/** Installs the application if need be and starts it on loopback, unless GITEA_PORT or DJANGO_PORT says that it runs. */
export async function start(name: string): Promise<{ origin: string; stop(): void }> {
  const running = Number(process.env[`${name.toUpperCase()}_PORT`]);
  if (running) return { origin: `http://127.0.0.1:${running}`, stop() {} };
  const holder = createServer();
  const port = await listen(holder);
  shut(holder);
  const script = join(import.meta.dirname, `../../testdata/hosts/${name.toLowerCase()}.sh`);
  const pid = Number(execFileSync("bash", [script, String(port)], { encoding: "utf8" }));
  return { origin: `http://127.0.0.1:${port}`, stop: () => void process.kill(pid) };
}

export async function signIn(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.locator("input[type=text]").first().fill(USER);
  await page.locator("input[type=password]").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await page.waitForURL((at) => at.href !== url);
}
