// Pictures of what is on the screen.

/** @import {State} from "./state.js" */
import { call, callForFile } from "./api.js";
import { colour } from "./paint.js";
import { camera, canvas } from "./stage.js";
import { body, isGrid } from "./state.js";
import { pace } from "./transport.js";

const GIF_FRAMES = 60n;
const GIF_PIXELS = 800;
/** From far away a few cells are single pixels, which only a small picture does not lose. */
const [FEW_CELLS, FAR_GIF_PIXELS] = [1000n, 200];
/** A larger or slower spaceship is not worth the wait to find out that it is one. */
const [MOST_SHIP_CELLS, MOST_SHIP_PERIOD] = [10_000n, 500];

/** @returns {Promise<Blob>} The canvas itself, where even a lone cell far away can be seen. */
export async function pngOfView() {
  await new Promise(requestAnimationFrame);
  return new Promise((resolve, reject) =>
    canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("The canvas is empty.")))),
  );
}

/**
 * The run from a state at the chosen speed. A spaceship would leave the view, and so is followed.
 * @param {State} state
 * @param {AbortSignal} signal
 */
export async function gifOfView(state, signal) {
  const { rate, every } = pace();
  const query = {
    format: "gif",
    generations: every * (GIF_FRAMES - 1n),
    every,
    delay: 1000 / rate,
    size: camera.scale < 1 && state.population <= FEW_CELLS ? FAR_GIF_PIXELS : GIF_PIXELS,
    live: colour("live").slice(1),
    dead: colour("dead").slice(1),
    ...((await travels(state, signal)) ? { follow: "true" } : { window: windowOn(state) }),
  };
  return callForFile("render", query, body(state), signal);
}

/**
 * @param {State} state
 * @param {AbortSignal} signal
 */
async function travels(state, signal) {
  if (isGrid(state) || state.population > MOST_SHIP_CELLS) return false;
  const query = { max_generations: MOST_SHIP_PERIOD, census: "false", output: "none" };
  return (await call("analyze", query, body(state), signal)).fate === "spaceship";
}

/**
 * The part of the surface that is in view, in the API's coordinates. On a grid they count from its
 * corner.
 * @param {State} state
 */
function windowOn(state) {
  const view = camera.visibleArea();
  /** @type {(start: bigint, length: bigint, side: bigint) => bigint[]} */
  const span = (start, length, side) => {
    if (!isGrid(state)) return [start, length];
    const [from, to] = [start + side / 2n, start + side / 2n + length].map((at) =>
      at < 0n ? 0n : at > side ? side : at,
    );
    return [from, to - from];
  };
  const [x, width] = span(view.x, view.width, state.width);
  const [y, height] = span(view.y, view.height, state.height);
  return [x, y, width, height].join();
}
