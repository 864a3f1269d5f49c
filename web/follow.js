// Keeps the pattern in sight when the state changes, and keeps the user's zoom wherever it can.

/** @import {Area} from "./areas.js" */
/** @import {State} from "./state.js" */
import { isEmpty } from "./areas.js";
import { camera, clearBox, fit } from "./stage.js";
import { isGrid, sameSurface } from "./state.js";
import { timeline } from "./timeline.js";

/** The width and height, in pixels, below which a pattern is only a dot. */
const DOT_PIXELS = 4;

/**
 * Makes a small change of the state, such as one generation. If the pattern leaves the view, the
 * view goes after it.
 * @param {() => void} change
 */
export function followStep(change) {
  const before = timeline.state;
  change();
  follow(before);
}

/**
 * Makes any change of the state, such as a jump or an undo. It is like `followStep`, but also fits
 * the view again if the old zoom no longer suits the pattern.
 * @param {() => void} change
 */
export function followLeap(change) {
  const before = timeline.state;
  change();
  if (needsFit(before.cells.bounds(), timeline.state.cells.bounds())) fit();
  else follow(before);
}

/** @param {State} before */
function follow(before) {
  const { state } = timeline;
  if (!sameSurface(state, before)) return fit();
  const oldArea = before.cells.bounds();
  const area = state.cells.bounds();
  if (isEmpty(oldArea) || isEmpty(area)) return;
  const was = sightOf(oldArea);
  const is = sightOf(area);
  // A small pattern is followed as soon as any of it is hidden. A large one may only be growing.
  const isSlippingOut = is.isSmall && was.isWhollySeen && !is.isWhollySeen;
  const isGone = was.isPartlySeen && !is.isPartlySeen;
  if (isSlippingOut || isGone) camera.centre(area, clearBox());
}

/**
 * @param {Area} oldArea The bounds of the live cells before the change.
 * @param {Area} area Their bounds after it.
 */
function needsFit(oldArea, area) {
  if (isEmpty(area)) return false;
  if (isEmpty(oldArea)) return !sightOf(area).isPartlySeen;
  if (sightOf(area).isDot && !sightOf(oldArea).isDot) return true;
  if (!camera.isFitted || isGrid(timeline.state)) return false;
  // The margin lets a small pattern change freely, as by the undoing of a stroke.
  const extentOf = (/** @type {Area} */ { width, height }) => Number(width + height) + 64;
  const growth = Math.abs(extentOf(area) - extentOf(oldArea));
  const distance = Math.hypot(Number(area.x - oldArea.x), Number(area.y - oldArea.y));
  return growth + distance > Math.min(extentOf(area), extentOf(oldArea));
}

/**
 * How an area appears in the part of the canvas that no tool covers.
 * @param {Area} area
 */
function sightOf(area) {
  const { left, top, right, bottom } = camera.boxOf(area);
  const clear = clearBox();
  const width = Number(area.width) * camera.scale;
  const height = Number(area.height) * camera.scale;
  return {
    isWhollySeen:
      left >= clear.left && top >= clear.top && right <= clear.right && bottom <= clear.bottom,
    isPartlySeen:
      right > clear.left && bottom > clear.top && left < clear.right && top < clear.bottom,
    isSmall: width < (clear.right - clear.left) / 2 && height < (clear.bottom - clear.top) / 2,
    isDot: Math.max(width, height) < DOT_PIXELS,
  };
}
