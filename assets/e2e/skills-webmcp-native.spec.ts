import config from "../playwright.config.ts";
import { test } from "./skills-app.ts";
import { testWebMCP } from "./skills-webmcp.ts";

const { args = [], ...options } = config.use?.launchOptions ?? {};
test.use({ launchOptions: { ...options, args: [...args, "--enable-experimental-web-platform-features"] } });

testWebMCP(true);
