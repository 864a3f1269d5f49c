// No control overlaps another, is cut off or is too small to touch, from 320 to 1400 px.

import assert from "node:assert/strict";
import { browserTest } from "./browser.js";
import { crowdPlayground, execute, pickUpGlider, settle } from "./scenes.js";
import { findFaults, openInFrame } from "./sweep.js";

const PLAYGROUND = {
  controls: "a, button, input:not([type=radio]), select, textarea, summary, #tools label",
  texts: ".float, .notice, .transport label, #speed-text, dd, section > p, #verdict, table",
  step: 3,
};
const DOCS = {
  controls: "nav a, button, input, select, textarea, .copy-to-clipboard",
  texts: "pre, table, .opblock-summary-path",
  // The viewer is slow to lay out.
  step: 40,
};

for (const [colorScheme, hasTouch, height] of /** @type {const} */ ([
  ["light", false, 560],
  ["dark", true, 700],
])) {
  const screen = `a ${colorScheme} ${hasTouch ? "touch screen" : "desktop"}`;
  browserTest(`the crowded playground fits ${screen}`, { colorScheme, hasTouch }, async (page) => {
    const frame = await openInFrame(page, ".");
    await crowdPlayground(frame);
    assert.deepEqual(await frame.evaluate(findFaults, { ...PLAYGROUND, height }), []);
  });
}

browserTest("the playground fits a phone held sideways", { hasTouch: true }, async (page) => {
  const frame = await openInFrame(page, ".");
  await settle(frame);
  assert.deepEqual(await frame.evaluate(findFaults, { ...PLAYGROUND, height: 320 }), []);
});

browserTest("the tools for placing fit", { hasTouch: true }, async (page) => {
  const frame = await openInFrame(page, ".");
  await pickUpGlider(frame);
  assert.deepEqual(await frame.evaluate(findFaults, { ...PLAYGROUND, height: 700 }), []);
});

browserTest("the API viewer takes 1e6, and fits with a reply", { hasTouch: true }, async (page) => {
  const frame = await openInFrame(page, "docs");
  const reply = await execute(frame, "simulate", { generations: "1e6", generation: "2.5e3" });
  assert.match(reply, /"generation":1002500,/);
  assert.deepEqual(await frame.evaluate(findFaults, { ...DOCS, height: 700 }), []);
});
