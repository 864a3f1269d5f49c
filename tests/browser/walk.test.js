// A seeded random walk of a user's actions. After each, the canvas must show the model's cells.
//
// WALK_SEED and WALK_LENGTH ask for another walk, or a longer one.

/** @import {Board} from "./model.js" */
import assert from "node:assert/strict";
import { browserTest } from "./browser.js";
import { Model, pictureOf } from "./model.js";
import { Playground } from "./playground.js";

const RULES = { Life: "B3/S23", HighLife: "B36/S23", Seeds: "B2/S" };
const LENGTH = Number(process.env.WALK_LENGTH ?? 45);

let seed = Number(process.env.WALK_SEED ?? 1970);
/** Park and Miller's generator, for a whole number below a bound. */
const below = (/** @type {number} */ bound) => (seed = (seed * 48271) % 0x7fffffff) % bound;

/** @returns {Board} */
function anyBoard() {
  const [width, height] = [5 + below(6), 5 + below(4)];
  const cells = Array.from({ length: 9 }, (_, at) => [(at % 3) - 1, Math.floor(at / 3) - 1]);
  return { cells: cells.filter(() => below(3)), width, height, rule: RULES.Life, generation: 0 };
}

/** @type {(board: Board) => string} */
const asMatrix = (board) =>
  JSON.stringify(pictureOf(board).map((row) => [...row].map((mark) => Number(mark === "O"))));

/** @type {(generation: number, life: Playground, model: Model) => Promise<void>} */
function jumpTo(generation, life, model) {
  model.goTo(generation);
  return life.enter("To generation", `${generation}`);
}

/** @type {Record<string, (life: Playground, model: Model) => Promise<unknown>>} */
const ACTIONS = {
  async drawOrErase(life, model) {
    const { width, height } = model.now;
    const [row, first] = [below(height), below(width)];
    const columns = [first, first + 1, first + 2].slice(0, 1 + below(3)).filter((x) => x < width);
    const { places } = await life.look(width, height);
    await life.drag(columns.map((column) => places[row][column]));
    model.stroke(columns, row);
  },
  async undo(life, model) {
    await life.page.keyboard.press("ControlOrMeta+z");
    model.undo();
  },
  async undoTwiceAndRedo(life, model) {
    for (const keys of ["z", "z", "Shift+Z"])
      await life.page.keyboard.press(`ControlOrMeta+${keys}`);
    [model.undo, model.undo, model.redo].forEach((action) => action.call(model));
  },
  async pinch(life, { now }) {
    await life.pinch((await life.look(now.width, now.height)).places[2]);
    await life.press("Fit");
  },
  async paste(life, model) {
    model.load(anyBoard());
    await life.paste(asMatrix(model.now));
  },
  async resize(life, model) {
    const [label, side] = [below(2) ? "Width" : "Height", 5 + below(6)];
    await life.enter(label, `${side}`);
    model.changeWorld({ [label.toLowerCase()]: side });
  },
  async changeRule(life, model) {
    const [name, rule] = Object.entries(RULES)[below(3)];
    await life.enter("Rule", name);
    model.changeWorld({ rule });
  },
  async step(life, model) {
    await life.press("Step");
    model.goTo(model.now.generation + 1);
  },
  jump: (life, model) => jumpTo(below(8), life, model),
  async editTwiceAndJumpBetween(life, model) {
    const first = model.now.generation + 1;
    for (const generation of [first, first + 2]) {
      await jumpTo(generation, life, model);
      await ACTIONS[below(4) ? "drawOrErase" : "changeRule"](life, model);
    }
    await jumpTo(first + below(2), life, model);
  },
  async rewind(life, model) {
    await life.page.keyboard.press("r");
    model.rewind();
  },
  async cancelAJump(life) {
    const { isHeld, release } = await life.hold("frames");
    await life.page.getByLabel("To generation").fill(`${below(8)}`);
    await life.page.keyboard.press("Enter");
    await isHeld;
    await life.page.keyboard.press("Escape");
    await life.settle();
    await release();
  },
  async reload(life, model) {
    await life.page.reload();
    model.reload();
  },
};

browserTest("a random walk keeps to the model", { hasTouch: true }, async (page) => {
  const model = new Model(anyBoard());
  const life = await Playground.open(page, asMatrix(model.now));
  const names = [...Object.keys(ACTIONS), "drawOrErase", "drawOrErase", "step"];
  const taken = [];
  while (taken.length < LENGTH || new Set(taken).size < Object.keys(ACTIONS).length) {
    taken.push(names[below(names.length)]);
    await ACTIONS[taken[taken.length - 1]](life, model);
    // This takes the cursor's outline off the cells.
    await page.locator("canvas").blur();
    const { width, height, generation, cells, rule } = model.now;
    const { picture } = await life.look(width, height);
    assert.deepEqual(
      [picture, await life.figures(), await page.getByLabel("Rule").inputValue()],
      [pictureOf(model.now), [`${generation}`, `${cells.length}`], rule],
      `after ${taken.length} actions, which end in ${taken.slice(-8)}`,
    );
  }
});
