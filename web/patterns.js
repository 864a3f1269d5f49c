// Opening a pattern in place of the run: a classic, a soup, a file, the clipboard or a link.

/** @import {Caption} from "./captions.js" */
/** @import {State} from "./state.js" */
import { call, url } from "./api.js";
import { min } from "./areas.js";
import { captionOf } from "./captions.js";
import { CLASSICS, FIRST_CLASSIC } from "./classics.js";
import { create, element, find, matches, onClick } from "./dom.js";
import { setUpField } from "./fields.js";
import { isLink, patternIn } from "./links.js";
import { parseWhole } from "./numbers.js";
import { pickUp } from "./placing.js";
import { advise, hasCode } from "./problems.js";
import { fit, scrollToCanvas } from "./stage.js";
import { bareRule, body, compute, ruleOnSurfaceOf, sameSurface, surfaceName } from "./state.js";
import { cancel, perform, showNote } from "./tasks.js";
import { timeline } from "./timeline.js";
import { describeSurface } from "./world.js";

/** The side of a soup where the surface has no end. */
const PLANE_SOUP_SIDE = 48n;
/** The longest side of a soup on a grid. */
const MOST_SOUP_SIDE = 1024n;
const SEED_RANGE = { least: 0n, most: 2n ** 63n - 1n };

export function setUpPatterns() {
  for (const [name, about] of Object.entries(CLASSICS)) {
    element("classics").append(classicButton(name, about));
  }
  onClick("soup", () => {
    const seed = BigInt(Math.floor(Math.random() * 1e6));
    begin(async (signal) => ({ state: await soupOf(seed, signal) }));
  });
  onClick("clear", () => {
    begin(async (signal) => ({ state: await inThisWorld({ cells: [] }, signal) }));
  });
  setUpField("seed", seedOnShow, openSeed);
  acceptFiles();
  acceptPastes();
}

/**
 * Opens the link in the address, or the first classic if there is no run to go on with.
 * @param {{isRestored: boolean}} page
 */
export function openFirstPattern({ isRestored }) {
  if (isLink(location.href)) openLink(location.href);
  else if (!isRestored) openNamed({ name: FIRST_CLASSIC });
  addEventListener("hashchange", ({ newURL }) => {
    if (isLink(newURL)) openLink(newURL);
  });
  // A reload may try a link again that failed, but must not open one over later work.
  timeline.watch(() => {
    if (isLink(location.href)) history.replaceState(null, "", location.pathname + location.search);
  });
}

/**
 * Opens an object of a census, under the present rule.
 * @param {{apgcode: string, name?: string}} object
 */
export function openObject({ apgcode, name = apgcode }) {
  begin(async (signal) => {
    const state = await inThisWorld({ pattern: apgcode }, signal);
    return { state, caption: { name } };
  });
}

/**
 * Opens a pattern that the server knows by name, under the pattern's own rule. It goes on the
 * present surface if it fits, and else on the plane.
 * @param {Caption & {name: string}} caption
 */
export function openNamed(caption) {
  const { name } = caption;
  begin(async (signal) => {
    const { state } = timeline;
    const alone = await compute(name, signal);
    if (alone.rule !== bareRule(state.rule)) showNote(`${name} brings its rule, ${alone.rule}.`);
    if (sameSurface(alone, state)) return { state: alone, caption };
    try {
      const rule = ruleOnSurfaceOf(state, alone.rule);
      return { state: await inThisWorld({ pattern: name, rule }, signal), caption };
    } catch (error) {
      if (!hasCode(error, "outside_grid")) throw error;
      showNote(`${name} does not fit the ${surfaceName(state)}, so the topology is now Unbounded.`);
      return { state: alone, caption };
    }
  });
}

/**
 * Opens a file or a pasted text, whose format the server works out.
 * @param {string | Blob} file
 */
function openFile(file) {
  if (typeof file === "string" && isLink(file)) return openLink(file);
  cancel();
  begin(async (signal) => {
    const pattern = await read(file, signal);
    noteOtherWorld(pattern.state);
    return pattern;
  });
}

/** @param {string} link */
function openLink(link) {
  cancel();
  begin(async (signal) => ({ ...(await read(patternIn(link), signal)), isFromLink: true }));
}

