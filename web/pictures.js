// Pictures of the view: a PNG of the canvas, and a GIF of the run.

/** @import {Area} from "./areas.js" */
/** @import {State} from "./state.js" */
import { call, callForFile } from "./api.js";
import { contains, intersection, isEmpty, overlap, union } from "./areas.js";
import { greatestCommonDivisor } from "./numbers.js";
import { colour } from "./paint.js";
import { camera, canvas } from "./stage.js";
import { body, isGrid, run, shownArea } from "./state.js";
import { pace } from "./transport.js";

const GIF_FRAMES = 60n;
const GIF_PIXELS = 800;
/** The side of a GIF that shows few cells from far away. A large one would lose their pixels. */
const FAR_GIF_PIXELS = 200;
const FEW_CELLS = 1000n;
/** The largest population whose period and path are worth the wait to find out. */
const MOST_STUDIED_CELLS = 10_000n;
const MOST_STUDIED_GENERATIONS = 1000;
/** A number that shares a factor with the periods of nearly all common objects. */
const COMMON_PERIODS = 2n * 3n * 5n;

/** @returns {Promise<Blob>} The canvas itself, where even a lone cell far away can be seen. */
export async function pngOfView() {
  await new Promise(requestAnimationFrame);
  return new Promise((resolve, reject) => {
    canvas.toBlob((png) => {
      if (png) resolve(png);
      else reject(new Error("The canvas is empty."));
    });
  });
}

/**
 * A GIF of the run from a state, at the chosen speed.
 * @param {State} state
 * @param {AbortSignal} signal
 */
export async function gifOfView(state, signal) {
  const every = await strideFor(state, signal);
  const schedule = { generations: every * (GIF_FRAMES - 1n), every };
  const area = await areaToFilm(state, schedule, signal);
  const isFar = area.width > GIF_PIXELS || area.height > GIF_PIXELS;
  const query = {
    format: "gif",
    ...schedule,
    delay: Math.round((1000 * Number(every)) / pace().speed),
    size: isFar && state.population <= FEW_CELLS ? FAR_GIF_PIXELS : GIF_PIXELS,
    live: colour("live").slice(1),
    dead: colour("dead").slice(1),
    window: windowOf(area, state),
  };
  return callForFile("render", query, body(state), signal);
}

/**
 * The generations between two frames. The number shares no factor with the pattern's period, so
 * that the frames go through every phase.
 * @param {State} state
 * @param {AbortSignal} signal
 */
async function strideFor(state, signal) {
  let stride = pace().every;
  if (stride === 1n) return stride;
  let periods = COMMON_PERIODS;
  if (state.population <= MOST_STUDIED_CELLS) {
    const query = { max_generations: MOST_STUDIED_GENERATIONS, census: "false", output: "none" };
    const { period = 1n } = await call("analyze", query, body(state), signal);
    periods *= period;
  }
  while (greatestCommonDivisor(stride, periods) > 1n) stride++;
  return stride;
}

/**
 * The area that a GIF shows. That is the view, unless the pattern starts in the view and leaves it,
 * as a spaceship does. Then the area holds the pattern's whole path too.
 * @param {State} state
 * @param {{generations: bigint, every: bigint}} schedule
 * @param {AbortSignal} signal
 */
async function areaToFilm(state, schedule, signal) {
  const view = camera.visibleArea();
  if (state.population > MOST_STUDIED_CELLS || !contains(view, state.cells.bounds())) return view;
  let path = view;
  let leavesView = false;
  for await (const frame of run(state, schedule, signal)) {
    if (frame.population > MOST_STUDIED_CELLS) return view;
    const live = frame.cells.bounds();
    if (isEmpty(live)) continue;
    path = union(path, live);
    if (!overlap(view, live)) leavesView = true;
  }
  return leavesView ? path : view;
}

/**
 * An area as the API's `window`. On a grid it is cut to the grid, and counts from its corner.
 * @param {Area} area
 * @param {State} state
 */
function windowOf(area, state) {
  if (!isGrid(state)) return [area.x, area.y, area.width, area.height].join();
  const grid = shownArea(state);
  const part = overlap(area, grid) ? intersection(area, grid) : grid;
  return [part.x - grid.x, part.y - grid.y, part.width, part.height].join();
}
