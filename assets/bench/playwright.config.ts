import { defineConfig } from "@playwright/test";
import tests from "../playwright.config.ts";

export default defineConfig({
  testMatch: "*.bench.ts",
  timeout: 900_000,
  workers: 1,
  reporter: "list",
  use: { ...tests.use, actionTimeout: 30_000, navigationTimeout: 30_000 },
});
