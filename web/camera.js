// Which cells are where on the screen. The centre is a BigInt, so it is exact anywhere on the plane.

/** @import {Area, Point} from "./areas.js" */
import { max, min } from "./areas.js";

/** The bits of the centre's coordinates that lie after the binary point. */
const FRACTION = 10n;
const UNITS_PER_CELL = 2 ** Number(FRACTION);
/** The largest coordinate that the server takes, in the centre's units. */
const FARTHEST = (4n * 10n ** 18n) << FRACTION;
const LEAST_SCALE = 2 ** -56;
const MOST_SCALE = 80;

/** @typedef {{left: number, top: number}} Place A point of the canvas, in CSS pixels. */
/** @typedef {Place & {right: number, bottom: number}} Box A rectangle of the canvas. */
/** @typedef {Point & Pick<Camera, "scale" | "width" | "height" | "isFitted">} View */

export class Camera {
  /** The side of a cell, in CSS pixels. */
  scale = 16;
  /** The size of the canvas, in CSS pixels. */
  width = 1;
  height = 1;
  /** Whether the user has left the view alone since it was fitted. */
  isFitted = false;
  #x = 0n;
  #y = 0n;

  /** @returns {View} The camera's settings, for storage. */
  get view() {
    const { scale, width, height, isFitted } = this;
    return { x: this.#x, y: this.#y, scale, width, height, isFitted };
  }

  set view({ x, y, ...rest }) {
    this.#x = x;
    this.#y = y;
    Object.assign(this, rest);
  }

  /**
   * @param {number} left
   * @param {number} top
   * @returns {Point}
   */
  cellAt(left, top) {
    return {
      x: (this.#x + this.#units(left - this.width / 2)) >> FRACTION,
      y: (this.#y + this.#units(top - this.height / 2)) >> FRACTION,
    };
  }

  /** The cell in the middle of the canvas. */
  middleCell() {
    return this.cellAt(this.width / 2, this.height / 2);
  }

  /**
   * The place of a cell's top-left corner.
   * @param {Point} cell
   * @returns {Place}
   */
  placeOf({ x, y }) {
    return {
      left: (Number((x << FRACTION) - this.#x) / UNITS_PER_CELL) * this.scale + this.width / 2,
      top: (Number((y << FRACTION) - this.#y) / UNITS_PER_CELL) * this.scale + this.height / 2,
    };
  }

  /**
   * @param {Area} area
   * @returns {Box}
   */
  boxOf({ x, y, width, height }) {
    const end = this.placeOf({ x: x + width, y: y + height });
    return { ...this.placeOf({ x, y }), right: end.left, bottom: end.top };
  }

  /**
   * Drags the cells by some pixels.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.isFitted = false;
    this.#x = inRange(this.#x - this.#units(right));
    this.#y = inRange(this.#y - this.#units(down));
  }

  /**
   * Zooms about a place, which stays where it is.
   * @param {number} factor
   */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const right = left - this.width / 2;
    const down = top - this.height / 2;
    this.pan(-right, -down);
    this.scale = Math.min(Math.max(this.scale * factor, LEAST_SCALE), MOST_SCALE);
    this.pan(right, down);
  }

  /**
   * Brings an area to the middle of a box, and keeps the zoom.
   * @param {Area} area
   * @param {Box} box It spans the canvas's width.
   */
  centre({ x, y, width, height }, box) {
    const down = Math.round((box.top + box.bottom - this.height) / 2);
    this.#x = inRange((2n * x + width) << (FRACTION - 1n));
    this.#y = inRange(((2n * y + height) << (FRACTION - 1n)) - this.#units(down));
  }

  /**
   * Zooms and pans so that an area fills most of a box.
   * @param {Area} area
   * @param {Box} box It spans the canvas's width.
   * @param {number} mostScale
   */
  fit(area, box, mostScale) {
    const scale = Math.min(
      (0.86 * this.width) / Number(area.width),
      (0.94 * Math.max(box.bottom - box.top, 1)) / Number(area.height),
      mostScale,
    );
    // Whole pixels make all cells look alike.
    this.scale = scale > 3 ? Math.floor(scale) : Math.max(scale, LEAST_SCALE);
    this.centre(area, box);
    this.isFitted = true;
  }

  /** @returns {Area} The cells on the screen, as far as the server has coordinates. */
  visibleArea() {
    const clamped = (/** @type {bigint} */ at) => inRange(at << FRACTION) >> FRACTION;
    const first = this.cellAt(0, 0);
    const last = this.cellAt(this.width - 1, this.height - 1);
    const x = clamped(first.x);
    const y = clamped(first.y);
    return { x, y, width: clamped(last.x) - x + 1n, height: clamped(last.y) - y + 1n };
  }

  /** @param {number} pixels */
  #units(pixels) {
    return BigInt(Math.round((pixels / this.scale) * UNITS_PER_CELL));
  }
}

/** @param {bigint} at */
function inRange(at) {
  return min(max(at, -FARTHEST), FARTHEST);
}
