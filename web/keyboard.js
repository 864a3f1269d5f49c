// Keys: shortcuts for the buttons, and arrows that move a piece or a cursor that draws.

/** @import {Point} from "./areas.js" */
import { element, matches } from "./dom.js";
import { movePieceTo } from "./placing.js";
import {
  camera,
  canvas,
  draw,
  isNearEnoughToDraw,
  looksLive,
  overlay,
  pointAt,
  repaint,
} from "./stage.js";
import { showNote } from "./tasks.js";

/** @typedef {{right: number, down: number}} Direction */

/** @type {Record<string, Direction | undefined>} */
const ARROWS = {
  ArrowLeft: { right: -1, down: 0 },
  ArrowRight: { right: 1, down: 0 },
  ArrowUp: { right: 0, down: -1 },
  ArrowDown: { right: 0, down: 1 },
};
/**
 * The id of the button that each key presses.
 * @type {Record<string, string | undefined>}
 */
const BUTTONS = {
  " ": "play",
  n: "step",
  b: "back",
  r: "rewind",
  f: "fit",
  c: "clear",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  escape: "cancel",
};
/**
 * The keys while a piece floats over the board.
 * @type {Record<string, string | undefined>}
 */
const PIECE_BUTTONS = { ...BUTTONS, t: "turn", m: "mirror", enter: "place", escape: "discard" };
/** The controls in which letters are typed, or choose from a menu. */
const TAKES_LETTERS = "textarea, input[type=text], select";
const PAN_PIXELS = 60;

/** @type {Point | undefined} */
let cursor;

export function setUpKeyboard() {
  document.addEventListener("keydown", (event) => {
    if (!document.querySelector("dialog[open]")) pressKey(event);
  });
  // After a click with the mouse, Space must play, and not press that button again.
  document.addEventListener("click", leaveClickedButton, { capture: true });
  canvas.addEventListener("focus", () => {
    if (canvas.matches(":focus-visible") && !overlay.piece) pointAt(cursorInView());
  });
  canvas.addEventListener("blur", () => pointAt(undefined));
}

/** @param {MouseEvent} event */
function leaveClickedButton({ target, detail }) {
  const isByPointer = detail > 0;
  if (!isByPointer || !(target instanceof Element)) return;
  const button = target.closest("button, summary");
  if (button instanceof HTMLElement) button.blur();
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const button = buttonFor(event);
  if (button) {
    event.preventDefault();
    // A held key must not queue work faster than it is done.
    if (!(event.repeat && canvas.ariaBusy === "true")) element(button).click();
    return;
  }
  const isForCells = overlay.piece
    ? !matches(event.target, "input, textarea, select")
    : event.target === canvas;
  if (!isForCells || event.ctrlKey || event.metaKey || event.altKey) return;
  const arrow = ARROWS[event.key];
  if (arrow) {
    event.preventDefault();
    pressArrow(arrow, event.shiftKey);
  } else if (event.key === "Enter" && !overlay.piece) {
    event.preventDefault();
    flipCell();
  }
}

/**
 * The button that a key stands for, unless the control with the focus has a use for that key.
 * @param {KeyboardEvent} event
 */
function buttonFor({ key: typed, target, ctrlKey, metaKey, altKey, shiftKey }) {
  const key = typed.toLowerCase();
  if (altKey) return undefined;
  if (ctrlKey || metaKey) {
    if (matches(target, "textarea, input[type=text]")) return undefined;
    return { z: shiftKey ? "redo" : "undo", y: "redo" }[key];
  }
  if (key !== "escape" && matches(target, TAKES_LETTERS)) return undefined;
  if ([" ", "enter"].includes(key) && matches(target, "a, button, summary")) return undefined;
  return overlay.piece ? PIECE_BUTTONS[key] : BUTTONS[key];
}

/**
 * @param {Direction} direction
 * @param {boolean} pans
 */
function pressArrow(direction, pans) {
  if (pans) {
    camera.pan(-direction.right * PAN_PIXELS, -direction.down * PAN_PIXELS);
    repaint();
  } else if (overlay.piece) {
    movePieceTo(stepInView(overlay.piece.middle, direction));
  } else {
    cursor = stepInView(cursorInView(), direction);
  }
  if (!overlay.piece) pointAt(cursorInView());
}

function flipCell() {
  const cell = cursorInView();
  if (isNearEnoughToDraw()) draw({ cells: [cell], isLive: !looksLive(cell) });
  else showNote("Zoom in to draw.");
  pointAt(cell);
}

/**
 * The neighbour of a cell. If it is out of view, the view moves along.
 * @param {Point} cell
 * @param {Direction} direction
 */
function stepInView({ x, y }, { right, down }) {
  const neighbour = { x: x + BigInt(right), y: y + BigInt(down) };
  if (!isVisible(neighbour)) camera.pan(-right * camera.scale, -down * camera.scale);
  return neighbour;
}

/** The cursor's cell. The cursor moves to the middle if the view has left it behind. */
function cursorInView() {
  if (!cursor || !isVisible(cursor)) cursor = camera.middleCell();
  return cursor;
}

/** @param {Point} cell */
function isVisible(cell) {
  const { left, top, right, bottom } = camera.boxOf({ ...cell, width: 1n, height: 1n });
  return left >= 0 && top >= 0 && right <= camera.width && bottom <= camera.height;
}
