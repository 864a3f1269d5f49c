// The playground shows only boards that were, and loses no work without a word.

/** @import {BrowserContext} from "playwright-core" */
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
  assert.match(await life.text("note"), /edit at generation 6 lies ahead/);
  await life.press("Rewind");
  assert.deepEqual(await life.figures(), ["0", "0"]);
  assert.match(await life.text("note"), /edit at generation 2 lies ahead/);
  await life.press("Step", "Step");
  assert.deepEqual(await picture(), ACROSS);
});

browserTest("an edit stays in the run until the past is edited", {}, async (page) => {
  const life = await Playground.open(page, EMPTY_GRID);
  const { places } = await life.look(5, 5);
  const picture = async () => (await life.look(5, 5)).picture;
  await life.enter("To generation", "10");
  await life.drag(places[2].slice(1, 4));
  await life.enter("To generation", "20");
  await life.enter("To generation", "5");
  await page.reload();
  await life.enter("To generation", "15");
  assert.deepEqual(await picture(), UPRIGHT);

  // At this speed, play shows every third generation, and so would pass over the tenth.
  await life.press("Rewind");
  await page.getByLabel("Speed").fill("6");
  await life.button("Play").click();
  await page.locator("#generation", { hasText: /[2-9]\d|\d{3}/ }).waitFor();
  await life.press("Pause");
  assert.equal(await life.text("population"), "3");

  await life.enter("To generation", "11");
  await life.press("Step back");
  assert.deepEqual(await picture(), ACROSS);
  await life.press("Step back");
  assert.deepEqual(await life.figures(), ["9", "0"]);
  await life.drag([places[0][0]]);
  await life.settle();
  assert.match(await life.text("note"), /drops your edits from generation 10 on/);
  await life.press("Step");
  assert.deepEqual(await life.figures(), ["10", "0"]);
  await life.press("Undo", "Step");
  assert.deepEqual(await picture(), ACROSS);
});

/**
 * Opens a tab, draws a blinker on a small grid, and closes the tab.
 * @param {BrowserContext} browser
 */
async function drawInAnotherTab(browser) {
  const life = await Playground.open(await browser.newPage(), EMPTY_GRID);
  await life.drag((await life.look(5, 5)).places[2].slice(1, 4));
  await life.settle();
  await life.close();
}

/** @param {BrowserContext} browser */
async function assertNewTabHasDrawing(browser) {
  const life = await Playground.open(await browser.newPage());
  assert.deepEqual(await life.figures(), ["0", "3"]);
  assert.deepEqual((await life.look(5, 5)).picture, ACROSS);
}

browserTest("a tab that only plays does not overwrite another's drawing", {}, async (page) => {
  const idle = await Playground.open(page);
  await drawInAnotherTab(page.context());
  await idle.press("Step");
  await page.reload();
  await idle.settle();
  assert.deepEqual(await idle.figures(), ["1", "39"], "it keeps its own run");
  await idle.close();
  await assertNewTabHasDrawing(page.context());
});

browserTest("a tab asks before it closes on a drawing that only it has", {}, async (page) => {
  const first = await Playground.open(page, EMPTY_GRID);
  await first.drag((await first.look(5, 5)).places[0].slice(0, 2));
  await first.settle();
  await drawInAnotherTab(page.context());
  const asked = page.waitForEvent("dialog");
  const closed = first.close();
  const question = await asked;
  assert.equal(question.type(), "beforeunload");
  // A tab whose closing is called off can crash Chromium when the test ends.
  await question.accept();
  await closed;
});

browserTest("someone's link does not overwrite the drawing", {}, async (page) => {
  await drawInAnotherTab(page.context());
  const linked = await Playground.open(page, "glider");
  await linked.press("Step");
  await page.reload();
  await linked.press("Step");
  assert.deepEqual(await linked.figures(), ["2", "5"]);
  await linked.close();
  await assertNewTabHasDrawing(page.context());
});

browserTest("only what was named changes, or a note says what else did", {}, async (page) => {
  const life = await Playground.open(page, "x = 3, y = 1, rule = B3/S23:K9*,9\n3o!");
  await life.enter("Rule", "HighLife");
  assert.equal(await life.text("world"), "B36/S23 · 9 × 9 Klein bottle");
  await life.paste("!Name: Blinker\nOOO\n");
  assert.equal(await life.text("world"), "B3/S23 · unbounded");
  assert.match(await life.text("note"), /B36\/S23, and is now B3\/S23.*Klein bottle to unbounded/);
});

browserTest("a stroke ends at the edge of the board", {}, async (page) => {
  const life = await Playground.open(page, "x = 0, y = 0\n!");
  const canvas = await life.box("canvas");
  const edge = canvas.x + canvas.width;
  await life.drag([-20, 250].map((right) => ({ x: edge + right, y: 300 })));
  await life.settle();
  // A cell is 14 pixels wide.
  assert.match(await life.text("population"), /^[23]$/);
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

  await life.close();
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
