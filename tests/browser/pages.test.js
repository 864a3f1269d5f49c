// Both pages, used as a person would, behind a proxy's path prefix.

import assert from "node:assert/strict";
import { exec } from "node:child_process";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { browserTest, overflowsSideways, PHONE, service } from "./browser.js";
import { Playground } from "./playground.js";

const EMPTY_GRID = "x = 0, y = 0, rule = B3/S23:P5,5\n!";
const ACROSS = [".....", ".....", ".OOO.", ".....", "....."];
const UPRIGHT = [".....", "..O..", "..O..", "..O..", "....."];
/** The README's first example, and its next generation. */
const EXAMPLE = '{"board": [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]}';
const EXAMPLE_NEXT = "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]";

browserTest("a blinker is drawn with the mouse, stepped and undone", {}, async (page) => {
  const life = await Playground.open(page, EMPTY_GRID);
  const { places } = await life.look(5, 5);
  await life.drag([places[2][1], places[2][3]]);
  assert.deepEqual((await life.look(5, 5)).picture, ACROSS);
  assert.equal(await life.text("cursor"), "x 3 · y 2 · live");
  await life.press("Step");
  assert.deepEqual((await life.look(5, 5)).picture, UPRIGHT);
  assert.deepEqual(await life.figures(), ["1", "3"]);

  await page.mouse.click(places[1][2].x, places[1][2].y);
  await page.mouse.click(places[1][0].x - 100, places[1][0].y);
  await life.settle();
  assert.deepEqual(await life.figures(), ["1", "2"], "one is erased, none drawn off the grid");
  await life.press("Undo", "Undo");
  assert.deepEqual(await life.figures(), ["0", "0"]);
});

browserTest("the keyboard alone draws and steps", { baseURL: service.direct }, async (page) => {
  const life = await Playground.open(page, EMPTY_GRID);
  const keys = "Tab Tab Tab ArrowLeft Enter ArrowRight Enter ArrowRight Enter n n n";
  for (const key of keys.split(" ")) await page.keyboard.press(key);
  await page.locator("canvas").blur();
  assert.deepEqual((await life.look(5, 5)).picture, UPRIGHT);
  assert.deepEqual(await life.figures(), ["3", "3"]);
});

browserTest(
  "a phone draws by touch, and pinches",
  { ...PHONE, colorScheme: "dark" },
  async (page) => {
    const life = await Playground.open(page, EMPTY_GRID);
    const { places } = await life.look(5, 5);
    for (const { x, y } of places[2].slice(1, 4)) await page.touchscreen.tap(x, y);
    assert.deepEqual((await life.look(5, 5)).picture, ACROSS);

    await life.pinch(places[2]);
    const pinched = await life.look(5, 5);
    assert.deepEqual(pinched.picture, ACROSS);
    assert.ok(Math.abs(pinched.places[2][0].x - places[2][1].x) < 4, "half the size");

    await page.getByLabel("Topology").selectOption("unbounded");
    await life.press("Glider gun");
    await life.enter("To generation", "1e18");
    assert.equal(await overflowsSideways(page), false);
  },
);

browserTest("the view pans, zooms and fits", {}, async (page) => {
  const life = await Playground.open(page, EXAMPLE);
  const corner = async () => (await life.look(3, 4)).places[0][0];
  const fitted = await corner();
  await page.getByText("Pan", { exact: true }).click();
  await life.drag([fitted, { x: fitted.x + 90, y: fitted.y + 40 }]);
  assert.deepEqual(await corner(), { ...fitted, x: fitted.x + 90, y: fitted.y + 40 });
  await life.press("Zoom out", "Zoom out");
  const { picture, places } = await life.look(3, 4);
  assert.deepEqual(picture, [".O.", "..O", "OOO", "..."]);
  assert.ok(places[0][2].x - places[0][0].x < 40);
  await life.press("Fit");
  assert.deepEqual(await corner(), fitted);
  await life.enter("Height", "20");
  await life.press("Undo");
  assert.deepEqual(await corner(), fitted, "Undo fits the grid that it brings back");
});

browserTest("files are dropped, opened and pasted", {}, async (page) => {
  const life = await Playground.open(page);
  const dataTransfer = await page.evaluateHandle(() => {
    const dragged = new DataTransfer();
    dragged.items.add(new File(["0,0,0\n1,1,1\n0,0,0\n"], "blinker.csv"));
    return dragged;
  });
  await page.dispatchEvent("canvas", "drop", { dataTransfer });
  assert.deepEqual((await life.look(3, 3)).picture, ["...", "OOO", "..."]);

  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), life.press("Open…")]);
  const buffer = gzipSync("x = 2, y = 2, rule = B36/S23\n2o$2o!");
  await chooser.setFiles({ name: "block.rle.gz", mimeType: "application/gzip", buffer });
  await life.settle();
  assert.deepEqual(await life.figures(), ["0", "4"]);
  assert.equal(await page.getByLabel("Rule").inputValue(), "B36/S23");

  await page.context().grantPermissions(["clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), EXAMPLE);
  await page.keyboard.press("ControlOrMeta+v");
  await life.press("Step");
  assert.deepEqual((await life.look(3, 4)).picture, ["...", "O.O", ".OO", ".O."]);
});

