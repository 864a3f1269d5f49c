// A state as the page holds it. None is ever changed, so an old one serves for undo.

/** @import {Query, Reply} from "./api.js" */
/** @import {Point} from "./macrocell.js" */
import { call, frames, Problem, stringify } from "./api.js";
import { Macrocell } from "./macrocell.js";

/** @typedef {Point & {width: bigint, height: bigint}} Area */

/**
 * @typedef {object} State
 * @property {Macrocell} cells
 * @property {bigint} generation
 * @property {bigint} population
 * @property {string} rule
 * @property {string} topology
 * @property {Area} area The grid, or on the plane a rectangle that holds every live cell.
 * @property {Reply} [analysis] The reply of `/analyze`, if that is where the state came from.
 */

/** @type {State} */
export const EMPTY = {
  cells: Macrocell.parse(""),
  generation: 0n,
  population: 0n,
  rule: "B3/S23",
  topology: "unbounded",
  area: { x: 0n, y: 0n, width: 0n, height: 0n },
};

/** @param {State} state */
export function isGrid(state) {
  return state.topology !== "unbounded";
}

/**
 * The body of a request about a state.
 * @param {State} state
 * @param {object} fields The one that holds the cells, and any that differ from the state's.
 */
export function body(state, fields = { pattern: `${state.cells}` }) {
  const { generation, rule, topology, area } = state;
  const size = isGrid(state) && { width: area.width, height: area.height };
  return stringify({ generation, rule, topology, ...size, ...fields });
}

/**
 * @param {"simulate" | "analyze"} route
 * @param {Query} query
 * @param {BodyInit} input
 * @param {AbortSignal} signal
 */
export async function compute(route, query, input, signal) {
  return fromReply(await call(route, { ...query, output: "macrocell" }, input, signal));
}

/**
 * The states that follow one.
 * @param {State} state
 * @param {{generations: bigint, every: bigint}} schedule
 * @param {AbortSignal} signal
 */
export async function* run(state, schedule, signal) {
  for await (const reply of frames({ ...schedule, output: "macrocell" }, body(state), signal)) {
    yield fromReply(reply);
  }
}

/**
 * A state with one cell set. A cell off the grid changes nothing.
 * @param {State} state
 * @param {Point} cell
 * @param {boolean} isLive
 * @returns {State}
 */
export function withCell(state, cell, isLive) {
  const { area } = state;
  const [x, width] = reaching(area.x, area.width, cell.x);
  const [y, height] = reaching(area.y, area.height, cell.y);
  const isOutside = width !== area.width || height !== area.height;
  if ((isOutside && isGrid(state)) || state.cells.isLive(cell) === isLive) return state;
  return {
    ...state,
    cells: state.cells.toggled(cell),
    population: state.population + (isLive ? 1n : -1n),
    area: { x, y, width, height },
    analysis: undefined,
  };
}

/**
 * The start and length of a range, lengthened to include a place.
 * @param {bigint} start
 * @param {bigint} length
 * @param {bigint} at
 */
function reaching(start, length, at) {
  if (length === 0n) return [at, 1n];
  if (at < start) return [at, start + length - at];
  return [start, at < start + length ? length : at - start + 1n];
}

/**
 * @param {Reply} reply
 * @returns {State}
 */
function fromReply(reply) {
  if (reply.partial) {
    throw new Problem({ title: "Not a whole state", detail: "Leave out `window`." });
  }
  const { generation, population, rule, topology, width, height } = reply;
  return {
    cells: Macrocell.parse(reply.pattern),
    generation,
    population,
    rule,
    topology,
    area: { x: reply.x ?? -(width / 2n), y: reply.y ?? -(height / 2n), width, height },
    analysis: reply.fate ? reply : undefined,
  };
}
