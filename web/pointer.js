// Mouse, pen and touch on the canvas: one pointer draws or pans, and two pinch.

/** @import {Stroke} from "./stage.js" */
import { camera, canDraw, canvas, draw, looksLive, pointAt, repaint, strokes } from "./stage.js";
import { hasCell } from "./state.js";
import { stopRun } from "./tasks.js";
import { timeline } from "./timeline.js";

/** @typedef {{left: number, top: number}} Place */

/** @type {Map<number, Place>} */
const pressed = new Map();
/**
 * The stroke being drawn. Its first cell decides whether it draws or erases.
 * @type {Stroke | undefined}
 */
let stroke;
/** The camera's, when the stroke began. */
let strokeScale = 0;

export function setUpPointer() {
  canvas.addEventListener("pointerdown", press);
  canvas.addEventListener("pointermove", move);
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", (event) => {
    dropStroke();
    release(event);
  });
  canvas.addEventListener("pointerleave", () => pointAt(undefined));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", turnWheel, { passive: false });
}

/** @param {PointerEvent} event */
function press(event) {
  const place = placeOf(event);
  canvas.setPointerCapture(event.pointerId);
  pressed.set(event.pointerId, place);
  // The first finger of a pinch was not meant to draw.
  dropStroke();
  const draws = pressed.size === 1 && event.button === 0 && !event.shiftKey && canDraw();
  if (!draws) return;
  const cell = camera.cellAt(place.left, place.top);
  stroke = { cells: [cell], isLive: !looksLive(cell) };
  strokeScale = camera.scale;
  strokes.add(stroke);
  repaint();
  // A finger may yet be joined by another, and a pinch does not pause.
  if (event.pointerType !== "touch" && hasCell(timeline.state, cell)) stopRun();
}

function dropStroke() {
  if (stroke) strokes.delete(stroke);
  stroke = undefined;
  repaint();
}

/** @param {PointerEvent} event */
function move(event) {
  // A zoom ends a stroke, or the same move of the hand could cross any number of cells.
  if (stroke && camera.scale !== strokeScale) release(event);
  const [from, to] = [pressed.get(event.pointerId), placeOf(event)];
  pointAt(canDraw() ? camera.cellAt(to.left, to.top) : undefined);
  if (!from) return;
  const other = [...pressed.values()].find((place) => place !== from);
  pressed.set(event.pointerId, to);
  if (stroke) {
    stroke.cells.push(...cellsBetween(from, to));
  } else if (other) {
    camera.pan((to.left - from.left) / 2, (to.top - from.top) / 2);
    const factor = (distance(to, other) || 1) / (distance(from, other) || 1);
    camera.zoom(factor, (to.left + other.left) / 2, (to.top + other.top) / 2);
  } else {
    camera.pan(to.left - from.left, to.top - from.top);
  }
}

/** @param {PointerEvent} event */
function release(event) {
  pressed.delete(event.pointerId);
  if (stroke) draw(stroke);
  stroke = undefined;
}

/** @param {WheelEvent} event */
function turnWheel(event) {
  event.preventDefault();
  const { left, top } = placeOf(event);
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
  // A pinch on a touchpad comes as small turns with Ctrl held.
  camera.zoom(2 ** (-pixels / (event.ctrlKey ? 80 : 300)), left, top);
  repaint();
}

/**
 * @param {Place} from
 * @param {Place} to
 */
function cellsBetween(from, to) {
  const [right, down] = [to.left - from.left, to.top - from.top];
  const steps = Math.ceil(Math.max(Math.abs(right), Math.abs(down), 1) / camera.scale);
  return Array.from({ length: steps }, (_, step) =>
    camera.cellAt(to.left - (right * step) / steps, to.top - (down * step) / steps),
  );
}

/** @type {(one: Place, other: Place) => number} */
const distance = (one, other) => Math.hypot(one.left - other.left, one.top - other.top);

/** @param {MouseEvent} event */
function placeOf({ clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return { left: clientX - left, top: clientY - top };
}
