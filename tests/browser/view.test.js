// The view keeps the pattern in sight and the user's zoom, and the panel's texts can be read.

import assert from "node:assert/strict";
import { browserTest, PHONE } from "./browser.js";
import { Playground } from "./playground.js";

/**
 * Asserts that live cells are on show, and that none lies behind the tools or past an edge.
 * @param {Playground} life
 */
async function assertInClearView(life) {
  const live = await life.liveBox();
  const canvas = await life.box("canvas");
  const upper = await life.box("#tools");
  const lower = await life.box("#zoom");
  const where = `${JSON.stringify(live)} at generation ${await life.text("generation")}`;
  assert.ok(live.left > canvas.x && live.right < canvas.x + canvas.width, where);
  assert.ok(live.top >= upper.y + upper.height && live.bottom <= lower.y, where);
}

browserTest("a spaceship stays clear of the tools, in steps and in play", PHONE, async (page) => {
  const life = await Playground.open(page, "glider");
  await life.press("Zoom in");
  for (let steps = 0; steps < 10; steps++) {
    for (let generation = 0; generation < 3; generation++) await page.keyboard.press("n");
    await assertInClearView(life);
  }
  await life.button("Play").click();
  await page.locator("#generation", { hasText: /[6-9]\d|\d{3}/ }).waitFor();
  await life.press("Pause");
  await assertInClearView(life);
});

browserTest("a jump and a rewind keep the zoom that the user chose", {}, async (page) => {
  const life = await Playground.open(page, "glider");
  await life.press("Zoom in");
  const width = async () => {
    const { left, right } = await life.liveBox();
    return right - left;
  };
  const zoomed = await width();
  for (const go of [() => life.enter("To generation", "4000"), () => life.press("Rewind")]) {
    await go();
    assert.ok(Math.abs((await width()) - zoomed) <= 1);
    await assertInClearView(life);
  }
});

browserTest("a pattern can be seen after a vast torus is left", {}, async (page) => {
  const life = await Playground.open(page, "x = 3, y = 1, rule = B3/S23:T4000,4000\n3o!");
  await page.getByLabel("Topology").selectOption("unbounded");
  const { left, right } = await life.liveBox();
  assert.ok(right - left > 30, `${right - left} pixels`);
});

browserTest("a notice lies on the board, and hides no cell and moves none", {}, async (page) => {
  const life = await Playground.open(
    page,
    `x = 1, y = 40, rule = B3/S23:P5,40\n${"o$".repeat(39)}o!`,
  );
  const before = await life.liveBox();
  await life.enter("To generation", "soon");
  const error = await life.box("#error");
  const canvas = await life.box("canvas");
  assert.deepEqual(await life.liveBox(), before);
  assert.ok(error.x > canvas.x && error.x + error.width < canvas.x + canvas.width);
  assert.ok(error.y > canvas.y && error.y + error.height <= before.top);
});

browserTest("on a phone a notice is in sight, wherever the page is", PHONE, async (page) => {
  const life = await Playground.open(page);
  await life.enter("Seed", "none");
  assert.ok((await page.evaluate(() => scrollY)) > 0);
  const error = await life.box("#error");
  assert.ok(error.y >= 0 && error.y < 20, "above any keyboard");
});

browserTest("a long counter wraps only between its groups of digits", {}, async (page) => {
  const life = await Playground.open(page, "3o!");
  await life.enter("To generation", "8,888,888,888,888,888,888");
  // The widths are about a digit apart, so a break that may fall anywhere falls inside a group.
  for (const width of [150, 165, 180]) {
    const lines = await page.locator("#generation").evaluate((counter, width) => {
      counter.style.width = `${width}px`;
      /** @type {Map<number, string>} */
      const byTop = new Map();
      for (const node of counter.childNodes) {
        for (const [at, mark] of [...(node.textContent ?? "")].entries()) {
          const range = new Range();
          range.setStart(node, at);
          range.setEnd(node, at + 1);
          const { top } = range.getBoundingClientRect();
          byTop.set(top, (byTop.get(top) ?? "") + mark);
        }
      }
      return [...byTop.values()];
    }, width);
    assert.match(lines.join("\n"), /^([8,]+,\n)+[8,]+$/);
  }
});

browserTest("the panel is filled in though the first link is cut", {}, async (page) => {
  await page.goto(".#length=9&pattern=3o");
  await page.getByText("The link is cut short").waitFor();
  assert.equal(await page.getByLabel("Rule").inputValue(), "B3/S23");
  assert.equal(await new Playground(page).text("world"), "B3/S23 · unbounded");
});
