// Where patterns come from: classics, soups, files, the clipboard and links.

import { url } from "./api.js";
import { create, element, find, onClick, onSubmit, takesText } from "./dom.js";
import { canvas, fit } from "./stage.js";
import { body, compute, isGrid } from "./state.js";
import { cancel, perform } from "./tasks.js";
import { timeline } from "./timeline.js";

const GUN =
  "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$" +
  "11bo3bo$12b2o!";
const PULSAR_HALF = "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o";
const CLASSICS = [
  {
    name: "Glider",
    about: "Richard K. Guy's spaceship, on a torus",
    rle: "bo$2bo$3o!",
    header: "x = 3, y = 3, rule = B3/S23:T16,12\n",
  },
  { name: "Glider gun", about: "Bill Gosper's gun grows for ever", rle: GUN },
  {
    name: "Pulsar",
    about: "John Conway's oscillator of period 3",
    rle: `${PULSAR_HALF}2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!`,
  },
  {
    name: "R-pentomino",
    about: "John Conway's five cells take 1,103 generations",
    rle: "b2o$2o$bo!",
  },
  {
    name: "Acorn",
    about: "Charles Corderman's seven cells take 5,206 generations",
    rle: "bo$3bo$2o2b3o!",
  },
  {
    name: "Replicator",
    about: "Nathan Thompson's pattern copies itself in HighLife",
    rle: "2b3o$bo2bo$o3bo$o2bo$3o!",
    header: "x = 5, y = 5, rule = B36/S23\n",
  },
];
/** A soup's side on the plane, and its longest on a grid. */
const [PLANE_SOUP, GRID_SOUP] = [48, 1024];
const SOUP_DENSITY = 0.375;

export function setUpPatterns() {
  element("classics").append(...CLASSICS.map(classicButton));
  onClick("soup", () => replaceCells(soup));
  onClick("clear", () => replaceCells(() => ({ cells: [] })));
  acceptFiles();
  acceptPastes();
  addEventListener("hashchange", () => linkedPattern() && load(linkedPattern()));
  load(linkedPattern() || GUN);
}

function linkedPattern() {
  return new URLSearchParams(location.hash.slice(1)).get("pattern") ?? "";
}

/** @param {string | Blob} file The server works out its format. */
function load(file) {
  cancel();
  perform("Loading", (signal) => begin(file, signal));
}

/**
 * Loads other cells into the present rule and grid.
 * @param {() => object} input
 */
function replaceCells(input) {
  perform("Loading", (signal) =>
    begin(body(timeline.state, { ...input(), generation: 0 }), signal),
  );
}

/**
 * @param {BodyInit} input
 * @param {AbortSignal} signal
 */
async function begin(input, signal) {
  timeline.begin(await compute("simulate", { generations: 0 }, input, signal));
  fit();
  // On a phone the buttons are below the canvas.
  canvas.scrollIntoView({ block: "nearest" });
}

function soup() {
  const { state } = timeline;
  const side = (/** @type {bigint} */ grid) =>
    isGrid(state) ? Math.min(Number(grid), GRID_SOUP) : PLANE_SOUP;
  const cell = () => Number(Math.random() < SOUP_DENSITY);
  const row = () => Array.from({ length: side(state.area.width) }, cell);
  return { board: Array.from({ length: side(state.area.height) }, row) };
}

/** @param {typeof CLASSICS[number]} classic */
function classicButton({ name, about, rle, header = "" }) {
  const picture = create("span");
  const query = { pattern: rle, size: 228, live: "ffffff", dead: "000000" };
  picture.style.maskImage = `url("${url("render", query)}")`;
  const button = create("button", picture, name);
  button.title = about;
  button.addEventListener("click", () => load(header + rle));
  return button;
}

function acceptFiles() {
  const picker = find("file", HTMLInputElement);
  onClick("open", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.length) load(picker.files[0]);
    // Else choosing the same file again would be no change.
    picker.value = "";
  });
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    element("drop").hidden = false;
  });
  document.addEventListener("dragleave", () => (element("drop").hidden = true));
  document.addEventListener("drop", (event) => {
    element("drop").hidden = true;
    receive(event, event.dataTransfer);
  });
}

function acceptPastes() {
  document.addEventListener("paste", (event) => receive(event, event.clipboardData));
  onClick("paste", () => find("paste-dialog", HTMLDialogElement).showModal());
  onSubmit("paste-form", () => {
    find("paste-dialog", HTMLDialogElement).close();
    load(find("pasted", HTMLTextAreaElement).value);
  });
}

/**
 * @param {Event} event
 * @param {DataTransfer | null} data
 */
function receive(event, data) {
  const file = data?.files[0] ?? (takesText(event.target) ? "" : data?.getData("text/plain"));
  if (!file) return;
  event.preventDefault();
  find("paste-dialog", HTMLDialogElement).close();
  load(file);
}
