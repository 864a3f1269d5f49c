// A button may vanish or scroll away at its first click. The second half of a double click or tap
// must not then draw on the canvas, or press whatever has taken the button's place.

const DOUBLE_PRESS_MS = 600;
const DOUBLE_PRESS_PIXELS = 24;

/** @typedef {{x: number, y: number, time: number, control: Element | undefined}} Press */

export function setUpDoublePress() {
  /** @type {Press | undefined} */
  let first;
  let isStray = false;
  const notice = (/** @type {PointerEvent} */ { x, y }) => {
    const press = { x, y, time: performance.now(), control: controlAt({ x, y }) };
    isStray = first !== undefined && missesItsControl(press, first);
    if (!isStray) first = press;
  };
  const swallow = (/** @type {MouseEvent} */ event) => {
    const isFromKeyboard = event.type === "click" && event.detail === 0;
    if (!isStray || isFromKeyboard) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("pointerdown", notice, { capture: true });
  addEventListener("pointerdown", swallow, { capture: true });
  addEventListener("click", swallow, { capture: true });
}

/** @type {(second: Press, first: Press) => boolean} */
const missesItsControl = (second, first) =>
  second.time - first.time < DOUBLE_PRESS_MS &&
  Math.hypot(second.x - first.x, second.y - first.y) < DOUBLE_PRESS_PIXELS &&
  first.control !== undefined &&
  controlAt(first) !== first.control;

/** @param {{x: number, y: number}} place */
function controlAt({ x, y }) {
  return document.elementFromPoint(x, y)?.closest("button, #note") ?? undefined;
}
