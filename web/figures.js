// The generation, the population and its plot.

import { element, find, grouped } from "./dom.js";
import { timeline } from "./timeline.js";

/** Of the plot's `viewBox`. */
const [WIDTH, HEIGHT] = [300, 50];

export function setUpFigures() {
  timeline.watch(() => {
    element("generation").textContent = grouped(timeline.state.generation);
    element("population").textContent = grouped(timeline.state.population);
    plot();
  });
}

function plot() {
  const { samples, state } = timeline.now;
  const first = samples[0] ?? state;
  const span = Number(state.generation - first.generation) || 1;
  const peak = samples.reduce(
    (most, { population }) => (population > most ? population : most),
    0n,
  );
  /** @type {(population: bigint) => number} */
  const y = (population) => HEIGHT * (1 - (0.9 * Number(population)) / (Number(peak) || 1));
  const points = samples.map(({ generation, population }) => [
    (WIDTH * Number(generation - first.generation)) / span,
    y(population),
  ]);
  const line = `M0,${y(first.population)} ${points.join(" ")} H${WIDTH}`;
  find("plot-line", SVGPathElement).setAttribute("d", line);
  find("plot-area", SVGPathElement).setAttribute("d", `${line} V${HEIGHT} H0 Z`);
  element("plot-caption").textContent =
    `Since generation ${grouped(first.generation)} · scale 0 to ${grouped(peak)}`;
}
