// Saved files hold what the page shows: the cells, the caption, and a run that can be seen.

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { browserTest } from "./browser.js";
import { measure } from "./pictures.js";
import { Playground } from "./playground.js";

/** @param {Playground} life */
async function saveGif(life) {
  return measure(life.page, await life.download("GIF"), "gif");
}

browserTest("pictures show the view", {}, async (page) => {
  // Two blocks, a million cells apart.
  const life = await Playground.open(page, "2o999998b2o$2o999998b2o!");
  assert.ok((await saveGif(life)).frames[0].dark > 5e-5, "far away");
  for (let presses = 0; presses < 16; presses++) await page.keyboard.press("+");
  await life.settle();
  const view = await life.box("canvas");
  const png = await measure(page, await life.download("PNG"), "png");
  for (const { width, height, frames } of [png, await saveGif(life)]) {
    assert.ok(Math.abs(width / height - view.width / view.height) < 0.2, `${width} by ${height}`);
    assert.ok(frames[0].dark > 0.005, `a block fills ${frames[0].dark} of the picture`);
  }
  // A grid that is wholly in view, and no more.
  await life.paste("[[1,1,0,0],[1,1,0,0]]");
  assert.equal((await saveGif(life)).frames[0].dark, 1 / 2);
});

browserTest("a GIF shows every phase at a speed that the period divides", {}, async (page) => {
  const life = await Playground.open(page, "pulsar");
  // At 150 generations a second, the page shows every third.
  await page.getByLabel("Speed").fill("6");
  const { frames } = await saveGif(life);
  assert.equal(new Set(frames.map(({ hash }) => hash)).size, 3);
});

browserTest("a glider moves across its GIF, and stays in it", {}, async (page) => {
  const life = await Playground.open(page, "glider");
  const onThePlane = await saveGif(life);
  await life.paste("x = 3, y = 3, rule = B3/S23:T60,60\nbo$2bo$3o!");
  await life.press("Zoom in", "Zoom in", "Zoom in");
  const onAZoomedTorus = await saveGif(life);
  for (const { frames } of [onThePlane, onAZoomedTorus]) {
    assert.equal(frames.length, 60);
    assert.ok(frames[0].dark > 0 && frames[0].dark < 0.02, "it is no giant");
    assert.equal(new Set(frames.map(({ dark }) => dark)).size, 1, "five cells in every frame");
    assert.ok(frames[59].left - frames[0].left > 0.15, "it moves");
  }
});

browserTest("a file's name and comments are shown, and are saved again", {}, async (page) => {
  const life = await Playground.open(page);
  const caption = "#N <b>Two</b>/../blocks\n#O A. Nonymous\n#C Not for HighLife.\n#C <img src=x>\n";
  const buffer = gzipSync(`${caption}x = 6, y = 2\n2o2b2o$2o2b2o!`.replaceAll("\n", "\r\n"));
  await page.locator("#file").setInputFiles({ name: "a.rle.gz", mimeType: "text/plain", buffer });
  await life.press("Step");
  await page.reload();
  const shown = () => Promise.all([life.text("name"), life.text("comments")]);
  const expected = ["<b>Two</b>/../blocks", "A. Nonymous\nNot for HighLife.\n<img src=x>"];
  assert.deepEqual(await shown(), expected);

  for (const { button, extension, firstLine } of [
    { button: "RLE", extension: "rle", firstLine: "#CXRLE" },
    { button: "Macrocell", extension: "mc", firstLine: "[M2]" },
  ]) {
    const download = page.waitForEvent("download");
    const file = `${await life.download(button)}`;
    assert.equal((await download).suggestedFilename(), `b-two-b-blocks-1.${extension}`);
    assert.ok(file.startsWith(firstLine) && file.includes(`\n${caption}`), file);
    await life.press("Clear");
    assert.equal(await page.locator("#name:visible, #comments:visible").count(), 0);
    await life.paste(file);
    assert.deepEqual(await shown(), expected);
    assert.deepEqual(await life.figures(), ["1", "8"]);
  }

  await life.paste("!Name: Dot\n!It dies.\nO\n");
  assert.deepEqual(await shown(), ["Dot", "It dies."]);
  await life.enter("Rule", "Seeds");
  await life.enter("Rule", "Maze");
  await life.paste(await life.copy("Copy link"));
  assert.equal(await life.text("name"), "Dot (edited)");
});
