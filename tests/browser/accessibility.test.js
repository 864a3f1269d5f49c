// axe-core finds no fault in either page, in either theme.

/** @import {Page} from "playwright-core" */
import assert from "node:assert/strict";
import axe from "axe-core";
import { browserTest } from "./browser.js";
import { crowdPlayground, execute, pickUpGlider } from "./scenes.js";

/** @param {Page} page */
async function assertAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    await page.emulateMedia({ colorScheme });
    // The API viewer follows the theme by script, a moment later.
    if (colorScheme === "dark") await page.waitForSelector(".dark-mode, html:not(:has(#viewer))");
    // Only the colours differ from the first theme.
    const runOnly = colorScheme === "dark" ? ["color-contrast", "link-in-text-block"] : undefined;
    const faults = await page.evaluate(async (runOnly) => {
      await new Promise(requestAnimationFrame);
      for (const fading of document.getAnimations()) fading.cancel();
      const checker = /** @type {typeof axe} */ (Reflect.get(window, "axe"));
      const { violations } = await checker.run({ runOnly, resultTypes: ["violations"] });
      return violations.flatMap(({ id, nodes }) =>
        nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
      );
    }, runOnly);
    assert.equal(faults.length, 0, `In the ${colorScheme} theme:\n${faults.join("\n")}`);
  }
}

// Tall, since the checker passes over what is scrolled out of the panel.
const TALL = { viewport: { width: 1280, height: 2000 } };

browserTest("the playground is accessible", TALL, async (page) => {
  await page.goto(".");
  await crowdPlayground(page.mainFrame());
  await assertAccessible(page);
  await page.getByRole("button", { name: "Paste…" }).click();
  await assertAccessible(page);
  await page.reload();
  await pickUpGlider(page.mainFrame());
  await assertAccessible(page);
  await page.getByRole("button", { name: "Add from library…" }).click();
  await page.getByLabel("Search").fill("gun");
  await assertAccessible(page);
});

browserTest("the API viewer is accessible", {}, async (page) => {
  await page.goto("docs#too_large");
  await execute(page.mainFrame(), "analyze");
  await assertAccessible(page);
});
