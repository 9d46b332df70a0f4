// The built page, in Chromium.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

import { serve } from "../serve.js";

export async function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const { address, server } = await serve(0);
  return {
    address,
    /**
     * @param {string} hash
     * @param {import("playwright-core").BrowserContextOptions} [options]
     * @param {(page: import("playwright-core").Page) => void} [prepare]
     */
    async open(hash, options, prepare) {
      const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
      const page = await context.newPage();
      prepare?.(page);
      await page.goto(address + hash);
      await page.locator("section:visible .row").first().waitFor();
      return page;
    },
    closePages: () => Promise.all(browser.contexts().map((context) => context.close())),
    async close() {
      await browser.close();
      server.close();
    },
  };
}
