// A seeded random walk of a user's actions. After each, the canvas must show the model's cells.
//
// WALK_SEED and WALK_LENGTH ask for another walk, or a longer one.

/** @import {Board} from "./model.js" */
import assert from "node:assert/strict";
import { browserTest } from "./browser.js";
import { mirror, Model, pictureOf, turn } from "./model.js";
import { Playground } from "./playground.js";

const RULES = { Life: "B3/S23", HighLife: "B36/S23", Seeds: "B2/S" };
/** Patterns to place. Each differs from all its turns and mirror images. */
const PIECES = [
  [".O.", "..O", "OOO"],
  ["O..", "OOO"],
];
const LENGTH = Number(process.env.WALK_LENGTH ?? 45);

let seed = Number(process.env.WALK_SEED ?? 1970);
/** Park and Miller's generator, for a whole number below a bound. */
const below = (/** @type {number} */ bound) => (seed = (seed * 48271) % 0x7fffffff) % bound;

/** @returns {Board} */
function anyBoard() {
  const width = 5 + below(6);
  const height = 5 + below(4);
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
    const row = below(height);
    const first = below(width);
    const columns = [first, first + 1, first + 2].slice(0, 1 + below(3)).filter((x) => x < width);
    const { places } = await life.look(width, height);
    await life.drag(columns.map((column) => places[row][column]));
    model.stroke(columns, row);
  },
  async place(life, model) {
    const { width, height } = model.now;
    const { places } = await life.look(width, height);
    let piece = PIECES[below(PIECES.length)];
    await life.add(piece.join("\n"));
    for (let changes = below(4); changes > 0; changes--) {
      const turns = below(3) > 0;
      await life.type(turns ? "t" : "m");
      piece = turns ? turn(piece) : mirror(piece);
    }
    const column = below(width);
    const row = below(height);
    // A click on the piece itself would not move it, so it first goes off the grid.
    await life.page.locator("canvas").click({ position: { x: 2, y: 300 } });
    await life.drag([places[row][column]]);
    await life.press("Place");
    if (!model.place(piece, column, row)) await life.press("Discard");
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
    const label = below(2) ? "Width" : "Height";
    const side = 5 + below(6);
    await life.enter(label, `${side}`);
    // A side that is refused keeps the focus, and with it the keys.
    await life.page.getByLabel(label).blur();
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
  async stepBack(life, model) {
    await life.type("b");
    model.goTo(Math.max(model.now.generation - 1, 0));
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
  async editGoBackAndPassTheEdit(life, model) {
    const edited = model.now.generation + 2;
    await jumpTo(edited, life, model);
    await ACTIONS[below(2) ? "drawOrErase" : "place"](life, model);
    await jumpTo(edited - 1, life, model);
    if (below(2)) await ACTIONS.reload(life, model);
    if (below(2)) await ACTIONS.step(life, model);
    else await jumpTo(edited + below(3), life, model);
  },
  async rewind(life, model) {
    await life.page.keyboard.press("r");
    model.rewind();
  },
  async cancelAJump(life) {
    const { isHeld, release } = await life.hold("frames");
    await life.page.getByLabel("To generation").fill("1000");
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
  const names = [...Object.keys(ACTIONS), "drawOrErase", "place", "step", "stepBack"];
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
