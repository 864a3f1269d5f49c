// Points and rectangles of cells.

/** @typedef {{x: bigint, y: bigint}} Point */
/** @typedef {{width: bigint, height: bigint}} Size */
/** @typedef {Point & Size} Area A rectangle, given by its top-left cell and its size. */

/** @param {Area} area */
export function isEmpty(area) {
  return area.width === 0n;
}

/**
 * @param {Area} outer
 * @param {Area} inner
 */
export function contains(outer, inner) {
  const both = union(outer, inner);
  return both.width === outer.width && both.height === outer.height;
}

/**
 * @param {Area} one
 * @param {Area} other
 */
export function overlap(one, other) {
  return !isEmpty(intersection(one, other));
}

/**
 * The smallest area that holds two others.
 * @param {Area} one
 * @param {Area} other
 * @returns {Area}
 */
export function union(one, other) {
  const x = min(one.x, other.x);
  const y = min(one.y, other.y);
  const width = max(one.x + one.width, other.x + other.width) - x;
  const height = max(one.y + one.height, other.y + other.height) - y;
  return { x, y, width, height };
}

/**
 * The area that two others have in common, which may be empty.
 * @param {Area} one
 * @param {Area} other
 * @returns {Area}
 */
export function intersection(one, other) {
  const x = max(one.x, other.x);
  const y = max(one.y, other.y);
  const width = min(one.x + one.width, other.x + other.width) - x;
  const height = min(one.y + one.height, other.y + other.height) - y;
  if (width <= 0n || height <= 0n) return { x, y, width: 0n, height: 0n };
  return { x, y, width, height };
}

/**
 * @param {bigint} one
 * @param {bigint} other
 */
export function min(one, other) {
  return one < other ? one : other;
}

/**
 * @param {bigint} one
 * @param {bigint} other
 */
export function max(one, other) {
  return one > other ? one : other;
}
