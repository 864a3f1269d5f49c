// The rule, the topology and the grid's size.

/** @import {Area} from "./macrocell.js" */
/** @import {State} from "./state.js" */
import { element, find, grouped } from "./dom.js";
import { parseWhole } from "./numbers.js";
import { hasCode, Problem } from "./problems.js";
import { crossesEdge, rolledOffEdges } from "./seams.js";
import { fit } from "./stage.js";
import {
  bareRule,
  body,
  compute,
  hasCell,
  isGrid,
  placeName,
  sameSurface,
  withRule,
} from "./state.js";
import { perform, showNote } from "./tasks.js";
import { timeline } from "./timeline.js";

/** @type {[bigint, bigint]} */
const SIDES = [1n, 4n * 10n ** 18n];

/**
 * @typedef {object} Setting
 * @property {HTMLInputElement | HTMLSelectElement} field
 * @property {(state: State) => string} read
 * @property {(value: string, state: State) => object} write The fields that a request changes.
 * @property {string} [shown]
 */

/** @type {Setting[]} */
const settings = [
  {
    field: find("rule", HTMLInputElement),
    read: (state) => state.rule,
    // A suffix such as `:T30,20` brings its grid, and takes it away when it is deleted.
    write: (rule, state) =>
      `${rule}${state.rule}`.includes(":")
        ? { rule, topology: null, width: null, height: null }
        : { rule },
  },
  {
    field: find("topology", HTMLSelectElement),
    read: (state) => state.topology,
    write: (topology, state) => ({
      topology,
      ...(!isGrid(state) && topology !== "unbounded" && gridAround(state)),
    }),
  },
  sideSetting("width"),
  sideSetting("height"),
];

export function setUpWorld() {
  for (const setting of settings) setting.field.addEventListener("change", () => change(setting));
  timeline.watch(show);
}

/**
 * @param {"width" | "height"} name
 * @returns {Setting}
 */
function sideSetting(name) {
  return {
    field: find(name, HTMLInputElement),
    read: (state) => `${state[name]}`,
    write: (text, { topology }) => {
      const side = parseWhole(text, name, SIDES);
      return topology === "sphere" ? { width: side, height: side } : { [name]: side };
    },
  };
}

/** @param {Setting} setting */
async function change(setting) {
  const { value } = setting.field;
  await perform("Changing the world", async (signal) => {
    const { state } = timeline;
    const fields = setting.write(value, state);
    const { changed, isCut } = await inOtherWorld(state, fields, signal);
    if (changed.rule === state.rule && sameSurface(changed, state)) return;
    timeline.edit(changed);
    if (!sameSurface(changed, state) && isGrid(changed)) fit();
    if (isCut) showNote("Any cells that met across the edge are now apart. Undo joins them again.");
  });
  // What was refused must not look as if it applied.
  if (setting.field.value === value) setting.field.value = setting.read(timeline.state);
}

/**
 * The start of a run, with as much of another state's rule and grid as it can have unharmed.
 * @param {State} other
 * @param {State} start
 * @param {AbortSignal} signal
 */
export async function inWorldOf(other, start, signal) {
  if (other.rule === start.rule && sameSurface(other, start)) return start;
  const { rule, topology, width, height } = other;
  for (const fields of [{ rule, topology, width, height }, { rule: withRule(start, rule) }]) {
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
 * The same cells with other `fields`. They stay where they are if they can, and else are centred.
 * @param {State} state
 * @param {object} fields
 * @param {AbortSignal} signal
 */
async function inOtherWorld(state, fields, signal) {
  /** @type {(cells: object) => Promise<State>} */
  const having = (cells) => compute(body(state, { ...cells, ...fields }), signal);
  const empty = await having({ cells: [] });
  const isOpened = !sameSurface(empty, state) && crossesEdge(state);
  const rolled = isOpened ? await rolledOffEdges(state, signal) : undefined;
  const cells = rolled ? { cells: rolled.cells } : { pattern: `${state.cells}` };
  const live = state.cells.bounds();
  const size = rolled ?? live;
  if (!fits(size, empty)) {
    const advice = `It needs a width of ${size.width} and a height of ${size.height}.`;
    throw new Problem("The pattern does not fit", advice, "outside_grid");
  }
  const mustMove = rolled || !liesOn(live, empty);
  const changed = await having({ ...cells, ...(mustMove && centred(size, empty)) });
  // On another surface the same seed gives other cells.
  const seed = sameSurface(changed, state) ? state.seed : undefined;
  return { changed: { ...changed, seed }, isCut: isOpened && !rolled };
}

/** @typedef {{width: bigint, height: bigint}} Size */

/** @type {(size: Size, surface: State) => boolean} */
const fits = (size, { width, height }) =>
  (!width || size.width <= width) && (!height || size.height <= height);

/** @type {(live: Area, surface: State) => boolean} */
const liesOn = ({ x, y, width, height }, surface) =>
  !width ||
  (hasCell(surface, { x, y }) && hasCell(surface, { x: x + width - 1n, y: y + height - 1n }));

/**
 * The corner for cells of a size, in a request's coordinates. On a grid they count from its corner.
 * @param {Size} size
 * @param {State} surface
 */
function centred(size, surface) {
  const [x, y] = isGrid(surface) ? [surface.width / 2n, surface.height / 2n] : [0n, 0n];
  return { x: x - size.width / 2n, y: y - size.height / 2n };
}

/** Writes only what changed, so as to leave alone what the user is typing. */
function show() {
  for (const setting of settings) {
    const value = setting.read(timeline.state);
    if (value !== setting.shown) setting.field.value = setting.shown = value;
  }
  const { state } = timeline;
  element("size").hidden = !isGrid(state);
  const size = isGrid(state) ? `${grouped(state.width)} × ${grouped(state.height)}` : "";
  const place = `${size} ${placeName(state) ?? "unbounded"}`.trim();
  element("world").textContent = `${bareRule(state.rule)} · ${place}`;
}

/**
 * A grid with room all round the pattern.
 * @param {State} state
 */
function gridAround({ cells }) {
  /** @type {(side: bigint, least: bigint) => bigint} */
  const roomy = (side, least) => (side + 8n < least ? least : (side / 16n + 2n) * 16n);
  return { width: roomy(cells.bounds().width, 48n), height: roomy(cells.bounds().height, 32n) };
}
