// Keys: a cursor that draws while the canvas has the focus, and shortcuts for the buttons.

/** @import {Point} from "./macrocell.js" */
import { element, matches, takesText } from "./dom.js";
import { camera, canvas, draw, isNearEnoughToDraw, looksLive, pointAt } from "./stage.js";
import { showNote } from "./tasks.js";

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, string | undefined>} */
const BUTTONS = {
  " ": "play",
  n: "step",
  r: "rewind",
  f: "fit",
  c: "clear",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  escape: "cancel",
};
const PAN_PIXELS = 60;

/** @type {Point | undefined} */
let cursor;

export function setUpKeyboard() {
  document.addEventListener("keydown", pressShortcut);
  // After a click with the mouse, Space must play, and not press that button again.
  document.addEventListener(
    "click",
    ({ target, detail }) => {
      if (detail > 0 && target instanceof Element) {
        /** @type {HTMLElement | null} */ (target.closest("button, summary"))?.blur();
      }
    },
    { capture: true },
  );
  // Likewise a field gives the keys back once its text is entered.
  document.addEventListener("change", leaveField);
  document.addEventListener("keyup", (event) => event.key === "Enter" && leaveField(event));
  canvas.addEventListener("keydown", steerCursor);
  canvas.addEventListener("focus", () => canvas.matches(":focus-visible") && pointAt(inView()));
  canvas.addEventListener("blur", () => pointAt(undefined));
}

/** @param {Event} event */
function leaveField({ target }) {
  if (target instanceof HTMLInputElement && takesText(target)) target.blur();
}

/** @param {KeyboardEvent} event */
function pressShortcut(event) {
  const button = buttonFor(event);
  if (!button || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  // A held key must not queue work faster than it is done.
  if (!(event.repeat && canvas.ariaBusy === "true")) element(button).click();
}

/**
 * The button that a key stands for, unless the control with the focus has a use for that key.
 * @param {KeyboardEvent} event
 */
function buttonFor({ key: typed, target, ctrlKey, metaKey, altKey, shiftKey }) {
  const key = typed.toLowerCase();
  if (altKey || (takesText(target) && key !== "escape")) return undefined;
  if (ctrlKey || metaKey) return { z: shiftKey ? "redo" : "undo", y: "redo" }[key];
  return key === " " && matches(target, "button, summary") ? undefined : BUTTONS[key];
}

/** @param {KeyboardEvent} event */
function steerCursor(event) {
  const arrow = ARROWS[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || event.key === "Enter")) return;
  event.preventDefault();
  const cell = inView();
  if (!arrow) {
    if (isNearEnoughToDraw()) draw({ cells: [cell], isLive: !looksLive(cell) });
    else showNote("Zoom in to draw.");
  } else if (event.shiftKey) {
    camera.pan(-arrow[0] * PAN_PIXELS, -arrow[1] * PAN_PIXELS);
  } else {
    cursor = { x: cell.x + BigInt(arrow[0]), y: cell.y + BigInt(arrow[1]) };
    if (!isVisible(cursor)) camera.pan(-arrow[0] * camera.scale, -arrow[1] * camera.scale);
  }
  pointAt(inView());
}

/** The cursor, moved to the middle if the view has left it behind. */
function inView() {
  if (!cursor || !isVisible(cursor)) cursor = camera.cellAt(camera.width / 2, camera.height / 2);
  return cursor;
}

/** @param {Point} cell */
function isVisible(cell) {
  const { left, top } = camera.placeOf(cell);
  return (
    Math.min(left, top, camera.width - camera.scale - left, camera.height - camera.scale - top) >= 0
  );
}
