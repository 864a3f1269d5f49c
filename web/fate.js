// What becomes of the pattern, and the census of what it leaves.

/** @import {Reply} from "./api.js" */
/** @import {Analysis, State} from "./state.js" */
import { call, frames } from "./api.js";
import { create, element, grouped, onClick } from "./dom.js";
import { meaningOf } from "./glossary.js";
import { openObject } from "./patterns.js";
import { advise } from "./problems.js";
import { fit } from "./stage.js";
import { body, fromReply, inOneRequest, isGrid, placeName } from "./state.js";
import { performRun } from "./tasks.js";
import { sampleOf, timeline } from "./timeline.js";

const MOST_ROWS = 100;
const FIRST_LIMIT = 100_000n;
const CURVE_SAMPLES = 300n;

export function setUpFate() {
  const button = element("analyze");
  onClick("analyze", async () => {
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = "true";
    await performRun("Analyzing", analyze, "The analysis was stopped before it found a fate.");
    button.ariaDisabled = "false";
  });
  timeline.watch(show);
}

/**
 * Starts from the origin, as the pattern may have settled before the state on show.
 * @param {AbortSignal} signal
 */
async function analyze(signal) {
  const { state, origin } = timeline;
  const earlier = state.analysis?.fate === "undecided" ? state.analysis : undefined;
  const limit = inOneRequest(earlier ? 10n * earlier.limit : FIRST_LIMIT);
  const query = { max_generations: limit, measure: "true", output: "macrocell" };
  const reply = await call("analyze", query, body(origin), signal).catch(
    advise("time_limit", "The server stopped before it found a fate. Jump shows what comes later."),
  );
  // The server does not watch a vast pattern for growth, so the last sighting stands.
  const growth = reply.growth ?? earlier?.growth;
  const growthAt = reply.growth ? reply.generation : earlier?.growthAt;
  const analysis = { ...reply, pattern: "", limit, growth, growthAt };
  const reached = { ...fromReply(reply), analysis };
  // Until the curve arrives, the plot must not draw a straight line in its place.
  timeline.show({ ...timeline.now, state: reached, samples: [sampleOf(reached)] });
  if (!isGrid(reached)) fit();
  try {
    timeline.reach(reached, await curve(origin, reached.generation, signal));
  } catch (error) {
    // The fate is on show, so to stop now loses nothing worth a note.
    if (!signal.aborted) throw error;
  }
}

/**
 * The populations from a state until before a generation.
 * @param {State} from
 * @param {bigint} end
 * @param {AbortSignal} signal
 */
async function curve(from, end, signal) {
  const generations = end - from.generation;
  const query = { generations, every: generations / CURVE_SAMPLES + 1n, output: "none" };
  /** @type {(State | Reply)[]} */
  const samples = [from];
  for await (const frame of frames(query, body(from), signal)) samples.push(frame);
  return samples.slice(0, -1);
}

function show() {
  const { state, origin } = timeline;
  const { analysis } = state;
  const objects = analysis?.objects ?? [];
  const verdict = analysis ? describe(analysis, origin) : "How does this pattern end?";
  // A screen reader would announce even the same words anew.
  if (element("verdict").textContent !== verdict) element("verdict").textContent = verdict;
  element("verdict").classList.toggle("quiet", !analysis);
  element("verdict").title = analysis?.fate === "debris" ? meaningOf("debris") : "";
  element("analyze").textContent = analysis?.fate === "undecided" ? "Look further" : "Analyze";
  element("statistics").textContent = analysis ? figuresOf(analysis) : "";
  element("statistics").hidden = !element("statistics").textContent;
  element("census").hidden = objects.length === 0;
  const rest = objects.length - MOST_ROWS;
  element("objects").replaceChildren(
    ...objects
      .slice(0, MOST_ROWS)
      .map(({ name, apgcode, count }) => row(name ?? "", opener(apgcode), grouped(count))),
    ...(rest > 0 ? [row(`${grouped(rest)} rarer kinds`, "", "")] : []),
  );
}

/** @type {(...cells: (string | Node)[]) => HTMLElement} */
const row = (...cells) => create("tr", ...cells.map((content) => create("td", content)));

/** @param {string} apgcode */
function opener(apgcode) {
  const button = create("button", apgcode);
  [button.className, button.title] = ["link", "Open this object"];
  button.addEventListener("click", ({ detail }) => {
    // The census is about to go, and the keyboard's place with it.
    if (detail === 0) element("analyze").focus();
    openObject(apgcode);
  });
  return button;
}

/**
 * @param {Analysis} analysis
 * @param {State} origin What came before it is unknown, and may have had the same fate.
 */
function describe(analysis, origin) {
  const { fate, generation, period = 0n, displacement = [0n, 0n] } = analysis;
  const place = placeName(origin);
  const when = `generation ${grouped(generation)}${place ? `, on this ${place}` : ""}`;
  const isAlready = generation > 0n && generation === origin.generation;
  const since = `${isAlready ? "already at" : "from"} ${when}`;
  switch (fate) {
    case "extinct":
      return `Extinct ${since}.`;
    case "still_life":
      return `A still life ${since}.`;
    case "oscillator":
      return `An oscillator of period ${grouped(period)} ${since}.`;
    case "spaceship":
      return `A spaceship ${since}: it moves by (${displacement.join(", ")}) with period ${grouped(period)}.`;
    case "debris":
      return `Debris ${since}: objects that never meet again.`;
    default:
      return describeUndecided(analysis, when);
  }
}

/**
 * @param {Analysis} analysis
 * @param {string} when
 */
function describeUndecided({ generation, growth, growthAt = generation }, when) {
  if (!growth) return `Undecided at ${when}.`;
  const rate = `by ${grouped(growth.population)} cells every ${grouped(growth.period)} generations`;
  return growthAt === generation
    ? `Still growing at ${when}, as a gun or a puffer does: ${rate}.`
    : `Undecided at ${when}. When last measured, at ${grouped(growthAt)}, it was growing ${rate}.`;
}

/** @param {Reply} analysis */
function figuresOf({ fate, statistics }) {
  if (!statistics || fate === "still_life") return "";
  const { min_population: least, max_population: most, heat, volatility, mod } = statistics;
  const rounded = (/** @type {number} */ figure) => grouped(Math.round(100 * figure) / 100);
  const figures = [
    `${least === most ? "" : `${grouped(least)} to `}${grouped(most)} cells`,
    `heat ${rounded(heat)}`,
    volatility !== undefined && `volatility ${rounded(volatility)}`,
    mod && `mod ${grouped(mod)}`,
  ];
  return figures.filter(Boolean).join(" · ");
}
