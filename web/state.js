// A state as the page holds it. None is ever changed, so an old one serves for undo.

/** @import {Reply} from "./api.js" */
/** @import {Area, Point} from "./areas.js" */
import { call, frames, stringify } from "./api.js";
import { min } from "./areas.js";
import { Macrocell } from "./macrocell.js";
import { notAPattern } from "./problems.js";

/** The most generations that one request may ask for. */
export const MOST_GENERATIONS = 10n ** 18n;

/**
 * @typedef {object} State
 * @property {Macrocell} cells
 * @property {bigint} generation
 * @property {bigint} population
 * @property {string} rule On the rarer surfaces it ends in their suffix, such as `:K60*,40`.
 * @property {string} topology
 * @property {bigint} width The width of the surface, or 0 if it has no end. Its middle is at x = 0.
 * @property {bigint} height The height of the surface, in the same way.
 * @property {bigint} [seed] The seed, if the state is a soup.
 */

/** @type {State} */
export const EMPTY = {
  cells: Macrocell.parse(""),
  generation: 0n,
  population: 0n,
  rule: "B3/S23",
  topology: "unbounded",
  width: 0n,
  height: 0n,
};

/**
 * Whether the surface is finite in both directions.
 * @param {{topology: string}} state
 */
export function isGrid({ topology }) {
  return !["unbounded", "tube", "strip"].includes(topology);
}

/**
 * Whether an edge of the surface is joined to another.
 * @param {State} state
 */
export function hasSeams({ topology }) {
  return !["unbounded", "bounded", "strip"].includes(topology);
}

/**
 * @param {State} one
 * @param {State} other
 */
export function sameSurface(one, other) {
  return (
    one.topology === other.topology &&
    one.width === other.width &&
    one.height === other.height &&
    suffixOf(one.rule) === suffixOf(other.rule)
  );
}

/**
 * Whether two states have the same rule and the same surface.
 * @param {State} one
 * @param {State} other
 */
export function sameWorld(one, other) {
  return one.rule === other.rule && sameSurface(one, other);
}

/**
 * A rule without the suffix that names a grid.
 * @param {string} rule
 */
export function bareRule(rule) {
  return rule.split(":")[0];
}

/**
 * The suffix of a rule with its colon, or no text if it has none.
 * @param {string} rule
 */
export function suffixOf(rule) {
  return rule.slice(bareRule(rule).length);
}

/**
 * A rule as it must be written to keep a state's surface, which is with the state's suffix.
 * @param {State} state
 * @param {string} rule
 */
export function ruleOnSurfaceOf(state, rule) {
  return bareRule(rule) + suffixOf(state.rule);
}

/**
 * What a sentence calls the surface, such as "torus". The plane gets no name.
 * @param {State} state
 */
export function surfaceName({ topology }) {
  if (topology === "unbounded") return undefined;
  /** @type {Record<string, string | undefined>} */
  const names = { bounded: "grid", klein_bottle: "Klein bottle", cross_surface: "cross-surface" };
  return names[topology] ?? topology.replace("_", " ");
}

/**
 * The area that a fitted view shows: the surface, or along an endless side the live cells.
 * @param {State} state
 * @returns {Area}
 */
export function shownArea({ cells, width, height }) {
  const area = { ...cells.bounds() };
  if (width > 0n) {
    area.x = -(width / 2n);
    area.width = width;
  }
  if (height > 0n) {
    area.y = -(height / 2n);
    area.height = height;
  }
  return area;
}

/**
 * Whether a cell lies on the state's surface.
 * @param {State} state
 * @param {Point} cell
 */
export function hasCell({ width, height }, { x, y }) {
  /** @type {(at: bigint, side: bigint) => boolean} */
  const isWithin = (at, side) => side === 0n || (at >= -(side / 2n) && at < side - side / 2n);
  return isWithin(x, width) && isWithin(y, height);
}

/**
 * A number of generations, cut to what one request may ask for.
 * @param {bigint} generations
 */
export function inOneRequest(generations) {
  return min(generations, MOST_GENERATIONS);
}

/**
 * The body of a request about a state.
 * @param {State} state
 * @param {object} fields The field that holds the cells, and any that differ from the state's.
 */
export function body(state, fields = { pattern: `${state.cells}` }) {
  const { generation, rule, topology, width, height } = state;
  const size = isGrid(state) ? { width, height } : {};
  return stringify({ generation, rule, topology, ...size, ...fields });
}

/**
 * The state that a body leads to after some generations.
 * @param {BodyInit} input
 * @param {AbortSignal} signal
 */
export async function compute(input, signal, generations = 0n) {
  // The query wins over the options in any JSON that the user pastes.
  const query = { generations, output: "macrocell", raw: "false" };
  return fromReply(await call("simulate", query, input, signal));
}

/**
 * The states that follow a state.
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
 * A state with some cells made live or dead. Cells off the surface are skipped. If no cell
 * changes, the result is the same object.
 * @param {State} state
 * @param {Point[]} places
 * @param {boolean} isLive
 * @returns {State}
 */
export function withCells(state, places, isLive) {
  let { cells, population } = state;
  for (const place of places) {
    if (hasCell(state, place) && cells.isLive(place) !== isLive) {
      cells = cells.toggled(place);
      population += isLive ? 1n : -1n;
    }
  }
  if (cells === state.cells) return state;
  return { ...state, cells, population, seed: undefined };
}

/**
 * @param {Reply} reply A reply that has its cells as macrocell.
 * @returns {State}
 */
export function fromReply(reply) {
  if (reply.partial) throw notAPattern("The text asks for only a part of a pattern.");
  if (isGrid(reply) && !(reply.width && reply.height)) throw notAPattern("The board has no cells.");
  const { generation, population, rule, topology } = reply;
  const cells = Macrocell.parse(reply.pattern);
  return { cells, generation, population, rule, topology, ...surfaceSize(reply) };
}

/** @param {Reply} reply */
function surfaceSize(reply) {
  if (isGrid(reply)) return { width: reply.width, height: reply.height };
  // Here the reply's size is that of the live cells. A tube or a strip has its own in the suffix.
  const [, width = 0, height = 0] = /:.(\d+),(\d+)/.exec(reply.rule) ?? [];
  return { width: BigInt(width), height: BigInt(height) };
}
