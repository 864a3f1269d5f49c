// The world in which the cells live: the rule, the topology and the grid's size.

/** @import {Area, Size} from "./areas.js" */
/** @import {State} from "./state.js" */
import { isEmpty, max } from "./areas.js";
import { element, find, grouped } from "./dom.js";
import { applyEdit } from "./edits.js";
import { setUpField } from "./fields.js";
import { followStep } from "./follow.js";
import { parseWhole } from "./numbers.js";
import { hasCode, Problem } from "./problems.js";
import { crossesEdge, rolledOffEdges } from "./seams.js";
import {
  bareRule,
  body,
  compute,
  hasCell,
  isGrid,
  ruleOnSurfaceOf,
  sameSurface,
  sameWorld,
  suffixOf,
  surfaceName,
} from "./state.js";
import { perform, showNote } from "./tasks.js";
import { timeline } from "./timeline.js";

const SIDE_RANGE = { least: 1n, most: 4n * 10n ** 18n };

/**
 * The suffix of the rule that names each finite topology of the menu, at a size.
 * @type {Record<string, (size: Size) => string>}
 */
const SUFFIXES = {
  bounded: ({ width, height }) => `:P${width},${height}`,
  torus: ({ width, height }) => `:T${width},${height}`,
  shifted_torus: ({ width, height }) => `:T${width}+1,${height}`,
  klein_bottle: ({ width, height }) => `:K${width}*,${height}`,
  cross_surface: ({ width, height }) => `:C${width},${height}`,
  sphere: ({ width, height }) => `:S${max(width, height)}`,
  tube: ({ height }) => `:T0,${height}`,
  strip: ({ height }) => `:P0,${height}`,
};

export function setUpWorld() {
  setUpField(
    "rule",
    (state) => state.rule,
    (text) => changeWorld((state) => fieldsForRule(state, text)),
  );
  for (const side of /** @type {const} */ (["width", "height"])) {
    setUpField(
      side,
      (state) => `${state[side]}`,
      (text) => changeWorld((state) => fieldsForSide(state, side, text)),
    );
  }
  setUpTopologyMenu();
  timeline.watch(() => {
    const { state } = timeline;
    element("size").hidden = state.topology === "unbounded";
    element("width-label").hidden = state.width === 0n;
    element("height-label").hidden = state.height === 0n;
    element("world").textContent = `${bareRule(state.rule)} · ${describeSurface(state)}`;
  });
}

function setUpTopologyMenu() {
  const menu = find("topology", HTMLSelectElement);
  // After a choice with a pointer, keys are shortcuts again. A user of the keyboard stays in the
  // menu, where each arrow or letter is a choice.
  let isByPointer = false;
  menu.addEventListener("pointerdown", () => (isByPointer = true));
  menu.addEventListener("keydown", () => (isByPointer = false));
  menu.addEventListener("change", async () => {
    const topology = menu.value;
    const isAccepted = await changeWorld((state) => fieldsForTopology(state, topology));
    if (menu.value === topology) menu.value = timeline.state.topology;
    if (isAccepted && isByPointer) menu.blur();
  });
  let shown = "";
  timeline.watch(() => {
    if (timeline.state.topology === shown) return;
    shown = timeline.state.topology;
    menu.value = shown;
  });
}

/**
 * The surface in a few words, such as "60 × 40 torus" or "unbounded".
 * @param {State} state
 */
export function describeSurface(state) {
  const name = surfaceName(state) ?? "unbounded";
  return isGrid(state) ? `${grouped(state.width)} × ${grouped(state.height)} ${name}` : name;
}

/**
 * The fields of a request that leave the surface to the rule's suffix. With no suffix, the surface
 * is the plane.
 * @param {string} rule
 */
function surfaceFromRule(rule) {
  return { rule, topology: null, width: null, height: null };
}

/**
 * The fields of a request that change the rule. The surface changes only if a suffix names one.
 * @param {State} state
 * @param {string} rule
 */
function fieldsForRule(state, rule) {
  if (suffixOf(rule)) return surfaceFromRule(rule);
  return { rule: ruleOnSurfaceOf(state, rule) };
}

/**
 * The fields of a request that change the topology. A side that was endless gets room to spare.
 * @param {State} state
 * @param {string} topology
 */
function fieldsForTopology(state, topology) {
  const rule = bareRule(state.rule);
  if (topology === "unbounded") return surfaceFromRule(rule);
  const live = state.cells.bounds();
  /** @type {(side: bigint, least: bigint) => bigint} */
  const roomy = (side, least) => (side + 8n < least ? least : (side / 16n + 2n) * 16n);
  const width = state.width || roomy(live.width, 48n);
  const height = state.height || roomy(live.height, 32n);
  return surfaceFromRule(rule + SUFFIXES[topology]({ width, height }));
}

