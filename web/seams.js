// Keeping objects whole when a torus is cut open, to be resized or given another topology.

/** @import {State} from "./state.js" */
import { call } from "./api.js";
import { body, hasSeams } from "./state.js";

/** An edge in a gap of this many empty rows or columns is left there. */
const SAFE_GAP = 3n;
/** Cells on either side of this gap have no neighbour in common, so it will do if none is wider. */
const LEAST_GAP = 2n;
/** More cells than this are not worth listing: they will hardly leave a gap. */
const MOST_CELLS = 50_000n;

/**
 * Whether cells may meet across the edges of the state's surface.
 * @param {State} state
 */
export function crossesEdge(state) {
  const { cells, topology, width, height } = state;
  const live = cells.bounds();
  /** @type {(start: bigint, length: bigint, side: bigint) => boolean} */
  const spans = (start, length, side) =>
    side > 0n &&
    (topology === "sphere"
      ? start + side / 2n < SAFE_GAP || start + length + side / 2n + SAFE_GAP > side
      : side - length < SAFE_GAP);
  if (!hasSeams(state) || live.width === 0n) return false;
  return spans(live.x, live.width, width) || spans(live.y, live.height, height);
}

/**
 * The cells of a torus, rolled until its edges lie in empty space. Nothing, if they cannot be.
 * @param {State} state
 * @param {AbortSignal} signal
 */
export async function rolledOffEdges(state, signal) {
  if (state.topology !== "torus" || state.population > MOST_CELLS) return undefined;
  const query = { generations: 0, output: "cells" };
  const { cells = [] } = await call("simulate", query, body(state), signal);
  const [across, down] = [state.width, state.height].map((side, axis) =>
    widestGap(
      cells.map((cell) => cell[axis]),
      side,
    ),
  );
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
 * The longest stretch of a circle that has none of some places, and the place at which it ends.
 * @param {bigint[]} places
 * @param {bigint} side
 */
function widestGap(places, side) {
  const sorted = [...new Set(places)].sort((one, other) => Number(one - other));
  const gaps = sorted.map((end, at) => ({
    end,
    length: (end + side - 1n - (sorted.at(at - 1) ?? end)) % side,
  }));
  return gaps.reduce((widest, gap) => (gap.length > widest.length ? gap : widest));
}
