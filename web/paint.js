// Draws a state on the canvas, in the style sheet's colours.

/** @import {Camera} from "./camera.js" */
/** @import {Point} from "./macrocell.js" */
/** @import {State} from "./state.js" */
import { dotCorner } from "./macrocell.js";
import { isGrid } from "./state.js";

/** From this many pixels a cell, cells are separate tiles on ruled paper. */
const TILE_SCALE = 7;

const bitmap = document.createElement("canvas");

/** @param {string} name */
export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {State} state
 * @param {Point} [cursor]
 */
export function paint(canvas, camera, state, cursor) {
  const pen = penOf(canvas);
  // Setting the size also clears the canvas and the pen.
  canvas.width = Math.round(camera.width * devicePixelRatio);
  canvas.height = Math.round(camera.height * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  paintPaper(pen, camera, state);
  (camera.scale >= TILE_SCALE ? paintTiles : paintDots)(pen, camera, state);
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
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {State} state
 */
function paintPaper(pen, camera, state) {
  const { x, y, width, height } = state.area;
  /** @type {(cell: Point) => number[]} */
  const nearScreen = (cell) => {
    const { left, top } = camera.placeOf(cell);
    return [clamp(left, -9, camera.width + 9), clamp(top, -9, camera.height + 9)];
  };
  const [left, top, right, bottom] = isGrid(state)
    ? [...nearScreen({ x, y }), ...nearScreen({ x: x + width, y: y + height })]
    : [0, 0, camera.width, camera.height];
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
  if (isGrid(state)) {
    pen.strokeStyle = colour("muted");
    pen.setLineDash(state.topology === "torus" ? [6, 5] : []);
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
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {State} state
 */
function paintTiles(pen, camera, state) {
  const { corner, dots, left, top, side } = visibleDots(camera);
  const gap = 1 + Math.floor(side / 24);
  pen.fillStyle = colour("live");
  state.cells.forEachDot(corner, dots, (column, row) => {
    const [x, y] = [snap(left + column * side), snap(top + row * side)];
    const [right, bottom] = [snap(left + (column + 1) * side), snap(top + (row + 1) * side)];
    pen.beginPath();
    pen.roundRect(x + gap, y + gap, right - x - 2 * gap + 1, bottom - y - 2 * gap + 1, side / 6);
    pen.fill();
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {State} state
 */
function paintDots(pen, camera, state) {
  const { corner, dots, left, top, side } = visibleDots(camera);
  const { columns, rows } = dots;
  const image = new ImageData(columns, rows);
  state.cells.forEachDot(corner, dots, (column, row) => {
    image.data[4 * (row * columns + column) + 3] = 255;
  });
  [bitmap.width, bitmap.height] = [columns, rows];
  const stencil = penOf(bitmap);
  stencil.putImageData(image, 0, 0);
  stencil.globalCompositeOperation = "source-in";
  stencil.fillStyle = colour("live");
  stencil.fillRect(0, 0, columns, rows);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(bitmap, left, top, columns * side, rows * side);
}

/**
 * Covers the screen with dots of a pixel or more: single cells, or squares of them.
 * @param {Camera} camera
 */
function visibleDots(camera) {
  const shrink = Math.max(0, Math.ceil(-Math.log2(camera.scale)));
  const side = camera.scale * 2 ** shrink;
  const corner = dotCorner(camera.cellAt(0, 0), shrink);
  const [columns, rows] = [camera.width, camera.height].map((span) => Math.ceil(span / side) + 1);
  return { corner, side, dots: { shrink, columns, rows }, ...camera.placeOf(corner) };
}

/** @param {HTMLCanvasElement} canvas */
function penOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** @type {(pixels: number) => number} */
const snap = (pixels) => Math.round(pixels * devicePixelRatio) / devicePixelRatio;

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
