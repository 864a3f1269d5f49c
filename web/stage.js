// The canvas: what it shows, and what the pointer and the keyboard can do to it.

/** @import {Point} from "./macrocell.js" */
import { Camera } from "./camera.js";
import { element, find, grouped, onClick } from "./dom.js";
import { paint } from "./paint.js";
import { isGrid, withCell } from "./state.js";
import { timeline } from "./timeline.js";

export const canvas = find("canvas", HTMLCanvasElement);
export const camera = new Camera();

/** @type {Point | undefined} */
let cursor;
let isPaintDue = false;

export function repaint() {
  if (isPaintDue) return;
  isPaintDue = true;
  requestAnimationFrame(() => {
    isPaintDue = false;
    paint(canvas, camera, timeline.state, cursor);
    element("place").textContent = describeCursor();
    canvas.classList.toggle("draws", canDraw());
  });
}

export function fit() {
  const { state } = timeline;
  camera.fit(state.area, isGrid(state) ? 64 : 14);
  repaint();
}

/** @param {number} factor */
export function zoom(factor) {
  camera.zoom(factor);
  repaint();
}

/** @param {Point | undefined} cell */
export function pointAt(cell) {
  cursor = cell;
  repaint();
}

/** Whether dragging draws. It pans instead where cells are too small to aim at. */
export function canDraw() {
  return find("tool-draw", HTMLInputElement).checked && camera.scale >= 2;
}

/**
 * @param {Point[]} cells
 * @param {boolean} isLive
 */
export function draw(cells, isLive) {
  const drawn = cells.reduce((state, cell) => withCell(state, cell, isLive), timeline.state);
  if (drawn !== timeline.state) timeline.begin(drawn);
}

export function setUpStage() {
  const measure = () => {
    [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
    repaint();
  };
  measure();
  new ResizeObserver(measure).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);
  element("tools").addEventListener("change", repaint);
  timeline.watch(repaint);
  onClick("zoom-in", () => zoom(2));
  onClick("zoom-out", () => zoom(1 / 2));
  onClick("fit", fit);
}

/** In the API's coordinates, which on a grid count from its corner. */
function describeCursor() {
  if (!cursor) return "";
  const { state } = timeline;
  const origin = isGrid(state) ? state.area : { x: 0n, y: 0n };
  const [x, y] = [cursor.x - origin.x, cursor.y - origin.y].map(grouped);
  return `x ${x} · y ${y} · ${state.cells.isLive(cursor) ? "live" : "dead"}`;
}
