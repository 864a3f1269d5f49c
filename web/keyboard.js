// Keys: a cursor that draws while the canvas has the focus, and shortcuts for the buttons.

/** @import {Point} from "./macrocell.js" */
import { element, takesText } from "./dom.js";
import { camera, canvas, draw, pointAt } from "./stage.js";
import { perform } from "./tasks.js";
import { timeline } from "./timeline.js";

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, string | undefined>} */
const BUTTONS = {
  " ": "play",
  n: "step",
  r: "rewind",
  f: "fit",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  Escape: "cancel",
};
const PAN_PIXELS = 60;

/** @type {Point | undefined} */
let cursor;

export function setUpKeyboard() {
  document.addEventListener("keydown", pressShortcut);
  canvas.addEventListener("keydown", steerCursor);
  canvas.addEventListener("focus", () => canvas.matches(":focus-visible") && pointAt(inView()));
  canvas.addEventListener("blur", () => pointAt(undefined));
}

/** @param {KeyboardEvent} event */
function pressShortcut(event) {
  const { key, target } = event;
  const isCommand = event.ctrlKey || event.metaKey || event.altKey;
  const button = isCommand ? key === "z" && "undo" : BUTTONS[key];
  // Space belongs to whichever control has the focus.
  const isTaken = key === " " ? target !== canvas && target !== document.body : takesText(target);
  if (!button || (isTaken && key !== "Escape") || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  // A held key must not queue work faster than it is done.
  if (!(event.repeat && canvas.ariaBusy === "true")) element(button).click();
}

/** @param {KeyboardEvent} event */
function steerCursor(event) {
  const arrow = ARROWS[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || event.key === "Enter")) return;
  event.preventDefault();
  const cell = inView();
  if (!arrow) {
    perform("", () => draw([cell], !timeline.state.cells.isLive(cell)));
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
