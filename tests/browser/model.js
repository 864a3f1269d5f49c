// What the playground should hold after each action, for a small grid with walls.

/**
 * @typedef {object} Board
 * @property {number[][]} cells As [x, y], counted from the grid's middle.
 * @property {number} width
 * @property {number} height
 * @property {string} rule
 * @property {number} generation
 */

/** @typedef {{now: Board, edited: Board, start: Board}} Moment */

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

/** @type {(board: Board, generation: number) => Board} */
function at(board, generation) {
  if (board.generation === generation) return board;
  const places = range(board.height).flatMap((y) => range(board.width).map((x) => [x, y]));
  const cells = places.filter(([x, y]) => {
    const near = board.cells.filter(([u, v]) => Math.max(Math.abs(u - x), Math.abs(v - y)) === 1);
    return board.rule.split("/")[Number(isLive(board, x, y))].includes(`${near.length}`);
  });
  return at({ ...board, cells, generation: board.generation + 1 }, generation);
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

export class Model {
  /** @type {Moment[]} */
  past = [];
  /** @type {Moment[]} */
  undone = [];

  /** @param {Board} board */
  constructor(board) {
    /** @type {Moment} */
    this.moment = { now: board, edited: board, start: board };
  }

  get now() {
    return this.moment.now;
  }

  /** @param {Board} board */
  load(board) {
    this.#commit({ now: board, edited: board, start: board });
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
    this.#edit({ ...this.now, cells: [...others, ...drawn] }, this.moment.start);
  }

  /** @param {Partial<Board>} change */
  changeWorld(change) {
    const [{ now, start }, world] = [this.moment, { ...this.now, ...change }];
    const changed = inWorld(now, world);
    if (!changed || JSON.stringify(world) === JSON.stringify(now)) return;
    this.#edit(changed, inWorld(start, world) ?? { ...start, rule: world.rule });
  }

  /** @param {number} generation */
  goTo(generation) {
    const { now, edited, start } = this.moment;
    if (generation < edited.generation)
      this.#commit({ now: at(start, generation), edited: start, start });
    else
      this.moment = {
        edited,
        start,
        now: at(generation < now.generation ? edited : now, generation),
      };
  }

  undo() {
    if (this.past.length) this.undone.push(this.moment);
    this.moment = this.past.pop() ?? this.moment;
  }

  redo() {
    if (this.undone.length) this.past.push(this.moment);
    this.moment = this.undone.pop() ?? this.moment;
  }

  reload() {
    [this.past, this.undone] = [[], []];
  }

  /** @type {(board: Board, start: Board) => void} */
  #edit = (board, start) =>
    this.#commit({ now: board, edited: board, start: board.generation === 0 ? board : start });

  /** @param {Moment} moment */
  #commit(moment) {
    this.past.push(this.moment);
    [this.moment, this.undone] = [moment, []];
  }
}
