// Analyze: what becomes of the run, and the census of what it leaves. The board stays as it is.

/** @import {CensusEntry, Reply} from "./api.js" */
/** @import {State} from "./state.js" */
/** @import {Sample} from "./timeline.js" */
/** @import {Analysis} from "./verdict.js" */
import { call, frames } from "./api.js";
import { breakable, create, element, grouped, onClick } from "./dom.js";
import { followLeap } from "./follow.js";
import { meaningOf } from "./glossary.js";
import { openObject } from "./patterns.js";
import { advise } from "./problems.js";
import { scrollToCanvas } from "./stage.js";
import { body, fromReply, MOST_GENERATIONS } from "./state.js";
import { performRun, showNote } from "./tasks.js";
import { timeline } from "./timeline.js";
import { describeFate, describeObject, describeStatistics } from "./verdict.js";

const MOST_ROWS = 100;
/** How many generations the first analysis looks ahead. Each further one looks ten times as far. */
const FIRST_LIMIT = 100_000n;
const CURVE_SAMPLES = 300n;

/**
 * The analyses, by the origin from which each began. So an edit hides one, and Undo shows it again.
 * @type {WeakMap<State, Analysis>}
 */
const analyses = new WeakMap();
/** @type {Analysis | undefined} */
let shownAnalysis;
let isAnalyzing = false;

/** The analysis of the present run, if the user has asked for one. */
export function currentAnalysis() {
  return analyses.get(timeline.lastOrigin);
}

export function setUpFate() {
  onClick("analyze", async () => {
    if (element("analyze").ariaDisabled === "true") return;
    isAnalyzing = true;
    show();
    await performRun("Analyzing", analyze, "The analysis was stopped before it found a fate.");
    isAnalyzing = false;
    show();
  });
  onClick("go-to-fate", () => performRun("Jumping", goToFate, "The jump was dropped."));
  timeline.watch(show);
  showAnalysis(undefined);
}

/**
 * Finds the fate. It starts from the last edit, as the pattern may have settled before the state
 * on show.
 * @param {AbortSignal} signal
 */
async function analyze(signal) {
  const origin = timeline.lastOrigin;
  const earlier = currentAnalysis();
  const limit = earlier ? 10n * earlier.limit : FIRST_LIMIT;
  const query = { max_generations: limit, measure: "true", output: "macrocell" };
  const reply = await call("analyze", query, body(origin), signal).catch(
    advise("time_limit", "The server stopped before it found a fate. Jump shows what comes later."),
  );
  // The server does not watch a vast pattern for growth, so the last sighting stands.
  const growth = reply.growth ?? earlier?.growth;
  const growthAt = reply.growth ? reply.generation : earlier?.growthAt;
  analyses.set(origin, { ...reply, limit, growth, growthAt });
  if (origin !== timeline.origin) {
    showNote(`This is the fate after your edit at generation ${grouped(origin.generation)}.`);
  }
}

/**
 * Shows the state at which the analysis ended, and plots the way there.
 * @param {AbortSignal} signal
 */
async function goToFate(signal) {
  const analysis = currentAnalysis();
  if (!analysis) return;
  const way = await curve(timeline.lastOrigin, analysis.generation, signal);
  followLeap(() => timeline.reach(fromReply(analysis), way));
  scrollToCanvas();
}

/**
 * The populations from a state up to a generation, which is itself left out.
 * @param {State} from
 * @param {bigint} end
 * @param {AbortSignal} signal
 */
async function curve(from, end, signal) {
  const generations = end - from.generation;
  const query = { generations, every: generations / CURVE_SAMPLES + 1n, output: "none" };
  /** @type {Sample[]} */
  const samples = [from];
  for await (const frame of frames(query, body(from), signal)) samples.push(frame);
  return samples.slice(0, -1);
}

function show() {
  const analysis = currentAnalysis();
  const canLookFurther = analysis?.fate === "undecided" && analysis.limit < MOST_GENERATIONS;
  const isFinal = analysis !== undefined && !canLookFurther;
  element("analyze").textContent = canLookFurther ? "Look further" : "Analyze";
  element("analyze").ariaDisabled = `${isAnalyzing || isFinal}`;
  element("go-to-fate").ariaDisabled = `${analysis?.generation === timeline.state.generation}`;
  // During play the rest must stand still, or a screen reader would announce it at every frame.
  if (analysis !== shownAnalysis) showAnalysis(analysis);
}

/** @param {Analysis | undefined} analysis */
function showAnalysis(analysis) {
  shownAnalysis = analysis;
  const verdict = element("verdict");
  verdict.textContent = analysis
    ? describeFate(analysis, timeline.lastOrigin)
    : "How does this pattern end?";
  verdict.classList.toggle("quiet", !analysis);
  verdict.title = analysis?.fate === "debris" ? meaningOf("debris") : "";

  element("go-to-fate").hidden = !analysis;
  element("fate-generation").replaceChildren(...breakable(analysis?.generation ?? 0n));

  const statistics = analysis ? describeStatistics(analysis) : "";
  element("statistics").textContent = statistics;
  element("statistics").hidden = statistics === "";
  showCensus(analysis);
}

/** @param {Reply | undefined} analysis */
function showCensus(analysis) {
  const objects = analysis?.objects ?? analysis?.emits ?? [];
  const rows = objects.slice(0, MOST_ROWS).map(censusRow);
  if (objects.length > MOST_ROWS) {
    const rest = `${grouped(objects.length - MOST_ROWS)} rarer kinds`;
    rows.push(create("tr", create("td", rest), create("td"), create("td")));
  }
  element("objects").replaceChildren(...rows);
  element("count-heading").textContent = analysis?.emits ? "Each period" : "Count";
  element("census").hidden = rows.length === 0;
}

/** @param {CensusEntry} object */
function censusRow(object) {
  const button = create("button", object.apgcode);
  button.className = "link";
  button.title = "Open this object";
  button.addEventListener("click", ({ detail }) => {
    // The census is about to go, and the keyboard must not lose its place with it.
    const isByKeyboard = detail === 0;
    if (isByKeyboard) element("analyze").focus();
    openObject(object);
  });
  return create(
    "tr",
    create("td", describeObject(object)),
    create("td", button),
    create("td", ...breakable(object.count)),
  );
}
