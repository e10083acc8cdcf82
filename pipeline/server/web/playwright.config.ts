import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const folders = (process.env.PATH ?? "").split(delimiter);
const executablePath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => folders.map((folder) => join(folder, name)))
  .find(existsSync);
if (!executablePath) throw new Error("The tests need chromium on PATH.");

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 860 },
    locale: "en-GB",
    actionTimeout: 30_000,
    reducedMotion: "reduce",
    screenshot: "only-on-failure",
    launchOptions: { executablePath, args: ["--disable-gpu", "--disable-quic", "--mute-audio"] },
  },
  projects: [
    { name: "tests", testMatch: "*.test.ts" },
    { name: "bench", testMatch: "*.bench.ts" },
  ],
});
