// Keeping objects whole when a torus is cut open, to be resized or given another topology.

/** @import {State} from "./state.js" */
import { call } from "./api.js";
import { body } from "./state.js";

/** Cells that are further apart than this belong to different objects. */
const REACH = 3n;
/** More cells than this are not worth listing: they will hardly leave a gap. */
const MOST_CELLS = 50_000n;

/**
 * Whether cells may meet across the edges of the state's surface.
 * @param {State} state
 */
export function crossesEdge({ cells, topology, width, height }) {
  const live = cells.bounds();
  /** @type {(start: bigint, length: bigint, side: bigint) => boolean} */
  const spans = (start, length, side) =>
    side > 0n &&
    (topology === "sphere"
      ? start + side / 2n < REACH || start + length + side / 2n + REACH > side
      : side - length < REACH);
  const hasSeams = !["unbounded", "bounded", "strip"].includes(topology) && live.width > 0n;
  return hasSeams && (spans(live.x, live.width, width) || spans(live.y, live.height, height));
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
  if (across.length < 2n || down.length < 2n) return undefined;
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
