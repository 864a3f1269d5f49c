// Keeping objects whole when a torus is cut open, to be resized or given another topology.

/** @import {State} from "./state.js" */
import { call } from "./api.js";
import { body, hasSeams } from "./state.js";

/** The empty rows or columns round an edge that make it safe to cut the surface there. */
const SAFE_GAP = 3n;
/** The narrowest gap to which an edge may be rolled. Cells on its two sides share no neighbour. */
const LEAST_GAP = 2n;
/** The largest population that is searched for a gap. A larger one will hardly leave any. */
const MOST_CELLS = 50_000n;

/**
 * Whether cells may meet across the edges of the state's surface.
 * @param {State} state
 */
export function crossesEdge(state) {
  const { cells, topology, width, height } = state;
  const live = cells.bounds();
  /** @type {(start: bigint, length: bigint, side: bigint) => boolean} */
  const spans = (start, length, side) => {
    if (side === 0n) return false;
    const gapBefore = start + side / 2n;
    const gapAfter = side - gapBefore - length;
    // A sphere joins each edge to the next one, and not to the opposite one.
    if (topology === "sphere") return gapBefore < SAFE_GAP || gapAfter < SAFE_GAP;
    return gapBefore + gapAfter < SAFE_GAP;
  };
  if (!hasSeams(state) || live.width === 0n) return false;
  return spans(live.x, live.width, width) || spans(live.y, live.height, height);
}

/**
 * The cells of a torus, rolled until its edges lie in empty space, and the size of their bounds.
 * It is undefined if there is no such space.
 * @param {State} state
 * @param {AbortSignal} signal
 */
export async function rolledOffEdges(state, signal) {
  if (state.topology !== "torus" || state.population > MOST_CELLS) return undefined;
  const query = { generations: 0, output: "cells" };
  const { cells = [] } = await call("simulate", query, body(state), signal);
  const columns = cells.map(([x]) => x);
  const rows = cells.map(([, y]) => y);
  const across = widestGap(columns, state.width);
  const down = widestGap(rows, state.height);
  if (across.length < LEAST_GAP || down.length < LEAST_GAP) return undefined;
  return {
    cells: cells.map(([x, y]) => [
      (x + state.width - across.end) % state.width,
      (y + state.height - down.end) % state.height,
    ]),
    width: state.width - across.length,
    height: state.height - down.length,
  };
}

/**
 * The widest gap between places on a circle: its `length`, and the place at its `end`.
 * @param {bigint[]} places
 * @param {bigint} side The length of the circle.
 */
function widestGap(places, side) {
  const sorted = [...new Set(places)].sort((one, other) => Number(one - other));
  const gaps = sorted.map((end, at) => ({
    end,
    length: (end + side - 1n - (sorted.at(at - 1) ?? end)) % side,
  }));
  return gaps.reduce((widest, gap) => (gap.length > widest.length ? gap : widest));
}
