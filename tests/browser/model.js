// What the playground should hold after each action, for a small grid with walls.

/**
 * @typedef {object} Board
 * @property {number[][]} cells The live cells as [x, y], counted from the grid's middle.
 * @property {number} width
 * @property {number} height
 * @property {string} rule
 * @property {number} generation
 */

/**
 * @typedef {object} Run
 * @property {Board[]} boards The board of every generation so far, as the user last saw or left it.
 * @property {number} generation The generation on show.
 */

/**
 * The coordinates along a side of a grid.
 * @param {number} side
 */
function range(side) {
  return Array.from({ length: side }, (_, at) => at - (side >> 1));
}

/** @type {(board: Board, x: number, y: number) => boolean} */
const isLive = ({ cells }, x, y) => cells.some((cell) => cell[0] === x && cell[1] === y);

/** @type {(grid: {width: number, height: number}, cell: number[]) => boolean} */
const hasCell = ({ width, height }, [x, y]) =>
  range(width).includes(x) && range(height).includes(y);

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

/**
 * A picture turned clockwise: each column, read from the bottom up, becomes a row.
 * @param {string[]} picture
 */
export function turn(picture) {
  const bottomUp = picture.toReversed();
  return [...picture[0]].map((_, column) => bottomUp.map((row) => row[column]).join(""));
}

/** @param {string[]} picture */
export function mirror(picture) {
  return picture.map((row) => [...row].reverse().join(""));
}

/** @type {(board: Board) => Board} */
function next(board) {
  const places = range(board.height).flatMap((y) => range(board.width).map((x) => [x, y]));
  const cells = places.filter(([x, y]) => {
    const near = board.cells.filter(([u, v]) => Math.max(Math.abs(u - x), Math.abs(v - y)) === 1);
    return board.rule.split("/")[Number(isLive(board, x, y))].includes(`${near.length}`);
  });
  return { ...board, cells, generation: board.generation + 1 };
}

/**
 * A board in another world. The cells stay if they can, and else are centred. It is undefined if
 * they do not fit.
 * @param {Board} board
 * @param {Pick<Board, "width" | "height" | "rule">} world
 */
function inWorld(board, { width, height, rule }) {
  const middleOf = (/** @type {number[]} */ places) =>
    Math.ceil((Math.min(...places) + Math.max(...places)) / 2);
  const middleX = middleOf(board.cells.map(([x]) => x));
  const middleY = middleOf(board.cells.map(([, y]) => y));
  const centred = board.cells.map(([x, y]) => [x - middleX, y - middleY]);
  const cells = [board.cells, centred].find((cells) =>
    cells.every((cell) => hasCell({ width, height }, cell)),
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
    this.run = { boards: [board], generation: 0 };
  }

  get now() {
    return this.run.boards[this.run.generation];
  }

  /** @param {Board} board */
  load(board) {
    this.#edit(board);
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

  /**
   * Adds a picture's live cells, with its middle on a cell. Returns false if any is off the grid.
   * @param {string[]} picture
   * @param {number} column
   * @param {number} row
   */
  place(picture, column, row) {
    const left = range(this.now.width)[column] - (picture[0].length >> 1);
    const top = range(this.now.height)[row] - (picture.length >> 1);
    const cells = picture.flatMap((line, y) =>
      [...line].flatMap((mark, x) => (mark === "O" ? [[left + x, top + y]] : [])),
    );
    if (!cells.every((cell) => hasCell(this.now, cell))) return false;
    const added = cells.filter(([x, y]) => !isLive(this.now, x, y));
    if (added.length > 0) this.#edit({ ...this.now, cells: [...this.now.cells, ...added] });
    return true;
  }

  /** @param {Partial<Board>} change */
  changeWorld(change) {
    const changed = inWorld(this.now, { ...this.now, ...change });
    if (changed && !sameWorld(changed, this.now)) this.#edit(changed);
  }

  /**
   * Shows a generation. Going back forgets no later board.
   * @param {number} generation
   */
  goTo(generation) {
    const boards = [...this.run.boards];
    while (boards.length <= generation) boards.push(next(boards[boards.length - 1]));
    this.run = { boards, generation };
  }

  rewind() {
    const [start] = this.run.boards;
    const newStart = inWorld(start, this.now) ?? { ...start, rule: this.now.rule };
    if (sameWorld(newStart, start)) this.goTo(0);
    else this.#edit(newStart);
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
    this.past = [];
    this.undone = [];
  }

  /**
   * Replaces the board of a generation, and forgets all later ones.
   * @param {Board} board
   */
  #edit(board) {
    const { generation } = board;
    this.past.push(this.run);
    this.undone = [];
    this.run = { boards: [...this.run.boards.slice(0, generation), board], generation };
  }
}