browserTest("a gun jumps far, exactly, and is still drawn and edited", {}, async (page) => {
  const life = await Playground.open(page);
  // The gun has 48 cells at generation 10, and five more every 30 generations.
  await life.enter("To generation", "10^12");
  assert.deepEqual(await life.figures(), ["1,000,000,000,000", "166,666,666,713"]);
  const litRows = await page
    .locator("canvas")
    .evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
      const { width, height } = canvas;
      const data = canvas.getContext("2d")?.getImageData(0, 0, width, height).data ?? [];
      const rows = Array.from({ length: height }, (_, y) =>
        data.slice(4 * width * y, 4 * width * (y + 1)),
      );
      return rows.filter((row) => row.some((value) => value < 100)).length / height;
    });
  assert.ok(litRows > 0.5 && litRows < 1, "the stream of gliders crosses most of the view");

  await life.enter("To generation", "1e18");
  assert.deepEqual(await life.figures(), ["1,000,000,000,000,000,000", "166,666,666,666,666,713"]);
  await page.locator("canvas").focus();
  for (const key of [..."+".repeat(52), ...Array(20).fill("ArrowLeft"), "Enter"])
    await page.keyboard.press(key);
  await life.settle();
  assert.equal(await life.text("population"), "166,666,666,666,666,714");
  await life.enter("To generation", "1,000,000,000,000,000,030");
  assert.deepEqual(await life.figures(), ["1,000,000,000,000,000,030", "166,666,666,666,666,718"]);
});

browserTest("play runs until paused, and the past can be revisited", {}, async (page) => {
  const life = await Playground.open(page);
  await life.button("Play").click();
  await page.getByLabel("Speed").fill("6");
  await page.locator("#generation", { hasText: /[2-9]\d\d|,/ }).waitFor();
  await life.press("Pause");
  const paused = Number((await life.text("generation")).replaceAll(",", ""));
  await life.press("Step");
  assert.equal(await life.text("generation"), (paused + 1).toLocaleString("en"));
  const plot = (await page.locator("#plot-line").getAttribute("d")) ?? "";
  assert.ok(plot.split(" ").length > 20, plot);
  await life.enter("To generation", "30");
  assert.deepEqual(await life.figures(), ["30", "41"]);
  await life.press("Rewind");
  assert.deepEqual(await life.figures(), ["0", "36"]);
});

browserTest("rule, topology and size change around the same cells", {}, async (page) => {
  const life = await Playground.open(page, "3o!");
  await page.getByLabel("Topology").selectOption("torus");
  await life.enter("Width", "5");
  await life.enter("Height", "5");
  assert.deepEqual((await life.look(5, 5)).picture, ACROSS);
  // Leaving the field is enough, and the step waits for it.
  await page.getByLabel("Rule").fill("b3/s");
  await life.press("Step");
  assert.deepEqual(await life.figures(), ["1", "2"]);
  assert.equal(await page.getByLabel("Rule").inputValue(), "B3/S");

  await life.enter("Rule", "Life:P40,30");
  assert.equal(await page.getByLabel("Topology").inputValue(), "bounded");
  await life.press("Random");
  const population = Number(await life.text("population"));
  assert.ok(population > 200 && population < 800, `${population} of 1,200`);
  await life.press("Clear");
  assert.deepEqual(await life.figures(), ["0", "0"]);
  assert.equal(await page.getByLabel("Width").inputValue(), "40");
});

browserTest("long work shows progress and can be cancelled", PHONE, async (page) => {
  // Under this rule the pattern is chaos that grows for ever.
  const life = await Playground.open(page, "x = 3, y = 3, rule = B34/S23\nb2o$2o$bo!");
  await life.button("Jump").click();
  await page.getByRole("progressbar", { name: "Jumping" }).waitFor();
  const cancel = await life.button("Cancel").boundingBox();
  assert.ok(cancel && cancel.x + cancel.width < PHONE.viewport.width);
  await life.press("Cancel");
  assert.equal(await page.locator(".notice:visible").count(), 0);
  await life.press("Step");
  assert.equal(await life.text("generation"), "1");
});

