// Each control does what it says, whatever was done before.

import assert from "node:assert/strict";
import { browserTest, PHONE } from "./browser.js";
import { Playground } from "./playground.js";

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
    async () => {
      await topology.focus();
      await topology.dispatchEvent("pointerdown");
      await topology.selectOption("torus");
    },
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

browserTest("a refused field keeps its text and the keys", { refusals: 1 }, async (page) => {
  const life = await Playground.open(page, "x = 3, y = 1, rule = B3/S23:T9,9\n3o!");
  for (const { label, typo, text } of [
    { label: "Rule", typo: "Corral", text: "Coral" },
    { label: "Width", typo: "circa 8", text: "8" },
    { label: "Seed", typo: "random", text: "7" },
  ]) {
    const field = page.getByLabel(label, { exact: true });
    await life.enter(label, typo);
    assert.equal(await field.inputValue(), typo);
    assert.equal(await field.getAttribute("aria-invalid"), "true");
    await page.keyboard.type(text);
    await life.settle();
    assert.equal(await field.inputValue(), text);
    assert.deepEqual(await life.figures(), ["0", "3"]);
    await life.type("Enter");
    assert.equal(await field.getAttribute("aria-invalid"), "false");
  }
  assert.equal(await life.text("world"), "B3/S45678 · 8 × 9 torus");

  await life.enter("To generation", "nine");
  await life.type("n");
  assert.equal(await life.text("generation"), "0");
});

browserTest("letters choose from the Topology menu, and are no shortcuts", {}, async (page) => {
  const life = await Playground.open(page, "3o!");
  await life.press("Step");
  await page.getByLabel("Topology").focus();
  await life.type("c");
  await life.type("r");
  assert.equal(await life.text("world"), "B3/S23 · 48 × 32 cross-surface");
  assert.deepEqual(await life.figures(), ["1", "3"]);
});

browserTest("the Topology menu has every grid, and each can be resized", {}, async (page) => {
  const life = await Playground.open(page, "glider");
  for (const { label, rule, resized } of [
    { label: "Klein bottle", rule: "B3/S23:K48*,32", resized: "B3/S23:K48*,20" },
    { label: "Shifted torus", rule: "B3/S23:T48+1,32", resized: "B3/S23:T48+1,20" },
    { label: "Cross-surface", rule: "B3/S23:C48,32", resized: "B3/S23:C48,20" },
    { label: "Tube", rule: "B3/S23:T0,32", resized: "B3/S23:T0,20" },
    { label: "Strip", rule: "B3/S23:P0,32", resized: "B3/S23:P0,20" },
    { label: "Sphere", rule: "B3/S23:S48", resized: "B3/S23:S20" },
  ]) {
    await page.getByLabel("Topology").selectOption({ label });
    await life.settle();
    assert.equal(await page.getByLabel("Rule").inputValue(), rule);
    await life.enter("Height", "20");
    assert.equal(await page.getByLabel("Rule").inputValue(), resized);
    assert.deepEqual(await life.figures(), ["0", "5"]);
    await life.press("Undo");
  }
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
