// The canvas: what it shows, and what the pointer and the keyboard can do to it.

/** @import {Point} from "./macrocell.js" */
import { Camera } from "./camera.js";
import { element, find, grouped, onClick } from "./dom.js";
import { nearestLiveDot, paint } from "./paint.js";
import { hasCell, isGrid, shownArea, withCell } from "./state.js";
import { afterOthers } from "./tasks.js";
import { timeline } from "./timeline.js";

/** @typedef {{cells: Point[], isLive: boolean}} Stroke */

/** Smaller cells, in pixels, cannot be aimed at. */
const LEAST_DRAWING_SCALE = 2;

export const canvas = find("canvas", HTMLCanvasElement);
export const camera = new Camera();

/** @type {Point | undefined} */
let cursor;
let isPaintDue = false;
/** @type {Set<Stroke>} Those that are on show, and not yet in the state. */
export const strokes = new Set();
let wantsToDraw = true;

export function repaint() {
  if (isPaintDue) return;
  isPaintDue = true;
  requestAnimationFrame(() => {
    isPaintDue = false;
    paint(canvas, camera, timeline.state, { cursor, strokes });
    element("place").textContent = describeCursor();
    showTool();
  });
}

export function fit() {
  const { state } = timeline;
  const { top, bottom } = canvas.getBoundingClientRect();
  const boxes = (/** @type {string} */ selector) =>
    [...document.querySelectorAll(selector)].map((tools) => tools.getBoundingClientRect());
  const covered = {
    top: Math.max(0, ...boxes(".float.top").map((box) => box.bottom - top)),
    bottom: Math.max(0, ...boxes("div.float.bottom").map((box) => bottom - box.top)),
  };
  camera.fit(shownArea(state), isGrid(state) ? 64 : 14, covered);
  repaint();
}

/** Fits the view again if the pattern has left it, unless the user chose that view. */
export function follow({ always = false } = {}) {
  const area = shownArea(timeline.state);
  if ((always || camera.isFitted) && area.width > 0n && !camera.seesSomeOf(area)) fit();
}

/**
 * From far away it aims at live cells, which are too sparse to be hit by chance.
 * @param {number} factor
 */
function zoom(factor) {
  const isFar = factor > 1 && camera.scale < LEAST_DRAWING_SCALE;
  const aim = isFar ? nearestLiveDot(camera, timeline.state) : undefined;
  if (aim) camera.pan(camera.width / 2 - aim.left, camera.height / 2 - aim.top);
  camera.zoom(factor);
  repaint();
}

/** @param {Point | undefined} cell */
export function pointAt(cell) {
  cursor = cell;
  repaint();
}

export function isNearEnoughToDraw() {
  return camera.scale >= LEAST_DRAWING_SCALE;
}

/** Whether dragging draws, and does not pan. */
export function canDraw() {
  return wantsToDraw && isNearEnoughToDraw();
}

/**
 * Makes a stroke one edit, once the work before it is done. Until then it is only on show.
 * @param {Stroke} stroke
 */
export function draw(stroke) {
  if (stroke.cells.some((cell) => hasCell(timeline.state, cell))) {
    strokes.add(stroke);
    afterOthers(() => {
      strokes.delete(stroke);
      const { state } = timeline;
      const drawn = stroke.cells.reduce(
        (state, cell) => withCell(state, cell, stroke.isLive),
        state,
      );
      if (drawn !== state) timeline.edit(drawn);
      repaint();
    });
  } else {
    strokes.delete(stroke);
  }
  repaint();
}

/**
 * Whether a cell is live on the screen.
 * @param {Point} cell
 */
export function looksLive(cell) {
  const over = [...strokes].findLast(({ cells }) =>
    cells.some(({ x, y }) => x === cell.x && y === cell.y),
  );
  return over?.isLive ?? timeline.state.cells.isLive(cell);
}

function showTool() {
  const pencil = find("tool-draw", HTMLInputElement);
  pencil.disabled = !isNearEnoughToDraw();
  pencil.parentElement?.setAttribute("title", pencil.disabled ? "Zoom in to draw" : "");
  find(canDraw() ? "tool-draw" : "tool-pan", HTMLInputElement).checked = true;
  canvas.classList.toggle("draws", canDraw());
}

/** A view that was fitted to another size is fitted again, as when a phone is turned. */
function measure() {
  const isResized = camera.width !== canvas.clientWidth || camera.height !== canvas.clientHeight;
  [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
  if (isResized && camera.isFitted) fit();
  repaint();
}

export function setUpStage() {
  measure();
  new ResizeObserver(measure).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);
  element("tools").addEventListener("change", () => {
    wantsToDraw = find("tool-draw", HTMLInputElement).checked;
    repaint();
  });
  timeline.watch(repaint);
  onClick("zoom-in", () => zoom(2));
  onClick("zoom-out", () => zoom(1 / 2));
  onClick("fit", fit);
}

/** In the API's coordinates, which on a grid count from its corner. */
function describeCursor() {
  if (!cursor) return "";
  const { state } = timeline;
  const origin = isGrid(state) ? shownArea(state) : { x: 0n, y: 0n };
  const [x, y] = [cursor.x - origin.x, cursor.y - origin.y].map(grouped);
  return `x ${x} · y ${y} · ${state.cells.isLive(cursor) ? "live" : "dead"}`;
}
