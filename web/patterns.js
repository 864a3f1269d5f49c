// Where patterns come from: classics, soups, files, the clipboard and links.

/** @import {Classic} from "./classics.js" */
/** @import {State} from "./state.js" */
import { call, url } from "./api.js";
import { CLASSICS, GUN } from "./classics.js";
import { create, element, find, onClick, onSubmit, takesText } from "./dom.js";
import { isLink, patternIn } from "./links.js";
import { parseWhole } from "./numbers.js";
import { advise } from "./problems.js";
import { bringIntoView, fit } from "./stage.js";
import { body, compute, withRule } from "./state.js";
import { afterOthers, cancel, perform, showNote } from "./tasks.js";
import { timeline } from "./timeline.js";

/** A soup's side where there is no edge, and its longest on a grid. */
const [PLANE_SOUP, GRID_SOUP] = [48n, 1024n];
/** @type {[bigint, bigint]} */
const SEEDS = [0n, 2n ** 63n - 1n];

/** @type {{rule: string, replaced: string} | undefined} The rule that a classic brought. */
let borrowed;

export function setUpPatterns() {
  const seed = find("seed", HTMLInputElement);
  element("classics").append(...CLASSICS.map(classicButton));
  onClick("soup", () => loadSoup(`${Math.floor(Math.random() * 1e6)}`));
  seed.addEventListener("change", () => loadSoup(seed.value));
  onClick("clear", () => begin((signal) => inThisWorld({ cells: [] }, signal)));
  acceptFiles();
  acceptPastes();
  addEventListener("hashchange", openLink);
  timeline.watch(() => {
    const shown = `${timeline.now.start.seed ?? ""}`;
    if (shown !== seed.defaultValue) seed.value = seed.defaultValue = shown;
    element("seeded").hidden = !shown;
  });
}

/** @param {{isRestored: boolean}} page */
export function openFirstPattern({ isRestored }) {
  if (isRestored) afterOthers(fit);
  else if (!isLink(location.href)) load(GUN.rle);
  openLink();
}

/** @param {string} apgcode */
export function openObject(apgcode) {
  begin((signal) => inThisWorld({ pattern: apgcode }, signal));
}

/** The address then loses its pattern, or a reload would open that again over later work. */
function openLink() {
  if (!isLink(location.href)) return;
  load(location.href);
  history.replaceState(null, "", location.pathname + location.search);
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
  perform("Loading", async (signal) => {
    timeline.load(await make(signal));
    fit();
    bringIntoView();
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

/** @param {string} text The seed. */
function loadSoup(text) {
  begin(async (signal) => {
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
    const [present] = timeline.state.rule.split(":");
    const chosen = present === borrowed?.rule ? borrowed.replaced : present;
    const rule = withRule(timeline.state, own ?? chosen);
    const state = await inThisWorld({ pattern: rle, rule }, signal);
    borrowed = own ? { rule: own, replaced: chosen } : undefined;
    if (!own && chosen !== "B3/S23") showNote(`${name} is a pattern of Life. Your rule is kept.`);
    return state;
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
  onClick("paste", () => {
    const box = find("pasted", HTMLTextAreaElement);
    // Text that was refused is offered again, but selected, so that a paste replaces it.
    if (element("error").hidden) box.value = "";
    find("paste-dialog", HTMLDialogElement).showModal();
    box.select();
  });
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
