// A piece: a pattern that floats over the board while the user aims it.

/** @import {Area, Point, Size} from "./areas.js" */

/**
 * @typedef {object} Shape
 * @property {Point[]} cells The live cells, counted from the top-left corner of their bounds.
 * @property {Point} middle The cell of the board that lies under the middle of the bounds.
 */

/** @typedef {Shape & Size} Piece */

/**
 * The part of the board that a piece covers.
 * @param {Piece} piece
 * @returns {Area}
 */
export function areaOf({ middle, width, height }) {
  return { x: middle.x - width / 2n, y: middle.y - height / 2n, width, height };
}

/**
 * The cells of the board that lie under a piece's live cells.
 * @param {Piece} piece
 * @returns {Point[]}
 */
export function cellsUnder(piece) {
  const corner = areaOf(piece);
  return piece.cells.map(({ x, y }) => ({ x: corner.x + x, y: corner.y + y }));
}

/**
 * A piece turned clockwise by a quarter.
 * @param {Piece} piece
 * @returns {Piece}
 */
export function turned({ cells, middle, width, height }) {
  return {
    cells: cells.map(({ x, y }) => ({ x: height - 1n - y, y: x })),
    middle,
    width: height,
    height: width,
  };
}

/**
 * A piece with its left and right exchanged.
 * @param {Piece} piece
 * @returns {Piece}
 */
export function mirrored(piece) {
  return { ...piece, cells: piece.cells.map(({ x, y }) => ({ x: piece.width - 1n - x, y })) };
}
