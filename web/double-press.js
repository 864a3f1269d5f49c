// A button may vanish or scroll away at its first click. The second half of a double click or tap
// must not then draw on the canvas, or press whatever has taken the button's place.

const DOUBLE_PRESS_MS = 600;
const DOUBLE_PRESS_PIXELS = 24;

/** @typedef {{x: number, y: number, time: number, control: Element | undefined}} Press */

export function setUpDoublePress() {
  /** @type {Press | undefined} */
  let first;
  let isStray = false;

  /** @param {PointerEvent} event */
  function judge({ x, y }) {
    const press = { x, y, time: performance.now(), control: controlAt({ x, y }) };
    isStray = first !== undefined && missesItsControl(press, first);
    if (!isStray) first = press;
  }

  /** @param {MouseEvent} event */
  function swallowIfStray(event) {
    const isFromKeyboard = event.type === "click" && event.detail === 0;
    if (!isStray || isFromKeyboard) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  addEventListener("pointerdown", judge, { capture: true });
  addEventListener("pointerdown", swallowIfStray, { capture: true });
  addEventListener("click", swallowIfStray, { capture: true });
}

/**
 * Whether a press repeats an earlier one, and misses its control because that has moved.
 * @param {Press} second
 * @param {Press} first
 */
function missesItsControl(second, first) {
  const isSoon = second.time - first.time < DOUBLE_PRESS_MS;
  const isNear = Math.hypot(second.x - first.x, second.y - first.y) < DOUBLE_PRESS_PIXELS;
  if (!isSoon || !isNear || first.control === undefined) return false;
  return second.control !== first.control && controlAt(first) !== first.control;
}

/** @param {{x: number, y: number}} place */
function controlAt({ x, y }) {
  return document.elementFromPoint(x, y)?.closest("button, #note") ?? undefined;
}
