// Adding patterns to the board that is there.

import assert from "node:assert/strict";
import { browserTest, overflowsSideways, PHONE, service } from "./browser.js";
import { Playground } from "./playground.js";

const BLOCK_ON_A_GRID = "x = 7, y = 7, rule = B3/S23:P7,7\n2o$2o!";

browserTest("a pattern is turned, mirrored, dragged and placed as one edit", {}, async (page) => {
  const life = await Playground.open(page, BLOCK_ON_A_GRID);
  const { places } = await life.look(7, 7);
  await life.add("bo$2bo$3o!");
  await life.press("Turn", "Mirror");
  // A drag moves the pattern from the middle, wherever the drag starts.
  await life.drag([places[1][0], places[3][1]]);
  assert.deepEqual(await life.figures(), ["0", "4"], "it is not on the board yet");
  await life.press("Place");
  assert.deepEqual((await life.look(7, 7)).picture, [
    "OO.....",
    "OO.....",
    ".......",
    ".......",
    ".....O.",
    "...O.O.",
    "....OO.",
  ]);
  await life.press("Undo");
  assert.deepEqual(await life.figures(), ["0", "4"]);
});

browserTest("the keyboard places, and a pattern off the grid is refused", {}, async (page) => {
  const life = await Playground.open(page, BLOCK_ON_A_GRID);
  await life.add("3o!");
  await life.type("t ArrowRight ArrowRight ArrowRight ArrowRight Enter");
  assert.equal(await life.text("error-title"), "Part of it is off the grid");
  await life.type("ArrowLeft ArrowUp ArrowUp Enter");
  await life.add("o!");
  await life.type("Escape");
  const { picture } = await life.look(7, 7);
  assert.deepEqual(picture, ["OO....O", "OO....O", "......O", ...Array(4).fill(".......")]);
  assert.ok(await life.button("Undo").isVisible(), "the usual tools are back");
});

browserTest(
  "a phone places by a tap, and a pinch does not move the pattern",
  PHONE,
  async (page) => {
    const life = await Playground.open(page, BLOCK_ON_A_GRID);
    await life.add("x = 1, y = 1, rule = B36/S23:T9,9\no!");
    assert.match(await life.text("note"), /Its rule is B36\/S23, but the board keeps B3\/S23/);
    const note = await life.box("#note");
    assert.ok(note.y + note.height <= (await life.box("#piece-tools")).y, "the tools are free");
    const { places } = await life.look(7, 7);
    await page.touchscreen.tap(places[5][1].x, places[5][1].y);
    await life.pinch(places[3]);
    await life.press("Place", "Fit");
    assert.equal((await life.look(7, 7)).picture[5], ".O.....");
    assert.equal(await life.text("world"), "B3/S23 · 7 × 7 grid");
  },
);

browserTest("an empty or a vast pattern is not picked up", {}, async (page) => {
  const life = await Playground.open(page);
  await life.add("[[0]]");
  assert.equal(await life.text("error-title"), "Nothing to place");
  await life.add("20001o!");
  assert.equal(await life.text("error-title"), "Too large to place");
  assert.equal(await life.button("Place").count(), 0);
});

browserTest("the library lists every named pattern, and is searched", PHONE, async (page) => {
  const life = await Playground.open(page);
  await life.press("Add from library…");
  const names = () => page.locator("#shelves b").allInnerTexts();
  /** @type {{name: string}[]} */
  const listed = await (await fetch(`${service.direct}patterns`)).json();
  assert.deepEqual((await names()).sort(), listed.map(({ name }) => name).sort());
  assert.equal(await overflowsSideways(page), false);
  const shelves = page.locator("#shelves");
  assert.equal(await shelves.evaluate((it) => it.scrollWidth - it.clientWidth), 0);

  const search = async (/** @type {string} */ text) => {
    await page.getByLabel("Search").fill(text);
    return names();
  };
  assert.deepEqual(await search("FISH-hook"), ["eater 1"]);
  assert.deepEqual(await search("<b>no such thing"), []);
  assert.ok(await page.getByText("No pattern matches.").isVisible());
  assert.deepEqual(await search("spaceship josh ball"), ["loafer"]);
  assert.match(await shelves.innerText(), /Found by Josh Ball/);
  await shelves.locator("img").evaluate((/** @type {HTMLImageElement} */ image) => image.decode());
  await life.press("Open loafer");
  assert.deepEqual(await life.figures(), ["0", "20"]);
  assert.deepEqual([await life.text("name"), await life.text("comments")], ["loafer", "Josh Ball"]);
});

for (const [screen, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  browserTest(`a collision is built, analyzed and shared on a ${screen}`, options, async (page) => {
    const life = await Playground.open(page);
    await life.press("Clear");
    await life.addFromLibrary("block");
    await life.press("Place");
    await life.addFromLibrary("glider");
    await life.press("Mirror");
    // The glider now flies down and left. It is dragged six cells the other way, of 14 pixels each.
    const { x, y } = await life.box("canvas");
    await life.drag([
      { x: x + 100, y: y + 200 },
      { x: x + 100 + 6 * 14, y: y + 200 - 6 * 14 },
    ]);
    await life.press("Place", "Analyze");
    assert.deepEqual(await life.figures(), ["0", "9"]);
    const verdict = await life.text("verdict");
    assert.equal(verdict, "Extinct from generation 17.");

    const link = await life.copy("Copy link");
    await life.press("Clear");
    await page.goto("about:blank");
    await page.goto(link);
    await life.press("Analyze");
    assert.equal(await life.text("verdict"), verdict);
  });
}
