// Where patterns come from: classics, soups, files, the clipboard and links.

/** @import {Classic} from "./classics.js" */
/** @import {State} from "./state.js" */
import { call, url } from "./api.js";
import { CLASSICS, GUN } from "./classics.js";
import { create, element, find, onClick, onSubmit, takesText } from "./dom.js";
import { isLink, patternIn } from "./links.js";
import { parseWhole } from "./numbers.js";
import { advise } from "./problems.js";
import { canvas, fit } from "./stage.js";
import { bareRule, body, compute, sameSurface, withRule } from "./state.js";
import { afterOthers, cancel, perform, showNote } from "./tasks.js";
import { timeline } from "./timeline.js";

/** A soup's side where there is no edge, and its longest on a grid. */
const [PLANE_SOUP, GRID_SOUP] = [48n, 1024n];
/** @type {[bigint, bigint]} */
const SEEDS = [0n, 2n ** 63n - 1n];

export function setUpPatterns() {
  element("classics").append(...CLASSICS.map(classicButton));
  onClick("soup", () => loadSoup(`${Math.floor(Math.random() * 1e6)}`));
  onClick("clear", () => begin((signal) => inThisWorld({ cells: [] }, signal)));
  acceptSeeds();
  acceptFiles();
  acceptPastes();
}

/** @param {{isRestored: boolean}} page */
export function openFirstPattern({ isRestored }) {
  if (isRestored) afterOthers(fit);
  if (isLink(location.href)) load(location.href);
  else if (!isRestored) load(GUN.rle);
  addEventListener("hashchange", ({ newURL }) => isLink(newURL) && load(newURL));
  // A reload may try a link again that failed, but must not open one over later work.
  timeline.watch(() => {
    if (isLink(location.href)) history.replaceState(null, "", location.pathname + location.search);
  });
}

/** @param {string} apgcode */
export function openObject(apgcode) {
  begin((signal) => inThisWorld({ pattern: apgcode }, signal));
}

/** @param {string | Blob} file A link, or text whose format the server works out. */
function load(file) {
  cancel();
  begin((signal) =>
    compute(typeof file === "string" && isLink(file) ? patternIn(file) : file, signal).catch(
      advise("outside_grid", "Some of its cells lie outside the grid that its rule names."),
    ),
  );
}

/** @param {(signal: AbortSignal) => Promise<State>} make */
function begin(make) {
  return perform("Loading", async (signal) => {
    timeline.load(await make(signal));
    fit();
    // On a phone most buttons are below the canvas.
    canvas.scrollIntoView({ block: "nearest" });
  });
}

/**
 * Other cells in the present rule and grid.
 * @param {object} fields
 * @param {AbortSignal} signal
 */
async function inThisWorld(fields, signal) {
  const { state, start } = timeline.now;
  const computed = await compute(body(state, { ...fields, generation: 0 }), signal);
  return { ...computed, displacedRule: start.displacedRule };
}

/** @param {string} text The seed. */
function loadSoup(text) {
  return begin(async (signal) => {
    const seed = parseWhole(text, "seed", SEEDS);
    const [width, height] = [timeline.state.width, timeline.state.height].map((side) =>
      side > GRID_SOUP ? GRID_SOUP : side || PLANE_SOUP,
    );
    // As RLE it has its place about the middle, on a surface of any size.
    const query = { soup: seed, width, height, generations: 0, output: "rle" };
    const { pattern } = await call("simulate", query, "", signal);
    return { ...(await inThisWorld({ pattern }, signal)), seed };
  });
}

/**
 * The grid stays, and so does the rule, unless this classic or the one before needs its own.
 * @param {Classic} classic
 */
function loadClassic({ name, rle, rule: own }) {
  begin(async (signal) => {
    const { state, start } = timeline.now;
    const chosen = start.displacedRule ?? bareRule(state.rule);
    const loaded = await inThisWorld(
      { pattern: rle, rule: withRule(state, own ?? chosen) },
      signal,
    );
    if (!own && chosen !== "B3/S23")
      showNote(`${name} is a pattern of Life, and not of this rule.`);
    return { ...loaded, displacedRule: own && chosen };
  });
}

/** @param {Classic} classic */
function classicButton(classic) {
  const picture = create("span");
  const query = { pattern: classic.rle, size: 228, live: "ffffff", dead: "000000" };
  picture.style.maskImage = `url("${url("render", query)}")`;
  const button = create("button", picture, classic.name);
  button.title = classic.about;
  button.addEventListener("click", () => loadClassic(classic));
  return button;
}

function acceptSeeds() {
  const field = find("seed", HTMLInputElement);
  const submit = async () => {
    const { value } = field;
    if (value.trim()) await loadSoup(value);
    // What was refused must not look as if it applied.
    if (field.value === value) field.value = field.defaultValue;
  };
  field.addEventListener("change", submit);
  // The seed on show is no change, but makes its soup again.
  field.addEventListener("keydown", ({ key }) => {
    if (key === "Enter" && field.value === field.defaultValue) submit();
  });
  timeline.watch(() => {
    const { state, start } = timeline.now;
    const seed = sameSurface(state, start) ? `${start.seed ?? ""}` : "";
    if (seed !== field.defaultValue) field.value = field.defaultValue = seed;
  });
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
  const dialog = find("paste-dialog", HTMLDialogElement);
  const box = find("pasted", HTMLTextAreaElement);
  document.addEventListener("paste", (event) => receive(event, event.clipboardData));
  onClick("paste", () => {
    dialog.showModal();
    box.select();
  });
  onSubmit("paste-form", () => {
    dialog.close();
    load(box.value);
  });
  // Text that was refused is offered again, but selected, so that a paste replaces it.
  timeline.watch(() => dialog.open || (box.value = ""));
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
