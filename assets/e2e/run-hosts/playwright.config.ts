import { defineConfig } from "@playwright/test";
import shared from "../../playwright.config.ts";

export default defineConfig({
  ...shared,
  testDir: ".",
  testMatch: "*.bench.ts",
  globalSetup: "../harness/build.ts",
  outputDir: "../../test-results/run-hosts",
  timeout: 20 * 60_000,
  workers: 1,
});
