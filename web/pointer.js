// Mouse, pen and touch on the canvas. One pointer draws, moves a piece or pans, and two pinch.

/** @import {Point} from "./areas.js" */
/** @import {Place} from "./camera.js" */
/** @import {Stroke} from "./paint.js" */
import { contains } from "./areas.js";
import { areaOf } from "./piece.js";
import { movePieceTo } from "./placing.js";
import { camera, canDraw, canvas, draw, looksLive, overlay, pointAt, repaint } from "./stage.js";
import { hasCell } from "./state.js";
import { stopRun } from "./tasks.js";
import { timeline } from "./timeline.js";

/**
 * What a single pointer does between its press and its release.
 * @typedef {object} Drag
 * @property {(from: Place, to: Place) => void} move
 * @property {() => void} [finish] Called at the release.
 * @property {() => void} [abandon] Called instead if the drag turns out to be part of a pinch.
 */

/** How far a pointer may slip, in pixels, in what still counts as a tap. */
const TAP_PIXELS = 5;

/**
 * The places of the pointers that are down, by their ids.
 * @type {Map<number, Place>}
 */
const pressed = new Map();
/**
 * The drag under way. Without one, a pointer that is down pans.
 * @type {Drag | undefined}
 */
let drag;

export function setUpPointer() {
  canvas.addEventListener("pointerdown", press);
  canvas.addEventListener("pointermove", move);
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", (event) => {
    abandonDrag();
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
  abandonDrag();
  if (pressed.size > 1 || event.button !== 0 || event.shiftKey) return;
  if (overlay.piece) {
    drag = pieceDrag(place, overlay.piece.middle);
  } else if (canDraw()) {
    drag = strokeDrag(place);
    // A finger may yet be joined by another, and a pinch does not pause the play.
    if (event.pointerType !== "touch" && hasCell(timeline.state, cellAt(place))) stopRun();
  }
  repaint();
}

/** @param {PointerEvent} event */
function move(event) {
  const from = pressed.get(event.pointerId);
  const to = placeOf(event);
  pointAt(canDraw() && !overlay.piece ? cellAt(to) : undefined);
  if (!from) return;
  const other = [...pressed.values()].find((place) => place !== from);
  pressed.set(event.pointerId, to);
  if (drag) {
    drag.move(from, to);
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
  drag?.finish?.();
  drag = undefined;
}

function abandonDrag() {
  drag?.abandon?.();
  drag = undefined;
  repaint();
}

/**
 * A drag that draws. If its first cell is live, it erases.
 * @param {Place} start
 * @returns {Drag}
 */
function strokeDrag(start) {
  const { scale } = camera;
  /** @type {Stroke} */
  const stroke = { cells: [cellAt(start)], isLive: !looksLive(cellAt(start)) };
  overlay.strokes.add(stroke);
  return {
    move(from, to) {
      // After a zoom, the same move of the hand could cross any number of cells.
      if (camera.scale !== scale) return;
      stroke.cells.push(...placesBetween(from, to).filter(isOnCanvas).map(cellAt));
    },
    finish: () => draw(stroke),
    abandon: () => overlay.strokes.delete(stroke),
  };
}

/**
 * A drag that moves the piece. It may start anywhere, so that a finger need not hide the piece.
 * A tap beside the piece brings the piece there.
 * @param {Place} start
 * @param {Point} middle The piece's middle at the start.
 * @returns {Drag}
 */
function pieceDrag(start, middle) {
  const first = cellAt(start);
  let isTap = true;
  return {
    move(_from, to) {
      if (distance(start, to) > TAP_PIXELS) isTap = false;
      if (isTap || !isOnCanvas(to)) return;
      const cell = cellAt(to);
      movePieceTo({ x: middle.x + cell.x - first.x, y: middle.y + cell.y - first.y });
    },
    finish() {
      if (!isTap || !overlay.piece) return;
      const isOnPiece = contains(areaOf(overlay.piece), { ...first, width: 1n, height: 1n });
      if (!isOnPiece) movePieceTo(first);
    },
    abandon: () => movePieceTo(middle),
  };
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
 * Places along a line, at most one cell apart.
 * @param {Place} from
 * @param {Place} to
 * @returns {Place[]}
 */
function placesBetween(from, to) {
  const right = to.left - from.left;
  const down = to.top - from.top;
  const steps = Math.ceil(Math.max(Math.abs(right), Math.abs(down), 1) / camera.scale);
  return Array.from({ length: steps }, (_, step) => ({
    left: to.left - (right * step) / steps,
    top: to.top - (down * step) / steps,
  }));
}

/** @param {Place} place */
function isOnCanvas({ left, top }) {
  return left >= 0 && top >= 0 && left < camera.width && top < camera.height;
}

/** @param {Place} place */
function cellAt({ left, top }) {
  return camera.cellAt(left, top);
}

/**
 * @param {Place} one
 * @param {Place} other
 */
function distance(one, other) {
  return Math.hypot(one.left - other.left, one.top - other.top);
}

/**
 * @param {MouseEvent} event
 * @returns {Place}
 */
function placeOf({ clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return { left: clientX - left, top: clientY - top };
}
