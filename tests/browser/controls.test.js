// Each control does what it says, whatever was done before.

/** @import {Page} from "playwright-core" */
import assert from "node:assert/strict";
import { browserTest } from "./browser.js";
import { Playground } from "./playground.js";

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

browserTest("a classic works after any rule and grid", { refusals: 1 }, async (page) => {
  const life = await Playground.open(page, "x = 1, y = 1, rule = B0/S8:T8,8\no!");
  for (const [name, world, note] of /** @type {const} */ ([
    ["Replicator", "B36/S23 · 8 × 8 torus", /its rule, B36\/S23/],
    ["Glider", "B3/S23 · 8 × 8 torus", /its rule, B3\/S23/],
    ["Pulsar", "B3/S23 · unbounded", /does not fit the torus/],
  ])) {
    await life.press(name);
    assert.equal(await life.text("world"), world);
    assert.match(await life.text("note"), note);
  }
  assert.deepEqual(await life.figures(), ["0", "48"]);
});

browserTest("the shortcuts work after any setting", {}, async (page) => {
  const life = await Playground.open(page, "3o!");
  const topology = page.getByLabel("Topology");
  for (const use of [
    () => life.enter("Rule", "HighLife"),
    () => life.enter("Rule", "B36/S23"),
    () => topology.focus().then(() => topology.selectOption("torus")),
    () => life.enter("Width", "9"),
    () => life.enter("To generation", "9"),
    () => life.enter("Seed", "1"),
    () => page.getByLabel("Speed").press("ArrowRight"),
  ]) {
    await use();
    await life.settle();
    const generation = Number(await life.text("generation"));
    await page.keyboard.press("n");
    await life.settle();
    assert.equal(await life.text("generation"), `${generation + 1}`, `${use}`);
  }
});

browserTest("a notice covers no cell, and moves none", {}, async (page) => {
  const life = await Playground.open(page, "x = 1, y = 1, rule = B3/S23:P5,40\no!");
  const cells = await page.locator("canvas").boundingBox();
  await life.enter("To generation", "soon");
  const error = await page.getByRole("alert").boundingBox();
  assert.deepEqual(await page.locator("canvas").boundingBox(), cells);
  assert.ok(cells && error && error.x >= cells.x + cells.width);
});

/**
 * The size of a picture's first frame, and the share of its pixels that are dark.
 * @param {Page} page
 * @param {Buffer} file
 */
function measure(page, file) {
  return page.evaluate(async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (mark) => mark.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    const { width, height } = image;
    const pen = new OffscreenCanvas(width, height).getContext("2d");
    pen?.drawImage(image, 0, 0);
    const data = pen?.getImageData(0, 0, width, height).data ?? [];
    const dark = data.filter((red, at) => at % 4 === 0 && red < 100 && data[at + 3]).length;
    return { width, height, dark: dark / width / height };
  }, file.toString("base64"));
}

browserTest("pictures show the view, and a GIF follows a spaceship", {}, async (page) => {
  // Two blocks, a million cells apart.
  const life = await Playground.open(page, "2o999998b2o$2o999998b2o!");
  assert.ok((await measure(page, await life.download("GIF"))).dark > 5e-5, "far away");
  for (let presses = 0; presses < 16; presses++) await page.keyboard.press("+");
  await life.settle();
  const view = await page.locator("canvas").boundingBox();
  assert.ok(view);
  for (const format of ["PNG", "GIF"]) {
    const { width, height, dark } = await measure(page, await life.download(format));
    assert.ok(Math.abs(width / height - view.width / view.height) < 0.2, `${width} by ${height}`);
    assert.ok(dark > 0.005, `a block fills ${dark} of the ${format}`);
  }
  // Five of 5 × 5 cells.
  await life.press("Glider");
  assert.equal((await measure(page, await life.download("GIF"))).dark, 1 / 5);
  // A grid that is wholly in view, and no more.
  await life.paste("[[1,1,0,0],[1,1,0,0]]");
  assert.equal((await measure(page, await life.download("GIF"))).dark, 1 / 2);
});

browserTest("each term has a tooltip", {}, async (page) => {
  const life = await Playground.open(page, "2o5b3o$2o!");
  const tip = (/** @type {string} */ selector) =>
    page.locator(selector).evaluate((part) => part.closest("[title]")?.getAttribute("title") ?? "");
  await life.press("Analyze");
  assert.match(await tip("#rule"), /born with 3/);
  assert.match(await tip("#topology"), /On a torus/);
  assert.match(await tip("#statistics"), /^Heat is/);
  assert.match(await tip("th:nth-child(2)"), /xq for a spaceship/);
  await life.paste("2o5b3o$2o7bo$8bo!");
  await life.press("Analyze");
  assert.match(await tip("#verdict"), /^Debris\./);
});

browserTest("a phone shows its fields whole, and may be turned", PHONE, async (page) => {
  const life = await Playground.open(page, "x = 3, y = 1, rule = B3678/S34678:K20*,20\n3o!");
  const overflow = await page.getByLabel("Rule").evaluate((it) => it.scrollWidth - it.clientWidth);
  assert.equal(overflow, 0);

  await page.setViewportSize({ width: 640, height: 300 });
  await page.waitForFunction(() => (document.querySelector("canvas")?.width ?? 0) > 600);
  const turned = await life.look(20, 20);
  await life.button("Fit").dispatchEvent("click");
  assert.deepEqual(await life.look(20, 20), turned);

  await life.press("Paste…");
  const dialog = page.getByRole("dialog");
  assert.equal(await dialog.evaluate((it) => it.scrollHeight - it.clientHeight), 0);
});
