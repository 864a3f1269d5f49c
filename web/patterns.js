// Where patterns come from: classics, soups, files, the clipboard and links.

/** @import {State} from "./state.js" */
import { call, url } from "./api.js";
import { CLASSICS, FIRST_CLASSIC } from "./classics.js";
import { create, element, find, onClick, onSubmit, takesText } from "./dom.js";
import { isLink, patternIn } from "./links.js";
import { parseWhole } from "./numbers.js";
import { advise, hasCode } from "./problems.js";
import { canvas, fit, follow } from "./stage.js";
import { bareRule, body, compute, placeName, sameSurface, withRule } from "./state.js";
import { afterOthers, cancel, perform, showNote } from "./tasks.js";
import { timeline } from "./timeline.js";

/** A soup's side where there is no edge, and its longest on a grid. */
const [PLANE_SOUP, GRID_SOUP] = [48n, 1024n];
/** @type {[bigint, bigint]} */
const SEEDS = [0n, 2n ** 63n - 1n];

export function setUpPatterns() {
  element("classics").append(...Object.entries(CLASSICS).map(classicButton));
  onClick("soup", () => begin((signal) => soupOf(BigInt(Math.floor(Math.random() * 1e6)), signal)));
  onClick("clear", () => begin((signal) => inThisWorld({ cells: [] }, signal)));
  acceptSeeds();
  acceptFiles();
  acceptPastes();
}

/** @param {{isRestored: boolean}} page */
export function openFirstPattern({ isRestored }) {
  if (isRestored) afterOthers(follow);
  if (isLink(location.href)) load(location.href);
  else if (!isRestored) load(FIRST_CLASSIC);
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
function inThisWorld(fields, signal) {
  return compute(body(timeline.state, { ...fields, generation: 0 }), signal);
}

function soupSize() {
  const { width, height } = timeline.state;
  return [width, height].map((side) => (side > GRID_SOUP ? GRID_SOUP : side || PLANE_SOUP));
}

/**
 * @param {bigint} seed
 * @param {AbortSignal} signal
 */
async function soupOf(seed, signal) {
  const [width, height] = soupSize();
  // As RLE it has its place about the middle, on a surface of any size.
  const query = { soup: seed, width, height, generations: 0, output: "rle" };
  const { pattern } = await call("simulate", query, "", signal);
  return { ...(await inThisWorld({ pattern }, signal)), seed };
}

/** @param {string} text */
function loadSeed(text) {
  return begin(async (signal) => {
    const soup = await soupOf(parseWhole(text, "seed", SEEDS), signal);
    const size = soupSize().join(" × ");
    showNote(`This soup is ${size} cells. On a grid of another size, its seed gives another.`);
    return soup;
  });
}

/**
 * A classic has its own rule. It goes on the present grid if it fits, and else on the plane.
 * @param {string} name
 */
function loadClassic(name) {
  begin(async (signal) => {
    const { state } = timeline;
    const alone = await compute(name, signal);
    if (alone.rule !== bareRule(state.rule)) showNote(`${name} brings its rule, ${alone.rule}.`);
    if (sameSurface(alone, state)) return alone;
    try {
      return await inThisWorld({ pattern: name, rule: withRule(state, alone.rule) }, signal);
    } catch (error) {
      if (!hasCode(error, "outside_grid")) throw error;
      showNote(`${name} does not fit the ${placeName(state)}, so the topology is now Unbounded.`);
      return alone;
    }
  });
}

/** @param {[string, string]} classic */
function classicButton([name, about]) {
  const picture = create("span");
  const query = { pattern: name, size: 228, live: "ffffff", dead: "000000" };
  picture.style.maskImage = `url("${url("render", query)}")`;
  const button = create("button", picture, name);
  button.title = about;
  button.addEventListener("click", () => loadClassic(name));
  return button;
}

function acceptSeeds() {
  const field = find("seed", HTMLInputElement);
  const submit = async () => {
    const { value } = field;
    if (value.trim()) await loadSeed(value);
    // What was refused must not look as if it applied.
    if (field.value === value) field.value = field.defaultValue;
  };
  field.addEventListener("change", submit);
  // The seed on show is no change, but makes its soup again.
  field.addEventListener("keydown", ({ key }) => {
    if (key === "Enter" && field.value === field.defaultValue) submit();
  });
  timeline.watch(() => {
    const { state, start } = timeline;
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
