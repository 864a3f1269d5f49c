// Cells as the server's macrocell text: a quadtree with one node a line, children first.
//
// The page draws and edits the text as it is, so a pattern of 10^11 cells costs what is visible.
// A node's id is its line's number, and 0 is empty. Coordinates are the file's: on a grid, they
// count from its middle.

/** @import {Area, Point} from "./areas.js" */

/** The level of a leaf, which is 8 cells a side. */
const LEAF = 3;
/** The two axes. Each is the number of the bit that it has in the index of a child. */
const X = 0;
const Y = 1;
/** The two halves of a node along an axis. */
const FIRST = 0;
const LAST = 1;

export class Macrocell {
  /** The nodes as text. Edits share this array and append to it, so a root may not reach all. */
  #lines;
  #root;
  #level;
  /**
   * The nodes parsed so far, by id. Each is a leaf's eight rows of bits, or four children's ids.
   * @type {number[][]}
   */
  #parsed = [];
  /** @type {Area | undefined} */
  #bounds;

  /**
   * @param {string[]} lines
   * @param {number} root
   * @param {number} level The root's side is 2 to this power.
   */
  constructor(lines, root, level) {
    this.#lines = lines;
    this.#root = root;
    this.#level = level;
  }

  /** @param {string} text Macrocell as lifed writes it, in which the root is never a leaf. */
  static parse(text) {
    const lines = text.split("\n").filter((line) => /^[\d.*$]/.test(line));
    return new Macrocell(lines, lines.length, parseInt(lines.at(-1) ?? `${LEAF + 1}`));
  }

