// Off the happy path: the playground keeps the user's work, and says only what is true of it.

import assert from "node:assert/strict";
import { browserTest } from "./browser.js";
import { Playground } from "./playground.js";

const GLIDER_ON_A_TORUS = "x = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!";

browserTest("a cell that was undone or erased leaves no trace", {}, async (page) => {
  const life = await Playground.open(page);
  await life.press("Clear");
  const box = await page.locator("canvas").boundingBox();
  assert.ok(box);
  const far = { x: box.x + 20, y: box.y + box.height / 2 };
  await life.drag([far]);
  await life.press("Undo");
  await life.drag([0, 28].map((right) => ({ ...far, x: box.x + box.width / 2 + right })));
  await life.press("Step");
  assert.deepEqual(await life.figures(), ["1", "3"]);
  await life.drag([far]);
  await life.drag([far]);
  await page.getByLabel("Topology").selectOption("torus");
  await life.settle();
  assert.equal(await page.getByLabel("Width").inputValue(), "48");
});

browserTest("links are opened whole or not at all, and only once", {}, async (page) => {
  const life = await Playground.open(page, GLIDER_ON_A_TORUS);
  const link = await life.copy("Copy link");
  await life.press("Clear");
  for (const cut of [link.slice(0, -9), link.replace(/length=\d+&/, "").slice(0, -9)]) {
    await page.goto(cut);
    await page.getByText("The link is cut short").waitFor();
    assert.deepEqual(await life.figures(), ["0", "0"]);
  }
  await page.goto(link);
  await page.getByRole("alert").waitFor({ state: "hidden" });
  await life.press("Step");
  await page.getByRole("link", { name: "API" }).click();
  await page.getByRole("link", { name: "Playground", exact: true }).click();
  await life.settle();
  assert.deepEqual(await life.figures(), ["1", "5"]);
  await life.paste(link);
  assert.deepEqual(await life.figures(), ["0", "5"]);
  await life.press("Paste…");
  assert.equal(await page.getByRole("textbox", { name: "Paste a pattern" }).inputValue(), "");
});

browserTest("a glider stays whole when its torus is opened", {}, async (page) => {
  const life = await Playground.open(page, GLIDER_ON_A_TORUS);
  await life.enter("To generation", "16");
  await life.enter("Width", "1,000");
  await page.getByLabel("Topology").selectOption("unbounded");
  await life.press("Analyze");
  assert.match(await life.text("verdict"), /^A spaceship from generation 16: it moves by \(1, 1\)/);
  assert.equal(await life.text("statistics"), "5 cells · heat 4 · mod 2");

  await life.paste("x = 4, y = 1, rule = B3/S23:T4,4\n4o!");
  await life.enter("Width", "9");
  assert.match(await life.text("note"), /across the edge/);
});

browserTest("the rarer grids open, play and keep their rule", {}, async (page) => {
  const life = await Playground.open(page, GLIDER_ON_A_TORUS.replace("T8,8", "K8*,8"));
  assert.equal(await page.getByLabel("Topology").inputValue(), "klein_bottle");
  await life.enter("Rule", "HighLife");
  await life.press("Glider", "Analyze");
  assert.equal(await page.getByLabel("Rule").inputValue(), "B36/S23:K8*,8");
  assert.match(await life.text("verdict"), /period 64 from generation 0, on this Klein bottle/);
  await life.enter("Rule", "Life:T0,6");
  await life.enter("To generation", "2.4e+12");
  assert.deepEqual(await life.figures(), ["2,400,000,000,000", "5"]);
});

browserTest("a jump that does not arrive changes nothing", {}, async (page) => {
  const life = await Playground.open(page, GLIDER_ON_A_TORUS);
  await life.enter("To generation", "100");
  await page.route("**/frames?*", async (route) => {
    const lines = (await (await route.fetch()).text()).split("\n");
    await route.fulfill({ body: `${lines.slice(0, 3).join("\n")}\n` });
  });
  await life.enter("To generation", "50");
  assert.equal(await life.text("error-title"), "No reply");
  assert.deepEqual(await life.figures(), ["100", "5"]);
});

browserTest("slow work shows, and a stroke drawn meanwhile survives Cancel", {}, async (page) => {
  const life = await Playground.open(page, "[[0,0,0],[0,0,0],[0,0,0]]");
  const { places } = await life.look(3, 3);
  await life.hold("simulate");
  await life.button("Step").click();
  await life.drag(places[0]);
  await life.press("Cancel");
  assert.deepEqual((await life.look(3, 3)).picture, ["OOO", "...", "..."]);

  await life.hold("frames");
  await life.button("Play").click();
  await page.getByRole("progressbar", { name: "Computing the next frame" }).waitFor();
});

