// What becomes of the pattern, and the census of what it leaves.

/** @import {Reply} from "./api.js" */
import { create, element, grouped, onClick } from "./dom.js";
import { fit } from "./stage.js";
import { body, compute } from "./state.js";
import { performRun } from "./tasks.js";
import { timeline } from "./timeline.js";

const MOST_ROWS = 100;

export function setUpFate() {
  onClick("analyze", () =>
    performRun("Analyzing", async (signal) => {
      timeline.reach(await compute("analyze", {}, body(timeline.state), signal));
      fit();
    }),
  );
  timeline.watch(() => show(timeline.state.analysis));
}

/** @param {Reply | undefined} analysis */
function show(analysis) {
  const objects = analysis?.objects ?? [];
  const verdict = analysis ? describe(analysis) : "How does this pattern end?";
  // A screen reader would announce even the same words anew.
  if (element("verdict").textContent !== verdict) element("verdict").textContent = verdict;
  element("verdict").classList.toggle("quiet", !analysis);
  element("census").hidden = objects.length === 0;
  const rest = objects.length - MOST_ROWS;
  element("objects").replaceChildren(
    ...objects
      .slice(0, MOST_ROWS)
      .map(({ name, apgcode, count }) => row(name ?? "", apgcode, grouped(count))),
    ...(rest > 0 ? [row(`${grouped(rest)} rarer kinds`, "", "")] : []),
  );
}

/** @type {(...cells: string[]) => HTMLElement} */
const row = (...cells) => create("tr", ...cells.map((text) => create("td", text)));

/** @param {Reply} analysis */
function describe({ fate, generation, period = 0n, displacement = [0n, 0n] }) {
  const when = `generation ${grouped(generation)}`;
  switch (fate) {
    case "extinct":
      return `Extinct at ${when}.`;
    case "still_life":
      return `A still life from ${when}.`;
    case "oscillator":
      return `An oscillator of period ${grouped(period)} from ${when}.`;
    case "spaceship":
      return `A spaceship from ${when}: it moves by (${displacement.join(", ")}) with period ${grouped(period)}.`;
    case "debris":
      return `Debris from ${when}: objects that never meet again.`;
    default:
      return `Undecided at ${when}. Analyze again to look further.`;
  }
}
