// Draws a state on the canvas, in the style sheet's colours.

/** @import {Point} from "./areas.js" */
/** @import {Camera, Place} from "./camera.js" */
/** @import {Piece} from "./piece.js" */
/** @import {State} from "./state.js" */
import { dotCorner } from "./macrocell.js";
import { areaOf, cellsUnder } from "./piece.js";
import { hasCell, hasSeams } from "./state.js";

/** @typedef {{cells: Point[], isLive: boolean}} Stroke Cells that one drag makes live or dead. */

/**
 * What is drawn over the state, and is no part of it.
 * @typedef {object} Overlay
 * @property {Set<Stroke>} strokes The strokes that are not yet in the state.
 * @property {Piece} [piece] The pattern that is about to be placed.
 * @property {Point} [cursor] The cell to outline.
 */

/** The side, in pixels, from which cells are separate tiles on ruled paper. */
const TILE_SCALE = 7;
/** Up to this many dots are drawn larger, or they would be missed. */
const FEW_DOTS = 200;
const LARGE_DOT_PIXELS = 4;
/** A length in cells that reaches past the screen at any zoom. */
const ENDLESS = 1n << 99n;
/** How far beyond the canvas, in pixels, the edge of a larger surface is drawn. */
const OFF_SCREEN_PIXELS = 9;

const bitmap = document.createElement("canvas");

/** @param {string} name */
export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {State} state
 * @param {Overlay} overlay
 */
