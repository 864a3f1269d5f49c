// A state as the page holds it. None is ever changed, so an old one serves for undo.

/** @import {Query, Reply} from "./api.js" */
/** @import {Area, Point} from "./macrocell.js" */
import { call, frames, stringify } from "./api.js";
import { Macrocell } from "./macrocell.js";
import { notAPattern } from "./problems.js";

const MOST_GENERATIONS = 10n ** 18n;

/**
 * @typedef {object} State
 * @property {Macrocell} cells
 * @property {bigint} generation
 * @property {bigint} population
 * @property {string} rule
 * @property {string} topology
 * @property {bigint} width Of the surface, whose middle is at (0, 0). It is 0 if there is no end.
 * @property {bigint} height
 * @property {bigint} [seed] If the state is a soup.
 * @property {Analysis} [analysis] If the state came from `/analyze`.
 */

/**
 * `limit` is how far it looked. `growthAt` is the generation at which its `growth` was seen.
 * @typedef {Reply & {limit: bigint, growthAt?: bigint}} Analysis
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

/** @param {{topology: string}} state */
export function isGrid({ topology }) {
  return !["unbounded", "tube", "strip"].includes(topology);
}

/**
 * Whether an edge is joined to another.
 * @param {State} state
 */
export function hasSeams({ topology }) {
  return !["unbounded", "bounded", "strip"].includes(topology);
}

/** @type {(one: State, other: State) => boolean} */
export function sameSurface(one, other) {
  /** @type {(state: State) => string} */
  const name = ({ topology, width, height, rule }) =>
    `${topology} ${width} ${height} ${rule.split(":")[1]}`;
  return name(one) === name(other);
}

/** @param {string} rule It may have a grid's suffix. */
export function bareRule(rule) {
  return rule.split(":")[0];
}

/**
 * A rule with the suffix of the state's, which a rare surface needs, in place of its own.
 * @param {State} state
 * @param {string} rule
 */
export function withRule(state, rule) {
  return bareRule(rule) + state.rule.replace(/^[^:]*/, "");
}

/**
 * What to call the surface in a sentence, unless it is the plane.
 * @param {State} state
 */
export function placeName({ topology }) {
  /** @type {Record<string, string | undefined>} */
  const names = { bounded: "grid", klein_bottle: "Klein bottle", cross_surface: "cross-surface" };
  return topology === "unbounded" ? undefined : (names[topology] ?? topology.replace("_", " "));
}

/**
 * The surface, and along an endless side the live cells.
 * @param {State} state
 * @returns {Area}
 */
export function shownArea({ cells, width, height }) {
  const live = cells.bounds();
  return {
    ...live,
    ...(width && { x: -(width / 2n), width }),
    ...(height && { y: -(height / 2n), height }),
  };
}

/**
 * @param {State} state
 * @param {Point} cell
 */
export function hasCell(state, { x, y }) {
  /** @type {(at: bigint, side: bigint) => boolean} */
  const within = (at, side) =>
    side ? at >= -(side / 2n) && at < side - side / 2n : !isGrid(state);
  return within(x, state.width) && within(y, state.height);
}

/**
 * As many of some generations as one request may ask for.
 * @param {bigint} generations
 */
export function inOneRequest(generations) {
  return generations < MOST_GENERATIONS ? generations : MOST_GENERATIONS;
}

/**
 * The body of a request about a state.
 * @param {State} state
 * @param {object} fields The one that holds the cells, and any that differ from the state's.
 */
export function body(state, fields = { pattern: `${state.cells}` }) {
  const { generation, rule, topology, width, height } = state;
  const size = isGrid(state) && { width, height };
  return stringify({ generation, rule, topology, ...size, ...fields });
}

/**
 * The state that a body leads to.
 * @param {BodyInit} input
 * @param {AbortSignal} signal
 */
export async function compute(input, signal, generations = 0) {
  // These win over the options in any JSON that the user pastes.
  const query = { generations, output: "macrocell", raw: "false" };
  return fromReply(await call("simulate", query, input, signal));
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
  if (!hasCell(state, cell) || state.cells.isLive(cell) === isLive) return state;
  const population = state.population + (isLive ? 1n : -1n);
  const cells = state.cells.toggled(cell);
  return { ...state, cells, population, seed: undefined, analysis: undefined };
}

/**
 * @param {Reply} reply With its cells as macrocell.
 * @returns {State}
 */
export function fromReply(reply) {
  if (reply.partial) throw notAPattern("The text asks for only a part of a pattern.");
  if (isGrid(reply) && !(reply.width && reply.height)) throw notAPattern("The board has no cells.");
  const { generation, population, rule, topology } = reply;
  // On a tube or a strip, the reply's size is that of the live cells.
  const [, across = 0, down = 0] = /:.(\d+),(\d+)/.exec(rule) ?? [];
  const { width, height } = isGrid(reply) ? reply : { width: BigInt(across), height: BigInt(down) };
  const cells = Macrocell.parse(reply.pattern);
  return { cells, generation, population, rule, topology, width, height };
}