  /** The text of a macrocell file. It has only the nodes that the root reaches, numbered anew. */
  toString() {
    const lines = ["[M2]"];
    const newIds = new Map([[0, 0]]);
    /** @type {(id: number, level: number) => number} */
    const write = (id, level) => {
      const known = newIds.get(id);
      if (known !== undefined) return known;
      if (level === LEAF) {
        lines.push(this.#lines[id - 1]);
      } else {
        const children = this.#node(id).map((child) => write(child, level - 1));
        lines.push([level, ...children].join(" "));
      }
      newIds.set(id, lines.length - 1);
      return lines.length - 1;
    };
    write(this.#root, this.#level);
    return `${lines.join("\n")}\n`;
  }

  /** The smallest area that holds the live cells. */
  bounds() {
    if (!this.#root) return { x: 0n, y: 0n, width: 0n, height: 0n };
    if (!this.#bounds) {
      const left = this.#outermost(X, FIRST);
      const top = this.#outermost(Y, FIRST);
      const width = this.#outermost(X, LAST) - left + 1n;
      const height = this.#outermost(Y, LAST) - top + 1n;
      const middle = this.#fromCorner({ x: 0n, y: 0n });
      this.#bounds = { x: left - middle.x, y: top - middle.y, width, height };
    }
    return this.#bounds;
  }

  /** The number of nodes, including any that edits have left unused. */
  get nodeCount() {
    return this.#root;
  }

  /** @param {Point} cell */
  isLive(cell) {
    const { x, y } = this.#fromCorner(cell);
    const leaf = this.#node(this.#find(LEAF, x, y));
    const row = leaf[Number(y & 7n)];
    return ((row >> Number(x & 7n)) & 1) === 1;
  }

  /**
   * A copy in which one cell is changed from dead to live, or from live to dead.
   * @param {Point} cell
   * @returns {Macrocell}
   */
  toggled(cell) {
    const { x, y } = this.#fromCorner(cell);
    if (!this.#covers(x, y)) return this.#doubled().toggled(cell);
    /** @type {(id: number, level: number) => number} */
    const copy = (id, level) => {
      const parts = [...this.#node(id)];
      if (level === LEAF) parts[Number(y & 7n)] ^= 1 << Number(x & 7n);
      else parts[quarter(level, x, y)] = copy(parts[quarter(level, x, y)], level - 1);
      return this.#append(level, parts);
    };
    return new Macrocell(this.#lines, copy(this.#root, this.#level), this.#level);
  }

  /**
   * Finds the dots that hold a live cell, where a dot is a square of 2^`shrink` cells a side.
   * @param {Point} corner The corner of the first dot, from `dotCorner`.
   * @param {{shrink: number, columns: number, rows: number}} dots
   * @param {(column: number, row: number) => void} light
   */
  forEachDot(corner, { shrink, columns, rows }, light) {
    /** @type {(id: number, level: number, column: number, row: number) => void} */
    const visit = (id, level, column, row) => {
      const side = 2 ** (level - shrink);
      if (!id || column >= columns || row >= rows || column + side <= 0 || row + side <= 0) return;
      if (level <= shrink) return light(column, row);
      const parts = this.#node(id);
      if (level > LEAF) {
        for (let at = 0; at < 4; at++) {
          visit(parts[at], level - 1, column + (at & 1) * (side / 2), row + (at >> 1) * (side / 2));
        }
        return;
      }
      for (let y = 0; y < 8; y++) {
        for (let x = 0; parts[y] >> x; x++) {
          const dotColumn = column + (x >> shrink);
          const dotRow = row + (y >> shrink);
          const isInView = dotColumn >= 0 && dotRow >= 0 && dotColumn < columns && dotRow < rows;
          if (isInView && (parts[y] >> x) & 1) light(dotColumn, dotRow);
        }
      }
    };
    // At most four nodes of this level meet the view, and within them doubles are exact enough.
    const spanned = shrink + Math.ceil(Math.log2(Math.max(columns, rows)));
    const level = Math.min(Math.max(spanned, LEAF), this.#level - 1);
    const side = 1n << BigInt(level);
    const view = this.#fromCorner(corner);
    const first = (/** @type {bigint} */ at) => (at < 0n ? 0n : at & -side);
    for (const x of [first(view.x), first(view.x) + side]) {
      for (const y of [first(view.y), first(view.y) + side]) {
        const column = Number((x - view.x) >> BigInt(shrink));
        const row = Number((y - view.y) >> BigInt(shrink));
        visit(this.#find(level, x, y), level, column, row);
      }
    }
  }

  /**
   * A cell's coordinates, counted from the root's corner.
   * @param {Point} cell
   */
  #fromCorner({ x, y }) {
    const half = 1n << BigInt(this.#level - 1);
    // The format puts the root one row lower than symmetry would.
    return { x: x + half, y: y + half - 1n };
  }

  /**
   * Whether the root holds a place, which counts from the root's corner.
   * @param {bigint} x
   * @param {bigint} y
   */
  #covers(x, y) {
    return (x | y) >> BigInt(this.#level) === 0n;
  }

  /**
   * The node of a level that holds a place, which counts from the root's corner.
   * @param {number} level
   * @param {bigint} x
   * @param {bigint} y
   */
  #find(level, x, y) {
    let id = this.#covers(x, y) ? this.#root : 0;
    for (let above = this.#level; above > level; above--) id = this.#node(id)[quarter(above, x, y)];
    return id;
  }

  /**
   * The first or last column or row with a live cell, counted from the root's corner.
   * @param {number} axis `X` for a column, or `Y` for a row.
   * @param {number} side `FIRST` or `LAST`.
   */
  #outermost(axis, side) {
    /** @type {(ids: number[], half: number) => number[]} */
    const childrenInHalf = (ids, half) =>
      ids.flatMap((id) =>
        this.#node(id).filter((child, at) => child && ((at >> axis) & 1) === half),
      );
    // Go down the tree, and keep only the outermost column or row of nodes that is not empty.
    let ids = [this.#root];
    let place = 0n;
    for (let level = this.#level; level > LEAF; level--) {
      const half = childrenInHalf(ids, side).length > 0 ? side : 1 - side;
      ids = [...new Set(childrenInHalf(ids, half))];
      place = 2n * place + BigInt(half);
    }
    const leaves = ids.map((id) => this.#node(id));
    /** @type {(rows: number[], at: number) => boolean} */
    const hasCellAt = (rows, at) =>
      axis === Y ? rows[at] !== 0 : rows.some((row) => (row >> at) & 1);
    const live = [0, 1, 2, 3, 4, 5, 6, 7].filter((at) =>
      leaves.some((leaf) => hasCellAt(leaf, at)),
    );
    return 8n * place + BigInt(side === FIRST ? live[0] : live[live.length - 1]);
  }

  /** The same cells under a root of twice the side. */
  #doubled() {
    const children = [0, 1, 2, 3].map((at) => {
      const parts = [0, 0, 0, 0];
      parts[3 - at] = this.#node(this.#root)[at];
      return this.#append(this.#level, parts);
    });
    return new Macrocell(this.#lines, this.#append(this.#level + 1, children), this.#level + 1);
  }

  /** @param {number} id */
  #node(id) {
    this.#parsed[id] ??= parseNode(this.#lines[id - 1] ?? "");
    return this.#parsed[id];
  }

  /**
   * Adds a node, and returns its id.
   * @param {number} level
   * @param {number[]} parts
   */
  #append(level, parts) {
    if (parts.every((part) => part === 0)) return 0;
    const line =
      level === LEAF ? parts.map(writeRow).join("") : [level, ...parts.slice(0, 4)].join(" ");
    return this.#lines.push(line);
  }
}

/**
 * The corner of the dot that holds a cell. Dots line up with the nodes.
 * @param {Point} cell
 * @param {number} shrink
 */
export function dotCorner({ x, y }, shrink) {
  const mask = -1n << BigInt(shrink);
  return { x: x & mask, y: ((y - 1n) & mask) + 1n };
}

/**
 * Which child of a node of this level holds a place.
 * @param {number} level
 * @param {bigint} x
 * @param {bigint} y
 */
function quarter(level, x, y) {
  const bit = BigInt(level - 1);
  return Number(((x >> bit) & 1n) + ((y >> bit) & 1n) * 2n);
}

/** @param {string} line */
function parseNode(line) {
  if (/^\d/.test(line)) return line.split(" ").slice(1).map(Number);
  const rows = [0, 0, 0, 0, 0, 0, 0, 0];
  let x = 0;
  let y = 0;
  for (const mark of line) {
    if (mark === "$") {
      x = 0;
      y++;
    } else {
      if (mark === "*") rows[y] |= 1 << x;
      x++;
    }
  }
  return rows;
}

/** @param {number} bits */
function writeRow(bits) {
  let row = "";
  for (let rest = bits; rest; rest >>= 1) row += rest & 1 ? "*" : ".";
  return `${row}$`;
}
