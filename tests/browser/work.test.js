// The playground shows only boards that were, and loses no work without a word.

import assert from "node:assert/strict";
import { browserTest } from "./browser.js";
import { Playground } from "./playground.js";

const EMPTY_GRID = "x = 0, y = 0, rule = B3/S23:P5,5\n!";
const ACROSS = [".....", ".....", ".OOO.", ".....", "....."];
const UPRIGHT = [".....", "..O..", "..O..", "..O..", "....."];

browserTest("a jump between two edits shows the board as it was then", {}, async (page) => {
  const life = await Playground.open(page, EMPTY_GRID);
  const { places } = await life.look(5, 5);
  const picture = async () => (await life.look(5, 5)).picture;
  await life.enter("To generation", "2");
  await life.drag(places[2].slice(1, 4));
  await life.enter("To generation", "5");
  await life.enter("Rule", "Seeds");
  await life.press("Step");
  await life.drag([places[0][0]]);
  await page.reload();

  await life.enter("To generation", "3");
  assert.deepEqual(await picture(), UPRIGHT);
  assert.equal(await life.text("world"), "B3/S23 · 5 × 5 grid");
  assert.match(await life.text("note"), /before your edit at generation 6\. Undo/);
  await life.press("Rewind");
  assert.deepEqual(await life.figures(), ["0", "0"]);
  assert.match(await life.text("note"), /before your edit at generation 2\. Undo/);
  await life.press("Undo", "Step");
  assert.deepEqual(await picture(), ACROSS);
});

browserTest("a zoom ends a stroke", {}, async (page) => {
  const life = await Playground.open(page, "x = 0, y = 0\n!");
  await page.mouse.move(300, 300);
  await page.mouse.down();
  await page.mouse.wheel(0, 2400);
  await page.locator("#tool-draw:disabled").waitFor({ state: "attached" });
  await page.mouse.move(400, 300);
  await page.mouse.up();
  await life.settle();
  assert.deepEqual(await life.figures(), ["0", "1"]);
});

browserTest("a reload and a new tab have the drawing, the view and the speed", {}, async (page) => {
  const life = await Playground.open(page, EMPTY_GRID);
  await life.press("Zoom out");
  await life.drag((await life.look(5, 5)).places[2].slice(1, 4));
  await page.getByLabel("Speed").fill("7");
  const seen = (/** @type {Playground} */ life) =>
    Promise.all([life.look(5, 5), life.text("speed-text")]);
  const before = await seen(life);
  assert.deepEqual([before[0].picture, before[1]], [ACROSS, "500/s"]);
  await page.reload();
  assert.deepEqual(await seen(life), before);

  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
  assert.deepEqual(await seen(await Playground.open(await page.context().newPage())), before);
});

browserTest("an analysis that gives way says so", {}, async (page) => {
  const life = await Playground.open(page);
  for (const change of [() => life.enter("Rule", "HighLife"), () => life.paste("3o!")]) {
    const { isHeld } = await life.hold("analyze");
    await life.button("Analyze").click();
    await isHeld;
    await change();
    assert.match(await life.text("note"), /^The analysis was stopped/);
  }
});
