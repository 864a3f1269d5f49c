// Draws a state on the canvas, in the style sheet's colours.

/** @import {Camera} from "./camera.js" */
/** @import {Point} from "./macrocell.js" */
/** @import {Stroke} from "./stage.js" */
/** @import {State} from "./state.js" */
import { dotCorner } from "./macrocell.js";
import { hasCell, hasSeams, isGrid } from "./state.js";

/** From this many pixels a cell, cells are separate tiles on ruled paper. */
const TILE_SCALE = 7;
/** So few dots are drawn larger, or they would be missed. */
const [FEW_DOTS, FEW_DOTS_SIDE] = [200, 4];

const bitmap = document.createElement("canvas");

/** @param {string} name */
export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {State} state
 * @param {{cursor?: Point, strokes: Iterable<Stroke>}} overlay
 */
export function paint(canvas, camera, state, { cursor, strokes }) {
  const pen = penOf(canvas);
  // Setting the size also clears the canvas and the pen.
  canvas.width = Math.round(camera.width * devicePixelRatio);
  canvas.height = Math.round(camera.height * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  paintPaper(pen, camera, state);
  (camera.scale >= TILE_SCALE ? paintTiles : paintDots)(pen, camera, state);
  for (const { cells, isLive } of strokes) {
    pen.fillStyle = colour(isLive ? "live" : "dead");
    for (const cell of cells.filter((cell) => hasCell(state, cell))) {
      const { left, top } = camera.placeOf(cell);
      pen.fillRect(left + 1, top + 1, camera.scale - 1, camera.scale - 1);
    }
  }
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
  const { width, height } = state;
  /** @type {(cell: Point) => number[]} */
  const nearScreen = (cell) => {
    const { left, top } = camera.placeOf(cell);
    return [clamp(left, -9, camera.width + 9), clamp(top, -9, camera.height + 9)];
  };
  const [across, down] = [width, height].map((side) => side || (isGrid(state) ? 0n : 1n << 99n));
  const [x, y] = [-(across / 2n), -(down / 2n)];
  const [left, top, right, bottom] = [
    ...nearScreen({ x, y }),
    ...nearScreen({ x: x + across, y: y + down }),
  ];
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
  /** @type {number[][]} */
  const first = [];
  state.cells.forEachDot(corner, dots, (column, row) => {
    const alpha = 4 * (row * columns + column) + 3;
    if (!image.data[alpha] && first.length <= FEW_DOTS) first.push([column + 0.5, row + 0.5]);
    image.data[alpha] = 255;
  });
  [bitmap.width, bitmap.height] = [columns, rows];
  const stencil = penOf(bitmap);
  stencil.putImageData(image, 0, 0);
  stencil.globalCompositeOperation = "source-in";
  stencil.fillStyle = colour("live");
  stencil.fillRect(0, 0, columns, rows);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(bitmap, left, top, columns * side, rows * side);
  if (first.length > FEW_DOTS || camera.scale >= 1) return;
  pen.fillStyle = colour("live");
  for (const [column, row] of first) {
    const [x, y] = [left + column * side, top + row * side].map((at) => at - FEW_DOTS_SIDE / 2);
    pen.fillRect(x, y, FEW_DOTS_SIDE, FEW_DOTS_SIDE);
  }
}

/**
 * The place of the live dot that is nearest to the middle of the screen, if there is any.
 * @param {Camera} camera
 * @param {State} state
 */
export function nearestLiveDot(camera, state) {
  const { corner, dots, left, top, side } = visibleDots(camera);
  /** @type {{left: number, top: number, distance: number} | undefined} */
  let nearest;
  state.cells.forEachDot(corner, dots, (column, row) => {
    const place = { left: left + (column + 0.5) * side, top: top + (row + 0.5) * side };
    const distance = Math.hypot(place.left - camera.width / 2, place.top - camera.height / 2);
    if (distance < (nearest?.distance ?? Infinity)) nearest = { ...place, distance };
  });
  return nearest;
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
