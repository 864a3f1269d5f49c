// The top of the panel: the pattern's caption, the generation, the population and its plot.

/** @import {Caption} from "./captions.js" */
import { max } from "./areas.js";
import { breakable, element, find, grouped } from "./dom.js";
import { timeline } from "./timeline.js";

/** The size of the plot's `viewBox`. */
const PLOT_WIDTH = 300;
const PLOT_HEIGHT = 50;

export function setUpFigures() {
  /** @type {Caption | undefined} */
  let shownCaption;
  timeline.watch(() => {
    const { state, caption } = timeline.now;
    element("generation").replaceChildren(...breakable(state.generation));
    element("population").replaceChildren(...breakable(state.population));
    plot();
    // During play the comments must stand still, so that they can be scrolled and selected.
    if (caption !== shownCaption) showCaption(caption ?? {});
    shownCaption = caption;
  });
}

/** @param {Caption} caption */
function showCaption({ name = "", author = "", comments = [] }) {
  const text = [author, ...comments].join("\n").trim();
  element("name").textContent = name;
  element("name").hidden = name === "";
  element("comments").textContent = text;
  element("comments").hidden = text === "";
}

function plot() {
  const { samples, state } = timeline.now;
  const first = samples[0] ?? state;
  const span = Number(state.generation - first.generation) || 1;
  const peak = samples.map(({ population }) => population).reduce(max, 0n);
  /** @type {(generation: bigint) => number} */
  const x = (generation) => (PLOT_WIDTH * Number(generation - first.generation)) / span;
  /** @type {(population: bigint) => number} */
  const y = (population) => PLOT_HEIGHT * (1 - (0.9 * Number(population)) / (Number(peak) || 1));
  const points = samples.map(({ generation, population }) => `${x(generation)},${y(population)}`);
  const line = `M0,${y(first.population)} ${points.join(" ")} H${PLOT_WIDTH}`;
  find("plot-line", SVGPathElement).setAttribute("d", line);
  find("plot-area", SVGPathElement).setAttribute("d", `${line} V${PLOT_HEIGHT} H0 Z`);
  element("plot-caption").textContent =
    `Since generation ${grouped(first.generation)} · scale 0 to ${grouped(peak)}`;
}
