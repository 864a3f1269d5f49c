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
  for (const text of [
    link,
    `<${link}>, thanks`,
    link.replace("http://", ""),
    `Hi!\nTry #1: ${link}`,
  ]) {
    await life.press("Step");
    await life.paste(text);
    assert.deepEqual(await life.figures(), ["0", "5"]);
  }
  await life.paste(`#C From ${link}\n3o!`);
  assert.deepEqual(await life.figures(), ["0", "3"], "a link in a comment is not the pattern");
  await life.press("Paste…");
  assert.equal(await page.getByRole("textbox", { name: "Paste a pattern" }).inputValue(), "");
});

browserTest("a glider stays whole when its torus is opened", {}, async (page) => {
  const life = await Playground.open(page, GLIDER_ON_A_TORUS);
  await life.enter("To generation", "16");
  await life.enter("Width", "1,000");
  await page.getByLabel("Topology").selectOption("unbounded");
  await life.press("Analyze");
  assert.match(
    await life.text("verdict"),
    /^A spaceship already at generation 16: it moves diagonally at c\/4, down and right/,
  );
  assert.equal(await life.text("statistics"), "5 cells · heat 4 · mod 2");

  await life.paste("x = 4, y = 1, rule = B3/S23:T4,4\n4o!");
  await life.enter("Width", "9");
  assert.match(await life.text("note"), /across the edge/);
});

browserTest("Rewind keeps a grid that the start needs, and says so", {}, async (page) => {
  // This glider lies across the edge at the start, and not 20 generations later.
  const life = await Playground.open(page, "x = 20, y = 20, rule = Life:K20*,20\n8$o$bo$2o17bo!");
  await life.enter("To generation", "20");
  await life.enter("Width", "40");
  await life.enter("Rule", "HighLife:K40*,20");
  await life.press("Rewind");
  assert.match(await life.text("note"), /The start keeps its own grid/);
  await life.press("Step");
  assert.equal(await page.getByLabel("Rule").inputValue(), "B36/S23:K20*,20");
  assert.deepEqual(await life.figures(), ["1", "5"]);
});

browserTest("a link that gets no reply is still there for a reload", {}, async (page) => {
  await page.route("**/simulate?*", (route) => route.fulfill({ body: "{" }), { times: 1 });
  const life = await Playground.open(page, GLIDER_ON_A_TORUS);
  assert.equal(await life.text("error-title"), "No reply");
  await page.reload();
  await life.press("Step");
  await page.reload();
  await life.paste(`${await life.copy("Copy link")}).`);
  assert.deepEqual(await life.figures(), ["1", "5"]);
  assert.equal(await page.getByRole("alert").count(), 0);
});

browserTest("the first stroke on a blank page can be undone", {}, async (page) => {
  await page.goto(".#length=9&pattern=3o");
  const life = new Playground(page);
  await page.locator("canvas").click();
  await life.press("Undo");
  assert.deepEqual(await life.figures(), ["0", "0"]);
});

