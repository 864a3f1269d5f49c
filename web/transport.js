// Moving through time: play, step, jump and rewind; and undo and redo.

/** @import {State} from "./state.js" */
/** @import {Sample} from "./timeline.js" */
import { element, find, grouped, onClick, onSubmit } from "./dom.js";
import { applyEdit } from "./edits.js";
import { followLeap, followStep } from "./follow.js";
import { parseWhole } from "./numbers.js";
import { Problem } from "./problems.js";
import { body, compute, inOneRequest, run, sameSurface, sameWorld } from "./state.js";
import {
  afterOthers,
  expectNothingFor,
  perform,
  performRun,
  showNote,
  showProgress,
  stopRun,
} from "./tasks.js";
import { sampleOf, timeline } from "./timeline.js";
import { inWorldOf } from "./world.js";

/** Generations a second, for each notch of the slider. */
const SPEEDS = [1, 2, 5, 10, 20, 50, 150, 500, 1500, 10_000, 100_000, 1_000_000];
const MOST_FRAME_RATE = 50;
/** The highest generation that the server counts. */
const LAST_GENERATION = 9n * 10n ** 18n;

const slider = find("speed", HTMLInputElement);
/** How many plays are under way. It is two while a change of speed replaces one with the next. */
let plays = 0;

/** The chosen `speed` in generations a second, as a `rate` of frames that are `every` apart. */
export function pace() {
  const speed = SPEEDS[slider.valueAsNumber];
  const rate = Math.min(speed, MOST_FRAME_RATE);
  return { speed, rate, every: BigInt(speed / rate) };
}

/** The slider's notch, for storage. */
export const speedSetting = {
  get: () => slider.value,
  set(/** @type {string} */ notch) {
    slider.value = notch;
    showSpeed();
  },
};

export function setUpTransport() {
  setUpPlay();
  onClick("step", () => perform("Stepping", (signal) => step(1n, signal)));
  onClick("back", () => perform("Stepping back", (signal) => step(-1n, signal)));
  onClick("rewind", () => perform("Rewinding", rewind));
  onClick("undo", () => afterOthers(() => followLeap(() => timeline.undo())));
  onClick("redo", () => afterOthers(() => followLeap(() => timeline.redo())));
  onSubmit("jump", () => {
    const field = find("target", HTMLInputElement);
    const text = field.value;
    const work = (/** @type {AbortSignal} */ signal) => {
      const target = parseTarget(text);
      // The text is accepted, so keys are shortcuts again.
      field.blur();
      return jump(target, signal);
    };
    performRun("Jumping", work, `The jump to ${text} was dropped.`);
  });
  timeline.watch(() => {
    const isAtStart = timeline.state.generation === timeline.start.generation;
    element("undo").ariaDisabled = `${!timeline.canUndo}`;
    element("redo").ariaDisabled = `${!timeline.canRedo}`;
    element("back").ariaDisabled = `${isAtStart}`;
    element("rewind").ariaDisabled = `${isAtStart}`;
  });
}

function setUpPlay() {
  // A click on Pause may also leave a field, whose change ends the play before the click arrives.
  let wasPlayingAtPress = false;
  element("play").addEventListener("pointerdown", () => (wasPlayingAtPress = plays > 0));
  element("play").addEventListener("click", ({ detail }) => {
    const isByPointer = detail > 0;
    if (plays > 0 || (isByPointer && wasPlayingAtPress)) stopRun();
    else play();
  });
  slider.max = `${SPEEDS.length - 1}`;
  slider.addEventListener("input", showSpeed);
  slider.addEventListener("change", () => {
    if (plays > 0) play();
  });
  showSpeed();
}

async function play() {
  countPlays(1);
  await performRun("Computing the next frame", async (signal) => {
    const { rate, every } = pace();
    let due = performance.now();
    while (!signal.aborted) {
      // Each request is for one second, so that little is computed in vain at a pause.
      for await (const state of nextFrames(every * BigInt(rate), every, signal)) {
        followStep(() => timeline.reach(state));
        expectNothingFor(1000 / rate);
        due = Math.max(due + 1000 / rate, performance.now());
        await sleepUntil(due, signal);
      }
    }
  });
  countPlays(-1);
}