/**
 * The fields of a request that change one side of the surface.
 * @param {State} state
 * @param {"width" | "height"} side
 * @param {string} text
 */
function fieldsForSide(state, side, text) {
  const length = parseWhole(text, side, SIDE_RANGE);
  if (state.topology === "sphere") return { width: length, height: length };
  if (isGrid(state)) return { [side]: length };
  const size = side === "width" ? `${length},0` : `0,${length}`;
  const letter = state.topology === "tube" ? "T" : "P";
  return surfaceFromRule(`${bareRule(state.rule)}:${letter}${size}`);
}

/**
 * Puts the cells in another world, as one edit. Resolves to false if that is refused.
 * @param {(state: State) => object} fieldsFor Gives the fields of a request that differ.
 */
function changeWorld(fieldsFor) {
  return perform("Changing the world", async (signal) => {
    const { state } = timeline;
    const { changed, isCut } = await inOtherWorld(state, fieldsFor(state), signal);
    if (sameWorld(changed, state)) return;
    followStep(() => applyEdit(changed));
    if (isCut) showNote("Any cells that met across the edge are now apart. Undo joins them again.");
  });
}

/**
 * The start of a run under another state's rule and surface. If that surface would harm the start,
 * it takes only the rule. If it cannot take the rule either, it stays as it is.
 * @param {State} other
 * @param {State} start
 * @param {AbortSignal} signal
 */
export async function inWorldOf(other, start, signal) {
  if (sameWorld(other, start)) return start;
  const { rule, topology, width, height } = other;
  const ruleAndSurface = { rule, topology, width, height };
  const ruleAlone = { rule: ruleOnSurfaceOf(start, rule) };
  for (const fields of [isGrid(other) ? ruleAndSurface : surfaceFromRule(rule), ruleAlone]) {
    try {
      const { changed, isCut } = await inOtherWorld(start, fields, signal);
      if (!isCut) return changed;
    } catch (error) {
      if (!hasCode(error, "outside_grid") && !hasCode(error, "unsupported_rule")) throw error;
    }
  }
  return start;
}

/**
 * A state's cells in another world. They stay where they are if they can, and else are centred.
 * `isCut` says whether cells that met across an edge may now be apart.
 * @param {State} state
 * @param {object} fields The fields of a request that differ from the state's.
 * @param {AbortSignal} signal
 */
async function inOtherWorld(state, fields, signal) {
  /** @type {(cells: object) => Promise<State>} */
  const worldWith = (cells) => compute(body(state, { ...cells, ...fields }), signal);
  const surface = await worldWith({ cells: [] });
  const opensSeam = !sameSurface(surface, state) && crossesEdge(state);
  const rolled = opensSeam ? await rolledOffEdges(state, signal) : undefined;
  const live = state.cells.bounds();
  const size = rolled ?? live;
  if (!fits(size, surface)) {
    const advice = `It needs a width of ${size.width} and a height of ${size.height}.`;
    throw new Problem("The pattern does not fit", advice, "outside_grid");
  }
  const cells = rolled ? { cells: rolled.cells } : { pattern: `${state.cells}` };
  const corner = rolled || !liesOn(live, surface) ? centredCorner(size, surface) : {};
  const changed = await worldWith({ ...cells, ...corner });
  // On another surface the same seed gives other cells.
  const seed = sameSurface(changed, state) ? state.seed : undefined;
  return { changed: { ...changed, seed }, isCut: opensSeam && !rolled };
}

/**
 * @param {Size} size
 * @param {State} surface
 */
function fits(size, { width, height }) {
  return (width === 0n || size.width <= width) && (height === 0n || size.height <= height);
}

/**
 * @param {Area} area
 * @param {State} surface
 */
function liesOn(area, surface) {
  const lastCell = { x: area.x + area.width - 1n, y: area.y + area.height - 1n };
  return isEmpty(area) || (hasCell(surface, area) && hasCell(surface, lastCell));
}

/**
 * The `x` and `y` of a request that centres cells of a size. On a grid they count from its corner.
 * @param {Size} size
 * @param {State} surface
 */
function centredCorner(size, surface) {
  const middle = isGrid(surface)
    ? { x: surface.width / 2n, y: surface.height / 2n }
    : { x: 0n, y: 0n };
  return { x: middle.x - size.width / 2n, y: middle.y - size.height / 2n };
}