browserTest(
  "errors show the server's detail, and markup stays text",
  { refusals: 3 },
  async (page) => {
    const life = await Playground.open(page);
    const markup = "<img src=x><b>bold</b>";
    for (const body of ["0,1\n1\n", JSON.stringify({ board: [[1]], [markup]: 1 })]) {
      await life.paste(body);
      const refusal = await fetch(`${service.direct}simulate?generations=0`, {
        method: "POST",
        body,
      });
      const shown = (await life.text("error-detail")).replace(/[“”]/g, "`");
      const { code, detail } = await refusal.json();
      const withoutAdvice = `${detail.split(". ")[0]}. Open or paste one whole pattern.`;
      assert.equal(shown, code === "invalid_request" ? withoutAdvice : detail);
    }
    assert.ok((await life.text("error-detail")).includes(markup));
    assert.equal(await page.locator("#error :is(img, b)").count(), 0);
    await life.enter("To generation", markup);
    assert.ok((await life.text("error-detail")).includes(markup));
    await page.getByLabel("Rule").fill("WireWorld");
    await life.press("Step");
    assert.equal(await page.getByRole("alert").locator("strong").innerText(), "Unsupported rule");
    assert.deepEqual(await life.figures(), ["1", "39"], "the gun is still there");
    assert.equal(await page.getByLabel("Rule").inputValue(), "B3/S23");
    await life.press("Step");
    assert.equal(await page.getByRole("alert").count(), 0);
  },
);

browserTest("a state is saved as files and pictures, and linked to", {}, async (page) => {
  const life = await Playground.open(page, "x = 3, y = 1, rule = B36/S23:T5,5\n3o!");
  await life.press("Step");
  assert.match(`${await life.download("RLE")}`, /rule = B36\/S23:T5,5\n\$2bo\$2bo\$2bo!/);
  assert.match(`${await life.download("Macrocell")}`, /^\[M2\]/);
  assert.equal((await life.download("PNG")).toString("latin1", 1, 4), "PNG");
  assert.equal((await life.download("GIF")).toString("latin1", 0, 6), "GIF89a");

  const link = await life.copy("Copy link");
  await page.goto("about:blank");
  await page.goto(link);
  assert.deepEqual((await life.look(5, 5)).picture, UPRIGHT);
  assert.deepEqual(await life.figures(), ["1", "3"]);
  assert.equal(await page.getByLabel("Rule").inputValue(), "B36/S23");
  assert.equal(await page.getByLabel("Topology").inputValue(), "torus");
});

browserTest("the curl command gives, in a shell, what the page shows", {}, async (page) => {
  const life = await Playground.open(page, EXAMPLE);
  const reply = async () => {
    const shell = promisify(exec)("sh", { env: { PATH: process.env.PATH }, maxBuffer: 1 << 24 });
    shell.child.stdin?.end(await life.copy("Copy curl command"));
    return JSON.parse((await shell).stdout);
  };
  const assertSameFigures = async () => {
    const { generation, population } = await reply();
    const figures = [generation, population].map((figure) => figure.toLocaleString("en"));
    assert.deepEqual(figures, await life.figures());
  };
  await life.press("Step");
  assert.equal(JSON.stringify((await reply()).board), EXAMPLE_NEXT);
  await page.getByLabel("Topology").selectOption("unbounded");
  await life.press("Glider gun");
  await assertSameFigures();
  await life.press("Jump");
  await assertSameFigures();
  await life.press("Pulsar", "Step", "Analyze", "Go to generation 0");
  assert.equal((await reply()).fate, "oscillator");
  await assertSameFigures();
  // Too long for one argument.
  await life.enter("Rule", "B3/S23:T600,600");
  await life.press("Random", "Step", "Step");
  await assertSameFigures();
});

browserTest("the API viewer sends a request and shows the reply as sent", PHONE, async (page) => {
  await page.goto("docs/");
  await page.locator("#operations-run-nextState .opblock-summary").click();
  await page.getByText("Fields of the query").click();
  await page.getByPlaceholder("generation", { exact: true }).fill("9007199254740992");
  assert.match(await page.locator("textarea").inputValue(), /\[0,1,0\],\n/);
  await page.getByRole("button", { name: "Execute" }).click();
  const reply = await page.locator(".live-responses-table .highlight-code").innerText();
  assert.ok(reply.includes(`{"board":${EXAMPLE_NEXT},"generation":9007199254740993,`), reply);
  assert.equal(await overflowsSideways(page), false);
  await page.getByRole("link", { name: "Playground", exact: true }).click();
  await page.locator("#population", { hasText: "36" }).waitFor();
});

browserTest("an error's type leads to its explanation, and to no other", PHONE, async (page) => {
  await page.goto("docs#too_large");
  await page.locator("#operations-run-nextState .opblock-summary").waitFor();
  assert.match(await page.locator(".errors").innerText(), /^422 too_large\n.+$/);
  assert.ok(page.url().endsWith("/docs#too_large"), page.url());
});