browserTest(
  "only edits pause play, and only edits are undone",
  { hasTouch: true },
  async (page) => {
    const life = await Playground.open(page, GLIDER_ON_A_TORUS);
    const { places } = await life.look(8, 8);
    await life.press("Step");
    await page.keyboard.press("Space");
    await page.getByLabel("Speed").fill("5");
    await page.mouse.click(places[4][0].x - 90, places[4][0].y);
    await life.pinch(places[4]);
    await page.locator("#generation", { hasText: /[3-9]\d|\d{3}/ }).waitFor();
    await life.press("Pause");
    assert.equal(await life.button("Undo").getAttribute("aria-disabled"), "true");
    await page.keyboard.press("R");
    await life.settle();
    assert.deepEqual(await life.figures(), ["0", "5"]);
  },
);

browserTest("a fate is told from the start, with its curve and its objects", {}, async (page) => {
  const life = await Playground.open(page);
  await life.press("Analyze");
  assert.match(await life.text("verdict"), /by 5 cells every 30 generations/);
  await life.press("Look further");
  assert.equal(await life.text("generation"), "1,000,000");

  await life.press("R-pentomino");
  await life.enter("To generation", "2610");
  await life.press("Analyze");
  assert.match(await life.text("verdict"), /^Debris from generation 1,103/);
  const plot = (await page.locator("#plot-line").getAttribute("d")) ?? "";
  assert.ok(plot.split(" ").length > 200, plot);
  await life.press("xs7_2596");
  assert.deepEqual(await life.figures(), ["0", "7"]);
});

browserTest("a seed gives the soup that the API gives", {}, async (page) => {
  const life = await Playground.open(page, "x = 0, y = 0, rule = B3/S23:P5,3\n!");
  await life.press("Random");
  await life.enter("Seed", "42 ");
  // As in the API page's example.
  assert.deepEqual((await life.look(5, 3)).picture, [".OOOO", ".O.O.", "OO..."]);
});

browserTest("errors say what to do on the page", { refusals: 3 }, async (page) => {
  const life = await Playground.open(page);
  await life.enter("Rule", "B0/S");
  assert.match(await life.text("error-detail"), /Choose Bounded or Torus/);
  await life.enter("To generation", "1e12");
  await life.press("RLE");
  assert.match(await life.text("error-detail"), /^Save it as Macrocell/);
  await life.paste(GLIDER_ON_A_TORUS);
  await life.enter("Width", "2");
  assert.equal(await life.text("error-detail"), "It needs a width of 3 and a height of 3.");
  await life.press("Pulsar");
  assert.match(await life.text("error-detail"), /^Make the grid larger/);
});

browserTest("far out, Draw is off, and zooming in finds the cells", {}, async (page) => {
  const life = await Playground.open(page);
  await life.press("R-pentomino", "Jump");
  assert.ok(await page.getByLabel("Draw").isDisabled());
  await page.locator("canvas").press("Enter");
  assert.deepEqual(await life.figures(), ["1,000,000,000,000", "116"]);
  for (let presses = 0; presses < 34; presses++) await page.keyboard.press("+");
  await life.settle();
  assert.ok(await page.getByLabel("Draw").isChecked());
  await page.locator("canvas").hover();
  await life.settle();
  assert.match(await life.text("place"), /live$/);
});

browserTest("with no clipboard, as on plain HTTP, the text is selected", {}, async (page) => {
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "clipboard"));
  const life = await Playground.open(page, GLIDER_ON_A_TORUS);
  await life.press("Copy curl command");
  assert.match(await life.text("copied-note"), /computes generation 0\. Copy it from here/);
  const selected = await page.evaluate(() => `${getSelection()}`);
  assert.match(selected, /^curl -sg '.*simulate\?generations=0'/);
});

browserTest(
  "a double tap on a pattern draws nothing",
  { viewport: { width: 360, height: 500 }, hasTouch: true, isMobile: true },
  async (page) => {
    // However slow the machine is, the taps then come at once.
    await page.addInitScript(() => (performance.now = () => 0));
    const life = await Playground.open(page);
    await life.button("Acorn").evaluate((button) => button.scrollIntoView({ block: "center" }));
    const box = await life.button("Acorn").boundingBox();
    assert.ok(box);
    for (let tap = 0; tap < 2; tap++) {
      await page.touchscreen.tap(box.x + box.width / 2, box.y);
      await life.settle();
    }
    assert.deepEqual(await life.figures(), ["0", "7"]);
  },
);
