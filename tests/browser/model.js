// What the playground should hold after each action, for a small grid with walls.

/**
 * @typedef {object} Board
 * @property {number[][]} cells As [x, y], counted from the grid's middle.
 * @property {number} width
 * @property {number} height
 * @property {string} rule
 * @property {number} generation
 * @property {boolean} [isEdited]
 */

/** @typedef {Board[]} Run The board of every generation so far, as the user last saw or left it. */

/** @type {(side: number) => number[]} */
const range = (side) => Array.from({ length: side }, (_, at) => at - (side >> 1));

/** @type {(board: Board, x: number, y: number) => boolean} */
const isLive = ({ cells }, x, y) => cells.some((cell) => cell[0] === x && cell[1] === y);

/** @param {Board} board */
export function pictureOf(board) {
  const mark = (/** @type {number} */ x, /** @type {number} */ y) =>
    isLive(board, x, y) ? "O" : ".";
  return range(board.height).map((y) =>
    range(board.width)
      .map((x) => mark(x, y))
      .join(""),
  );
}

/** @type {(board: Board) => Board} */
function next(board) {
  const places = range(board.height).flatMap((y) => range(board.width).map((x) => [x, y]));
  const cells = places.filter(([x, y]) => {
    const near = board.cells.filter(([u, v]) => Math.max(Math.abs(u - x), Math.abs(v - y)) === 1);
    return board.rule.split("/")[Number(isLive(board, x, y))].includes(`${near.length}`);
  });
  return { ...board, cells, generation: board.generation + 1, isEdited: false };
}

/**
 * The cells stay if they can, and else are centred. Nothing, if they do not fit.
 * @param {Board} board
 * @param {Pick<Board, "width" | "height" | "rule">} world
 */
function inWorld(board, { width, height, rule }) {
  const moved = (/** @type {number[]} */ [dx, dy]) => board.cells.map(([x, y]) => [x - dx, y - dy]);
  const middle = [0, 1].map((axis) => {
    const places = board.cells.map((cell) => cell[axis]);
    return Math.ceil((Math.min(...places) + Math.max(...places)) / 2);
  });
  const cells = [board.cells, moved(middle)].find((cells) =>
    cells.every(([x, y]) => range(width).includes(x) && range(height).includes(y)),
  );
  return cells && { ...board, cells, width, height, rule };
}

/** @type {(one: Board, other: Board) => boolean} */
const sameWorld = (one, other) =>
  one.rule === other.rule && one.width === other.width && one.height === other.height;

export class Model {
  /** @type {Run[]} */
  past = [];
  /** @type {Run[]} */
  undone = [];

  /** @param {Board} board */
  constructor(board) {
    /** @type {Run} */
    this.run = [board];
  }

  get now() {
    return this.run[this.run.length - 1];
  }

  /** @param {Board} board */
  load(board) {
    this.#commit([board]);
  }

  /**
   * Part of a row becomes what its first cell was not.
   * @param {number[]} columns
   * @param {number} row
   */
  stroke(columns, row) {
    const y = range(this.now.height)[row];
    const xs = columns.map((column) => range(this.now.width)[column]);
    const others = this.now.cells.filter(([u, v]) => v !== y || !xs.includes(u));
    const drawn = isLive(this.now, xs[0], y) ? [] : xs.map((x) => [x, y]);
    this.#edit({ ...this.now, cells: [...others, ...drawn] });
  }

  /** @param {Partial<Board>} change */
  changeWorld(change) {
    const changed = inWorld(this.now, { ...this.now, ...change });
    if (changed && !sameWorld(changed, this.now)) this.#edit(changed);
  }

  /** @param {number} generation */
  goTo(generation) {
    const run = this.run.slice(0, generation + 1);
    while (run.length <= generation) run.push(next(run[run.length - 1]));
    if (this.run.slice(generation + 1).some((board) => board.isEdited)) this.#commit(run);
    else this.run = run;
  }

  rewind() {
    const [start] = this.run;
    const again = inWorld(start, this.now) ?? { ...start, rule: this.now.rule };
    if (sameWorld(again, start)) this.goTo(0);
    else this.load(again);
  }

  undo() {
    if (this.past.length) this.undone.push(this.run);
    this.run = this.past.pop() ?? this.run;
  }

  redo() {
    if (this.undone.length) this.past.push(this.run);
    this.run = this.undone.pop() ?? this.run;
  }

  reload() {
    [this.past, this.undone] = [[], []];
  }

  /** @param {Board} board */
  #edit(board) {
    this.#commit([...this.run.slice(0, -1), { ...board, isEdited: true }]);
  }

  /** @param {Run} run */
  #commit(run) {
    this.past.push(this.run);
    [this.run, this.undone] = [run, []];
  }
}
