// The playground's main path in a stock Firefox, which Playwright cannot drive.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { startService } from "./service.js";

test("Firefox opens, draws, steps, jumps, analyzes, pastes and places", async (t) => {
  const service = await startService();
  t.after(() => service.stop());
  const firefox = await launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? `${execSync("command -v firefox-esr")}`.trim(),
    defaultViewport: { width: 1280, height: 800 },
  });
  t.after(() => firefox.close());
  const [page] = await firefox.pages();
  /** @type {unknown[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));

  const settle = () => page.waitForSelector("canvas[aria-busy=false]");
  /** @param {string} selector */
  const press = (selector) => page.click(selector).then(settle);
  /** @param {string} selector */
  const text = (selector) => page.$eval(selector, (found) => found.textContent ?? "");
  const figures = () => Promise.all([text("#generation"), text("#population")]);

  await page.goto(service.prefixed);
  await settle();
  assert.deepEqual(await figures(), ["0", "36"]);
  await press("#step");
  assert.deepEqual(await figures(), ["1", "39"]);
  await press("#jump button");
  assert.deepEqual(await figures(), ["1,000,000,000,000", "166,666,666,713"]);

  await press("#paste");
  await page.type("#pasted", "b2o$2o$bo!");
  await press("#load-pasted");
  assert.deepEqual(await figures(), ["0", "5"]);
  await press("#analyze");
  assert.match(await text("#verdict"), /^Debris from generation 1,103/);
  await press("#census button");
  assert.deepEqual(await figures(), ["0", "4"], "the block is opened");

  await press("#clear");
  await press("canvas");
  assert.deepEqual(await figures(), ["0", "1"]);
  await page.waitForFunction(() => {
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data;
    const green = parseInt(getComputedStyle(canvas).getPropertyValue("--live").slice(3, 5), 16);
    return pixels?.some((value, at) => at % 4 === 1 && value === green);
  });

  await press("#library");
  await page.type("#search", "glider");
  await press("[aria-label='Add glider']");
  for (let cells = 0; cells < 5; cells++) await page.keyboard.press("ArrowUp");
  await press("#place");
  assert.deepEqual(await figures(), ["0", "6"]);
  assert.deepEqual(faults, []);
});