/**
 * The frames after the state on show. If an edit lies among them, they end with that edit.
 * @param {bigint} generations
 * @param {bigint} every
 * @param {AbortSignal} signal
 */
async function* nextFrames(generations, every, signal) {
  const { state } = timeline;
  const edit = timeline.editAfter(state.generation);
  if (edit && edit.generation - state.generation < generations) {
    generations = edit.generation - state.generation;
  }
  for await (const frame of run(state, { generations, every }, signal)) {
    yield frame.generation === edit?.generation ? edit : frame;
  }
}

/**
 * Goes one generation forward or back. Life cannot run backward, so a step back is computed
 * from the edit before it.
 * @param {1n | -1n} direction
 * @param {AbortSignal} signal
 */
async function step(direction, signal) {
  const { state, start, origin } = timeline;
  const target = state.generation + direction;
  if (target < start.generation) return;
  let reached = timeline.stateLeadingTo(target);
  while (reached.generation < target) {
    reached = await compute(body(reached), signal, inOneRequest(target - reached.generation));
  }
  followStep(() => timeline.reach(reached));
  noteIfBefore(origin);
}

/** @param {string} text */
function parseTarget(text) {
  const target = parseWhole(text, "generation", { least: 0n, most: LAST_GENERATION });
  const first = timeline.start.generation;
  if (target >= first) return target;
  throw new Problem(
    "Too early",
    `Life only runs forward, and this run began at ${grouped(first)}.`,
  );
}

/**
 * Goes to any generation of the run. The board changes only once the jump has arrived.
 * @param {bigint} target
 * @param {AbortSignal} signal
 */
async function jump(target, signal) {
  const { origin } = timeline;
  const from = timeline.stateLeadingTo(target);
  // The stops on the way show the progress, and give the plot its points.
  const stops = from.cells.nodeCount > 20_000 ? 4n : 32n;
  /** @type {Sample[]} */
  const way = [];
  let reached = from;
  while (reached.generation < target) {
    const generations = inOneRequest(target - reached.generation);
    // HashLife is fastest with a stride that is a power of two.
    const every = 1n << BigInt((generations / stops).toString(2).length);
    for await (const next of run(reached, { generations, every }, signal)) {
      way.push(sampleOf(reached));
      reached = next;
      showProgress(Number(next.generation - from.generation) / Number(target - from.generation));
    }
  }
  followLeap(() => timeline.reach(reached, way));
  noteIfBefore(origin);
}

/**
 * Goes to the start, and takes the present rule and grid along. If they differ from the start's,
 * that is an edit of the start.
 * @param {AbortSignal} signal
 */
async function rewind(signal) {
  const { state, origin, start } = timeline;
  const newStart = await inWorldOf(state, start, signal);
  if (sameWorld(newStart, start)) {
    followLeap(() => timeline.reach(start));
    noteIfBefore(origin);
  } else {
    followLeap(() => applyEdit(newStart));
  }
  if (!sameSurface(newStart, state)) showNote("The start keeps its own grid, so as to stay whole.");
}

/**
 * Tells the user if they have gone back past an edit.
 * @param {State} edit
 */
function noteIfBefore({ generation }) {
  if (timeline.state.generation >= generation) return;
  showNote(`Your edit at generation ${grouped(generation)} lies ahead, unless you edit here.`);
}

/**
 * @param {number} time
 * @param {AbortSignal} signal It ends the sleep early.
 */
function sleepUntil(time, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      signal.removeEventListener("abort", wake);
      resolve(undefined);
    };
    signal.addEventListener("abort", wake);
    setTimeout(wake, time - performance.now());
  });
}

function showSpeed() {
  const { speed } = pace();
  element("speed-text").textContent = `${speed.toLocaleString("en", { notation: "compact" })}/s`;
  slider.ariaValueText = `${grouped(speed)} generations a second`;
}

/** @param {number} change */
function countPlays(change) {
  plays += change;
  element("play-label").textContent = plays > 0 ? "Pause" : "Play";
  find("play-icon", SVGUseElement).setAttribute("href", plays > 0 ? "#icon-pause" : "#icon-play");
}
