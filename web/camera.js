// Which cells are where on the screen. The centre is a BigInt, so it is exact anywhere on the plane.

/** @import {Area, Point} from "./macrocell.js" */

/** The centre counts in 2^-10 of a cell. */
const FRACTION = 10n;
const UNIT = 2 ** Number(FRACTION);
/** The server's range of coordinates. */
const FARTHEST = (4n * 10n ** 18n) << FRACTION;
const [LEAST_SCALE, MOST_SCALE] = [2 ** -56, 80];

/** @typedef {Point & Pick<Camera, "scale" | "width" | "height" | "isFitted">} View */

export class Camera {
  /** CSS pixels a cell. */
  scale = 16;
  /** Of the screen, in CSS pixels. */
  width = 1;
  height = 1;
  /** Whether the user has not moved the view since it was fitted. */
  isFitted = false;
  #x = 0n;
  #y = 0n;

  /** @returns {View} All that it takes to see the same again. */
  get view() {
    const { scale, width, height, isFitted } = this;
    return { x: this.#x, y: this.#y, scale, width, height, isFitted };
  }

  set view({ x, y, ...rest }) {
    [this.#x, this.#y] = [x, y];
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

  /**
   * Where a cell's top-left corner is.
   * @param {Point} cell
   */
  placeOf({ x, y }) {
    return {
      left: (Number((x << FRACTION) - this.#x) / UNIT) * this.scale + this.width / 2,
      top: (Number((y << FRACTION) - this.#y) / UNIT) * this.scale + this.height / 2,
    };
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
    const [right, down] = [left - this.width / 2, top - this.height / 2];
    this.pan(-right, -down);
    this.scale = Math.min(Math.max(this.scale * factor, LEAST_SCALE), MOST_SCALE);
    this.pan(right, down);
  }

  /**
   * @param {Area} area
   * @param {number} largest The most pixels a cell.
   * @param {{top: number, bottom: number}} covered The pixels that lie under tools.
   */
  fit({ x, y, width, height }, largest, covered) {
    this.#x = (2n * x + width) << (FRACTION - 1n);
    this.#y = (2n * y + height) << (FRACTION - 1n);
    const free = Math.max(this.height - covered.top - covered.bottom, 1);
    const scale = Math.min(
      (0.86 * this.width) / Number(width),
      (0.94 * free) / Number(height),
      largest,
    );
    // Whole pixels make all cells look alike.
    this.scale = scale > 3 ? Math.floor(scale) : Math.max(scale, LEAST_SCALE);
    this.pan(0, Math.round((covered.top - covered.bottom) / 2));
    this.isFitted = true;
  }

  /** @returns {Area} The cells on the screen, as far as the server has coordinates. */
  visibleArea() {
    const [from, to] = [this.cellAt(0, 0), this.cellAt(this.width - 1, this.height - 1)];
    const [x, y, right, bottom] = [from.x, from.y, to.x, to.y].map(
      (at) => inRange(at << FRACTION) >> FRACTION,
    );
    return { x, y, width: right - x + 1n, height: bottom - y + 1n };
  }

  /** @param {Area} area */
  seesSomeOf({ x, y, width, height }) {
    const [from, to] = [this.placeOf({ x, y }), this.placeOf({ x: x + width, y: y + height })];
    return to.left > 0 && to.top > 0 && from.left < this.width && from.top < this.height;
  }

  /** @param {number} pixels */
  #units(pixels) {
    return BigInt(Math.round((pixels / this.scale) * UNIT));
  }
}

/** @type {(at: bigint) => bigint} */
const inRange = (at) => (at > FARTHEST ? FARTHEST : at < -FARTHEST ? -FARTHEST : at);
