// Tests in Chromium. Each fails on a console error, or on a request that leaves the service.

/** @import {BrowserContextOptions, Page} from "playwright-core" */
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { startService } from "./service.js";

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

export const service = await startService();
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? `${execSync("command -v chromium")}`.trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  service.stop();
});

/**
 * @param {string} name
 * @param {BrowserContextOptions & {refusals?: number}} options `refusals` is how many requests
 *   are meant to fail with a 4xx, which Chromium logs as errors.
 * @param {(page: Page) => Promise<void>} scenario
 */
export function browserTest(name, { refusals = 0, ...options }, scenario) {
  test(name, async () => {
    const baseURL = options.baseURL ?? service.prefixed;
    const context = await browser.newContext({ baseURL, ...options });
    context.setDefaultTimeout(60_000);
    /** @type {string[]} */
    const faults = [];
    context.on("weberror", (error) => faults.push(`${error.error()}`));
    context.on("console", (message) => {
      if (message.type() !== "error") return;
      faults.push(/status of 4(00|22)/.test(message.text()) ? "refusal" : message.text());
    });
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(baseURL) && !/^(blob|data):/.test(url)) faults.push(url);
    });
    try {
      await scenario(await context.newPage());
      assert.deepEqual(faults, Array(refusals).fill("refusal"));
    } finally {
      await context.close();
    }
  });
}

/** @param {Page} page */
export function overflowsSideways(page) {
  const width = page.viewportSize()?.width ?? 0;
  return page.evaluate((width) => document.documentElement.scrollWidth > width, width);
}
