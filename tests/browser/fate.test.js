// Analyze tells the fate in plain words, and leaves the board alone.

import assert from "node:assert/strict";
import { browserTest } from "./browser.js";
import { Playground } from "./playground.js";

/** Gosper's gun, and a block in its gliders' way a billion cells off. No fate can be proved. */
const GUN_AND_FAR_BLOCK =
  "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$" +
  "11bo3bo$12b2o999999992$1000000014b2o$1000000014b2o!";

browserTest("the R-pentomino's fate and census are the published ones", {}, async (page) => {
  const life = await Playground.open(page);
  await life.press("R-pentomino", "Analyze", "Go to generation 1,103");
  assert.deepEqual(await life.figures(), ["1,103", "116"]);
  assert.match(await life.text("verdict"), /^Debris from generation 1,103/);
  const published = "block 8,glider 6,blinker 4,beehive 4,boat 1,ship 1,loaf 1";
  assert.deepEqual(await life.census(), published.split(","));
  await life.press("Pulsar", "Analyze");
  assert.match(await life.text("verdict"), /oscillator of period 3 from generation 0/);
  await life.press("Acorn", "Analyze", "Go to generation 5,206");
  assert.deepEqual(await life.figures(), ["5,206", "633"]);
});

browserTest("the board stays, and the result offers its generation", {}, async (page) => {
  const life = await Playground.open(page, "R-pentomino");
  await life.enter("To generation", "1e9");
  await life.press("Analyze");
  assert.deepEqual(await life.figures(), ["1,000,000,000", "116"]);
  assert.match(await life.text("verdict"), /^Debris from generation 1,103/);
  await life.press("Go to generation 1,103");
  const plot = (await page.locator("#plot-line").getAttribute("d")) ?? "";
  assert.ok(plot.split(" ").length > 200, plot);
  await life.press("xs7_2596");
  assert.deepEqual(await life.figures(), ["0", "7"]);
  assert.equal(await life.text("verdict"), "How does this pattern end?");
});

browserTest("the fate is that of the last edit, though it lies ahead", {}, async (page) => {
  const life = await Playground.open(page, "3o!");
  await life.enter("To generation", "4");
  await life.enter("Rule", "B/S");
  await life.enter("To generation", "1");
  await life.press("Analyze");
  assert.equal(await life.text("verdict"), "Extinct from generation 5.");
  assert.match(await life.text("note"), /after your edit at generation 4/);
});

browserTest("growth is told, and Look further goes ten times as far", {}, async (page) => {
  const life = await Playground.open(page, GUN_AND_FAR_BLOCK);
  await life.press("Analyze");
  assert.match(await life.text("verdict"), /100,000.* by 5 cells every 30 generations/);
  await life.press("Look further");
  assert.match(await life.text("verdict"), /1,000,000.* by 5 cells every 30 generations/);
  await life.press("Look further");
  assert.match(await life.text("verdict"), /10,000,000.* by 5 cells every 30 generations/);
});

browserTest("Look further ends at the most that the server takes", {}, async (page) => {
  const life = await Playground.open(page, "acorn");
  /** @type {(string | null)[]} */
  const limits = [];
  // Each analysis is cut short, so that it is undecided at once.
  await page.route("**/analyze?*", (route) => {
    const url = new URL(route.request().url());
    limits.push(url.searchParams.get("max_generations"));
    url.searchParams.set("max_generations", "10");
    return route.continue({ url: url.href });
  });
  await life.press("Analyze", ...Array(13).fill("Look further"));
  assert.equal(limits.at(-1), `${10n ** 18n}`);
  assert.equal(await life.button("Look further").count(), 0);
});

browserTest("a spaceship's speed and an object with no name are put in words", {}, async (page) => {
  const life = await Playground.open(page, "glider");
  await life.press("Analyze");
  assert.match(
    await life.text("verdict"),
    /moves diagonally at c\/4, down and right, with period 4/,
  );
  await life.paste("bo2bo$o$o3bo$4o!");
  await life.press("Analyze");
  assert.match(await life.text("verdict"), /moves left at c\/2, with period 4/);
  await life.paste("weekender");
  await life.press("Analyze");
  assert.match(await life.text("verdict"), /at 2c\/7, with period 7/);
  // Under this rule every pattern is a still life.
  await life.paste("x = 3, y = 1, rule = B/S012345678\n3o!");
  await life.press("Analyze");
  assert.match((await life.census()).join(), /^\d-cell still life \d$/);
});

browserTest("a gun, a rake and a puffer are put in words", {}, async (page) => {
  const life = await Playground.open(page);
  await life.enter("To generation", "1e9");
  await life.press("Analyze");
  assert.equal(await life.text("verdict"), "A gun: one glider every 30 generations.");
  assert.deepEqual(await life.census(), ["glider 1"]);
  assert.equal(await life.text("generation"), "1,000,000,000");

  await life.paste("space rake");
  await life.press("Analyze");
  const rake = /^A rake: it moves \w+ at c\/2, and sends out one glider every 20 generations\.$/;
  assert.match(await life.text("verdict"), rake);

  await life.paste("block-laying switch engine");
  await life.press("Analyze");
  const puffer = /^A puffer: it moves diagonally at c\/12, .* 8 blocks every 288 generations\.$/;
  assert.match(await life.text("verdict"), puffer);
});