export function paint(canvas, camera, state, { strokes, piece, cursor }) {
  const pen = penOf(canvas);
  // Setting the size also clears the canvas and the pen.
  canvas.width = Math.round(camera.width * devicePixelRatio);
  canvas.height = Math.round(camera.height * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  paintPaper(pen, camera, state);
  if (camera.scale >= TILE_SCALE) paintTiles(pen, camera, state);
  else paintDots(pen, camera, state);
  for (const { cells, isLive } of strokes) {
    const onSurface = cells.filter((cell) => hasCell(state, cell));
    pen.fillStyle = colour(isLive ? "live" : "dead");
    paintCells(pen, camera, onSurface);
  }
  if (piece) paintPiece(pen, camera, piece);
  if (cursor) {
    const { left, top } = camera.placeOf(cursor);
    pen.strokeStyle = colour("text");
    pen.lineWidth = 1.5;
    pen.beginPath();
    pen.roundRect(left, top, camera.scale, camera.scale, camera.scale / 5);
    pen.stroke();
  }
}

/**
 * Fills some cells in the pen's colour.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Point[]} cells
 */
function paintCells(pen, camera, cells) {
  const side = Math.max(camera.scale - 1, 1);
  for (const cell of cells) {
    const { left, top } = camera.placeOf(cell);
    pen.fillRect(left + 1, top + 1, side, side);
  }
}

/**
 * Draws a piece in a colour of its own, with a dashed frame.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Piece} piece
 */
function paintPiece(pen, camera, piece) {
  const margin = 4;
  const { left, top, right, bottom } = camera.boxOf(areaOf(piece));
  pen.fillStyle = colour("piece");
  paintCells(pen, camera, cellsUnder(piece));
  pen.strokeStyle = colour("piece");
  pen.setLineDash([4, 3]);
  pen.strokeRect(left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin);
  pen.setLineDash([]);
}

/**
 * Draws the surface: its colour, its ruling and its edge. An edge that is a seam is dashed.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {State} state
 */
function paintPaper(pen, camera, state) {
  const width = state.width || ENDLESS;
  const height = state.height || ENDLESS;
  const box = camera.boxOf({ x: -(width / 2n), y: -(height / 2n), width, height });
  const left = nearScreen(box.left, camera.width);
  const right = nearScreen(box.right, camera.width);
  const top = nearScreen(box.top, camera.height);
  const bottom = nearScreen(box.bottom, camera.height);
  pen.fillStyle = colour("dead");
  pen.fillRect(left, top, right - left, bottom - top);

  if (camera.scale >= TILE_SCALE) {
    const first = camera.placeOf(camera.cellAt(0, 0));
    const thickness = 1 / devicePixelRatio;
    pen.fillStyle = colour("ruling");
    for (let at = first.left; at < right; at += camera.scale) {
      if (at > left) pen.fillRect(snap(at), top, thickness, bottom - top);
    }
    for (let at = first.top; at < bottom; at += camera.scale) {
      if (at > top) pen.fillRect(left, snap(at), right - left, thickness);
    }
  }
  if (state.topology !== "unbounded") {
    pen.strokeStyle = colour("muted");
    pen.setLineDash(hasSeams(state) ? [6, 5] : []);
    pen.strokeRect(
      snap(left) - 0.5,
      snap(top) - 0.5,
      snap(right - left) + 2,
      snap(bottom - top) + 2,
    );
    pen.setLineDash([]);
  }
}

/**
 * Draws each live cell as a tile with round corners.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {State} state
 */
function paintTiles(pen, camera, state) {
  const { corner, dots, left, top, side } = visibleDots(camera);
  const gap = 1 + Math.floor(side / 24);
  pen.fillStyle = colour("live");
  state.cells.forEachDot(corner, dots, (column, row) => {
    const x = snap(left + column * side);
    const y = snap(top + row * side);
    const width = snap(left + (column + 1) * side) - x;
    const height = snap(top + (row + 1) * side) - y;
    pen.beginPath();
    pen.roundRect(x + gap, y + gap, width - 2 * gap + 1, height - 2 * gap + 1, side / 6);
    pen.fill();
  });
}

/**
 * Draws the live cells as a bitmap, which is far quicker than tiles.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {State} state
 */
function paintDots(pen, camera, state) {
  const { corner, dots, left, top, side } = visibleDots(camera);
  const { columns, rows } = dots;
  const image = new ImageData(columns, rows);
  /** @type {Place[]} */
  const firstDots = [];
  state.cells.forEachDot(corner, dots, (column, row) => {
    const alpha = 4 * (row * columns + column) + 3;
    if (!image.data[alpha] && firstDots.length <= FEW_DOTS) {
      firstDots.push({ left: left + (column + 0.5) * side, top: top + (row + 0.5) * side });
    }
    image.data[alpha] = 255;
  });
  bitmap.width = columns;
  bitmap.height = rows;
  const stencil = penOf(bitmap);
  stencil.putImageData(image, 0, 0);
  stencil.globalCompositeOperation = "source-in";
  stencil.fillStyle = colour("live");
  stencil.fillRect(0, 0, columns, rows);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(bitmap, left, top, columns * side, rows * side);

  if (firstDots.length > FEW_DOTS || camera.scale >= 1) return;
  const half = LARGE_DOT_PIXELS / 2;
  pen.fillStyle = colour("live");
  for (const dot of firstDots) {
    pen.fillRect(dot.left - half, dot.top - half, LARGE_DOT_PIXELS, LARGE_DOT_PIXELS);
  }
}

/**
 * The place of the live dot that is nearest to the middle of the screen, if there is any.
 * @param {Camera} camera
 * @param {State} state
 */
export function nearestLiveDot(camera, state) {
  const { corner, dots, left, top, side } = visibleDots(camera);
  /** @type {Place | undefined} */
  let nearest;
  let leastDistance = Infinity;
  state.cells.forEachDot(corner, dots, (column, row) => {
    const place = { left: left + (column + 0.5) * side, top: top + (row + 0.5) * side };
    const distance = Math.hypot(place.left - camera.width / 2, place.top - camera.height / 2);
    if (distance < leastDistance) {
      nearest = place;
      leastDistance = distance;
    }
  });
  return nearest;
}

/**
 * The dots that cover the screen. A dot is one cell, or a square of cells if a cell is smaller than
 * a pixel. `side`, `left` and `top` are in pixels.
 * @param {Camera} camera
 */
function visibleDots(camera) {
  const shrink = Math.max(0, Math.ceil(-Math.log2(camera.scale)));
  const side = camera.scale * 2 ** shrink;
  const corner = dotCorner(camera.cellAt(0, 0), shrink);
  const columns = Math.ceil(camera.width / side) + 1;
  const rows = Math.ceil(camera.height / side) + 1;
  return { corner, side, dots: { shrink, columns, rows }, ...camera.placeOf(corner) };
}

/** @param {HTMLCanvasElement} canvas */
function penOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * Rounds to a whole pixel of the device.
 * @param {number} pixels
 */
function snap(pixels) {
  return Math.round(pixels * devicePixelRatio) / devicePixelRatio;
}

/**
 * Brings a coordinate to at most a little beyond the canvas, since a pen cannot draw far away.
 * @param {number} pixels
 * @param {number} canvasSide
 */
function nearScreen(pixels, canvasSide) {
  return Math.min(Math.max(pixels, -OFF_SCREEN_PIXELS), canvasSide + OFF_SCREEN_PIXELS);
}
