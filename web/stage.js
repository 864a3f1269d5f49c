// The canvas: what it shows, and what the pointer and the keyboard can do to it.

/** @import {Point} from "./areas.js" */
/** @import {Box} from "./camera.js" */
/** @import {Overlay, Stroke} from "./paint.js" */
import { Camera } from "./camera.js";
import { element, find, grouped, onClick } from "./dom.js";
import { applyEdit } from "./edits.js";
import { nearestLiveDot, paint } from "./paint.js";
import { hasCell, isGrid, shownArea, withCells } from "./state.js";
import { afterOthers } from "./tasks.js";
import { timeline } from "./timeline.js";

/** The side, in pixels, of the smallest cell that can be aimed at. */
const LEAST_DRAWING_SCALE = 2;
/** The side, in pixels, of the largest cell in a fitted view. */
const MOST_SCALE_ON_A_GRID = 64;
const MOST_SCALE_ON_THE_PLANE = 14;

export const canvas = find("canvas", HTMLCanvasElement);
export const camera = new Camera();
/** @type {Overlay} */
export const overlay = { strokes: new Set() };

let isPaintDue = false;
let wantsToDraw = true;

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

export function repaint() {
  if (isPaintDue) return;
  isPaintDue = true;
  requestAnimationFrame(() => {
    isPaintDue = false;
    paint(canvas, camera, timeline.state, overlay);
    element("cursor").textContent = describeCursor();
    showTool();
  });
}

/** @returns {Box} The part of the canvas between the upper and the lower tools. */
export function clearBox() {
  const canvasTop = canvas.getBoundingClientRect().top;
  let top = 0;
  for (const tools of document.querySelectorAll(".float.top")) {
    if (tools.checkVisibility()) {
      top = Math.max(top, tools.getBoundingClientRect().bottom - canvasTop);
    }
  }
  const bottom = element("zoom").getBoundingClientRect().top - canvasTop;
  return { left: 0, top, right: camera.width, bottom };
}

/** Shows the whole grid, or on the plane the whole pattern. */
export function fit() {
  const { state } = timeline;
  const mostScale = isGrid(state) ? MOST_SCALE_ON_A_GRID : MOST_SCALE_ON_THE_PLANE;
  camera.fit(shownArea(state), clearBox(), mostScale);
  repaint();
}

/** Scrolls the page to the canvas, since on a phone most buttons are below it. */
export function scrollToCanvas() {
  canvas.scrollIntoView({ block: "nearest" });
}

/**
 * Outlines a cell, or none.
 * @param {Point | undefined} cell
 */
export function pointAt(cell) {
  overlay.cursor = cell;
  repaint();
}

export function isNearEnoughToDraw() {
  return camera.scale >= LEAST_DRAWING_SCALE;
}

/** Whether dragging draws. If it does not, it pans. */
export function canDraw() {
  return wantsToDraw && isNearEnoughToDraw();
}

/**
 * Makes a stroke one edit, once the work before it is done. Until then it is only on show.
 * @param {Stroke} stroke
 */
export function draw(stroke) {
  if (stroke.cells.some((cell) => hasCell(timeline.state, cell))) {
    overlay.strokes.add(stroke);
    afterOthers(() => {
      overlay.strokes.delete(stroke);
      const drawn = withCells(timeline.state, stroke.cells, stroke.isLive);
      if (drawn !== timeline.state) applyEdit(drawn);
      repaint();
    });
  } else {
    overlay.strokes.delete(stroke);
  }
  repaint();
}

/**
 * Whether a cell is live on the screen, where strokes lie over the state.
 * @param {Point} cell
 */
export function looksLive(cell) {
  const stroke = [...overlay.strokes].findLast(({ cells }) =>
    cells.some(({ x, y }) => x === cell.x && y === cell.y),
  );
  return stroke?.isLive ?? timeline.state.cells.isLive(cell);
}

/**
 * Zooms about the middle. From far away it zooms in on the nearest live cells instead, since they
 * are too sparse to be hit by chance.
 * @param {number} factor
 */
function zoom(factor) {
  if (factor > 1 && !isNearEnoughToDraw()) {
    const aim = nearestLiveDot(camera, timeline.state);
    if (aim) camera.pan(camera.width / 2 - aim.left, camera.height / 2 - aim.top);
  }
  camera.zoom(factor);
  repaint();
}

function showTool() {
  const pencil = find("tool-draw", HTMLInputElement);
  pencil.disabled = !isNearEnoughToDraw();
  pencil.parentElement?.setAttribute("title", pencil.disabled ? "Zoom in to draw" : "");
  find(canDraw() ? "tool-draw" : "tool-pan", HTMLInputElement).checked = true;
  canvas.classList.toggle("draws", canDraw() && !overlay.piece);
}

/** Gives the camera the canvas's size. A fitted view is fitted again, as when a phone is turned. */
function measure() {
  const isResized = camera.width !== canvas.clientWidth || camera.height !== canvas.clientHeight;
  camera.width = canvas.clientWidth;
  camera.height = canvas.clientHeight;
  if (isResized && camera.isFitted) fit();
  repaint();
}

/** The cursor's cell in words. As in the API, a grid's coordinates count from its corner. */
function describeCursor() {
  const { cursor } = overlay;
  if (!cursor) return "";
  const { state } = timeline;
  const zero = isGrid(state) ? shownArea(state) : { x: 0n, y: 0n };
  const life = state.cells.isLive(cursor) ? "live" : "dead";
  return `x ${grouped(cursor.x - zero.x)} · y ${grouped(cursor.y - zero.y)} · ${life}`;
}
