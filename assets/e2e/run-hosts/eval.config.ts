import { defineConfig } from "@playwright/test";
import hosts from "./playwright.config.ts";

export default defineConfig({ ...hosts, testMatch: "*.eval.ts" });