/**
 * @param {string | Blob} file
 * @param {AbortSignal} signal
 */
async function read(file, signal) {
  const state = await compute(file, signal).catch(
    advise("outside_grid", "Some of its cells lie outside the grid that its rule names."),
  );
  return { state, caption: await captionOf(file) };
}

/**
 * Tells the user what a file changes besides the cells. A file that names no rule or grid is Life
 * on the plane.
 * @param {State} opened
 */
function noteOtherWorld(opened) {
  const { state } = timeline;
  if (bareRule(opened.rule) !== bareRule(state.rule)) {
    showNote(`The rule was ${bareRule(state.rule)}, and is now ${bareRule(opened.rule)}.`);
  }
  if (!sameSurface(opened, state)) {
    showNote(`The topology changed: ${describeSurface(state)} to ${describeSurface(opened)}.`);
  }
}

/**
 * Begins a run with a pattern, and shows all of it. Resolves to false if the pattern is refused.
 * @param {(signal: AbortSignal) => Promise<Parameters<typeof timeline.load>[0]>} getPattern
 */
function begin(getPattern) {
  return perform("Loading", async (signal) => {
    timeline.load(await getPattern(signal));
    fit();
    scrollToCanvas();
  });
}

/**
 * A state with other cells, in the present rule and surface.
 * @param {object} fields
 * @param {AbortSignal} signal
 */
function inThisWorld(fields, signal) {
  return compute(body(timeline.state, { ...fields, generation: 0 }), signal);
}

function soupSize() {
  const sideFor = (/** @type {bigint} */ side) => min(side || PLANE_SOUP_SIDE, MOST_SOUP_SIDE);
  return { width: sideFor(timeline.state.width), height: sideFor(timeline.state.height) };
}

/**
 * @param {bigint} seed
 * @param {AbortSignal} signal
 */
async function soupOf(seed, signal) {
  // As RLE, the soup has its place about the middle, on a surface of any size.
  const query = { soup: seed, ...soupSize(), generations: 0, output: "rle" };
  const { pattern } = await call("simulate", query, "", signal);
  return { ...(await inThisWorld({ pattern }, signal)), seed };
}

/** @param {State} state */
function seedOnShow(state) {
  const { start } = timeline;
  return sameSurface(state, start) ? `${start.seed ?? ""}` : "";
}

/** @param {string} text */
async function openSeed(text) {
  if (text.trim() === "") return true;
  return begin(async (signal) => {
    const state = await soupOf(parseWhole(text, "seed", SEED_RANGE), signal);
    const { width, height } = soupSize();
    const size = `${width} × ${height}`;
    showNote(`This soup is ${size} cells. On a grid of another size, its seed gives another.`);
    return { state };
  });
}

/**
 * @param {string} name
 * @param {string} about
 */
function classicButton(name, about) {
  const picture = create("span");
  const query = { pattern: name, size: 228, live: "ffffff", dead: "000000" };
  picture.style.maskImage = `url("${url("render", query)}")`;
  const button = create("button", picture, name);
  button.title = about;
  button.addEventListener("click", () => openNamed({ name }));
  return button;
}

function acceptFiles() {
  const picker = find("file", HTMLInputElement);
  onClick("open", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.length) openFile(picker.files[0]);
    // Without this, to choose the same file again would fire no change.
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
    // Text that was refused is offered again, but selected, so that a paste replaces it.
    box.select();
  });
  element("paste-form").addEventListener("submit", (event) => {
    event.preventDefault();
    dialog.close();
    if (event.submitter === element("add-pasted")) pickUp(box.value);
    else openFile(box.value);
  });
  timeline.watch(() => {
    if (!dialog.open) box.value = "";
  });
}

/**
 * Opens what was dropped or pasted, unless it is text for a field.
 * @param {Event} event
 * @param {DataTransfer | null} data
 */
function receive(event, data) {
  const text = matches(event.target, "textarea, input[type=text]")
    ? ""
    : data?.getData("text/plain");
  const file = data?.files[0] ?? text;
  if (!file) return;
  event.preventDefault();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  openFile(file);
}