browserTest("time may pass what one request can ask for", {}, async (page) => {
  const life = await Playground.open(page, "3o!");
  for (const generation of ["3,000,000,000,000,000,000", "1,500,000,000,000,000,001"]) {
    await life.enter("To generation", generation);
    assert.deepEqual(await life.figures(), [generation, "3"]);
  }
  assert.match(await life.copy("Copy curl command"), /generations=0' .*Gen=1500000000000000001/);
});

browserTest("the rarer grids open, play and keep their rule", {}, async (page) => {
  const life = await Playground.open(page, GLIDER_ON_A_TORUS.replace("T8,8", "K8*,8"));
  assert.equal(await page.getByLabel("Topology").inputValue(), "klein_bottle");
  await life.press("Glider", "Analyze");
  assert.equal(await page.getByLabel("Rule").inputValue(), "B3/S23:K8*,8");
  assert.match(await life.text("verdict"), /period 64 from generation 0, on this Klein bottle/);
  await life.enter("Rule", "Life:T0,6");
  await life.enter("To generation", "2.4e+12");
  assert.deepEqual(await life.figures(), ["2,400,000,000,000", "5"]);
  await page.getByLabel("Topology").selectOption("unbounded");
  await life.settle();
  assert.equal(await page.getByLabel("Rule").inputValue(), "B3/S23", "the suffix is gone");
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
  await life.button("Jump").click();
  await life.button("Play").click();
  await page.getByRole("progressbar", { name: "Computing the next frame" }).waitFor();
  assert.equal(await life.text("note"), "The jump to 1e12 was dropped.");
});

browserTest("Pause pauses, though its click also leaves a field", {}, async (page) => {
  const life = await Playground.open(page);
  await life.button("Play").click();
  await page.getByLabel("Rule").fill("HighLife");
  await life.button("Pause").click({ delay: 200 });
  await life.settle();
  assert.equal(await life.text("play-label"), "Play");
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

browserTest("a seed gives the soup that the API gives", {}, async (page) => {
  const life = await Playground.open(page, "x = 0, y = 0, rule = B3/S23:P5,3\n!");
  for (const seed of ["42 ", "42"]) {
    await life.enter("Seed", seed);
    // As in the API page's example.
    assert.deepEqual((await life.look(5, 3)).picture, [".OOOO", ".O.O.", "OO..."]);
    await life.press("Step");
  }
  await life.enter("Seed", "abc");
  await page.getByLabel("Seed").blur();
  assert.equal(await page.getByLabel("Seed").inputValue(), "42");
  await life.enter("Width", "6");
  assert.equal(await page.getByLabel("Seed").inputValue(), "");
  await life.enter("Seed", "42");
  assert.match(await life.text("note"), /^This soup is 6 × 3 cells\. .* another size/);
});

browserTest("errors say what to do on the page", { refusals: 2 }, async (page) => {
  const life = await Playground.open(page);
  await life.enter("Rule", "B0/S");
  assert.match(await life.text("error-detail"), /End it with a grid's size/);
  await life.enter("To generation", "1e12");
  await life.press("RLE");
  assert.match(await life.text("error-detail"), /^Save it as Macrocell/);
  await life.paste(GLIDER_ON_A_TORUS);
  await life.enter("Width", "2");
  assert.equal(await life.text("error-detail"), "It needs a width of 3 and a height of 3.");
});

browserTest("pasted text gets no advice about requests", { refusals: 5 }, async (page) => {
  const life = await Playground.open(page);
  for (const text of [" ", "{}", "[]", '{"board": [[1]], "foo": 1}', "[[1]] [[1]]"]) {
    await life.paste(text);
    assert.match(await life.text("error-detail"), /^[^.]+\. Open or paste one whole pattern\.$/);
  }
  await life.paste("curl -s localhost:8080/next");
  assert.match(await life.text("error-detail"), /^Line 1: “curl .*” is not the start of a pattern/);
  await life.paste('{"pattern": "3o!", "raw": true}');
  assert.deepEqual(await life.figures(), ["0", "3"]);
});

browserTest("rows and columns count from 1, as lines do", { refusals: 3 }, async (page) => {
  const life = await Playground.open(page);
  for (const [text, place] of [
    ["[[0,1],\n[1]]", "Row 2:"],
    ["board = [[0,1],\n[1]]", "Line 2: Row 2:"],
    ["[[0,1],\n[7,1]]", "Row 2, column 1 is “7”"],
  ]) {
    await life.paste(text);
    assert.equal((await life.text("error-detail")).slice(0, place.length), place);
  }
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
  assert.match(await life.text("cursor"), /live$/);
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
  "a double tap on a pattern presses nothing that scrolls under it",
  { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true },
  async (page) => {
    await stopTheClock(page);
    const life = await Playground.open(page);
    for (const [name, population] of [
      ["Acorn", "7"],
      ["Pulsar", "48"],
    ]) {
      for (const top of [300, 480, 540]) {
        const place = await life.button(name).evaluate((button, top) => {
          scrollBy(0, button.getBoundingClientRect().top - top);
          return button.getBoundingClientRect();
        }, top);
        for (let tap = 0; tap < 2; tap++) {
          await page.touchscreen.tap(place.x + place.width / 2, place.y + place.height / 2);
          await life.settle();
        }
        assert.deepEqual(await life.figures(), ["0", population]);
      }
    }
  },
);

browserTest("a double click on a button that vanishes draws nothing", {}, async (page) => {
  await stopTheClock(page);
  const life = await Playground.open(page);
  await life.press("Paste…");
  await page.getByRole("textbox", { name: "Paste a pattern" }).fill("bo$2bo$3o!");
  await life.button("Load").dblclick();
  await life.settle();
  assert.deepEqual(await life.figures(), ["0", "5"]);
});

browserTest("a copy of the tab has its state, even if no more than that fits", {}, async (page) => {
  await page.addInitScript(() => {
    const { setItem } = Storage.prototype;
    Storage.prototype.setItem = function (key, text) {
      if (text.length > 3000) throw new DOMException("Full", "QuotaExceededError");
      setItem.call(this, key, text);
    };
  });
  const life = await Playground.open(page, "x = 0, y = 0, rule = B/S:T300,300\n!");
  await life.press("Random", "Step");
  await page.waitForFunction(() => `${Object.values(sessionStorage)}`.includes('"bigint":"1"'));
  const [copy] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => open("."))]);
  const twin = new Playground(copy);
  await twin.settle();
  assert.deepEqual(await twin.figures(), ["1", "0"]);
});

/**
 * However slow the machine is, presses then come at once.
 * @param {import("playwright-core").Page} page
 */
function stopTheClock(page) {
  return page.addInitScript(() => (performance.now = () => 0));
}
