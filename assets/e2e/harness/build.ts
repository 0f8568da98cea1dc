import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const project = fileURLToPath(new URL("../../..", import.meta.url));

/**
 * Playwright's global setup: builds the binary, unless E2E_BINARY names one. A failure is
 * passed on to the tests that start it, so that those which need only a browser still run.
 */
export default function build(): void {
  if (process.env.E2E_BINARY) return;
  const binary = join(project, ".cache", "e2e", process.platform === "win32" ? "lotse.exe" : "lotse");
  try {
    execFileSync("go", ["build", "-o", binary, "."], {
      cwd: project,
      env: { ...process.env, CGO_ENABLED: "0" },
      stdio: "pipe",
    });
    process.env.E2E_BINARY = binary;
  } catch (error) {
    process.env.E2E_BUILD_ERROR = String(error);
  }
}
