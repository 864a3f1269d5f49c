// Moving through time: play, step, jump and rewind; and undo and redo.

/** @import {State} from "./state.js" */
/** @import {Sample} from "./timeline.js" */
import { element, find, grouped, onClick, onSubmit } from "./dom.js";
import { parseWhole } from "./numbers.js";
import { Problem } from "./problems.js";
import { fit, follow } from "./stage.js";
import { body, compute, inOneRequest, isGrid, run, sameSurface, shownArea } from "./state.js";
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
/** The server counts no further. */
const LAST_GENERATION = 9n * 10n ** 18n;

const slider = find("speed", HTMLInputElement);
/** More than one only while a change of speed replaces a play with the next. */
let plays = 0;

/** The chosen speed as frames a second, and generations a frame. */
export function pace() {
  const speed = SPEEDS[slider.valueAsNumber];
  const rate = Math.min(speed, MOST_FRAME_RATE);
  return { speed, rate, every: BigInt(speed / rate) };
}

/** The slider's notch, as a tab keeps it. */
export const speedSetting = {
  get: () => slider.value,
  set(/** @type {string} */ notch) {
    slider.value = notch;
    showSpeed();
  },
};

export function setUpTransport() {
  // The same click may leave a field, whose change ends the play before the click arrives.
  let wasPlaying = false;
  element("play").addEventListener("pointerdown", () => (wasPlaying = plays > 0));
  element("play").addEventListener("click", ({ detail }) =>
    plays > 0 || (detail > 0 && wasPlaying) ? stopRun() : play(),
  );
  onClick("step", () => perform("Stepping", step));
  onClick("rewind", () => perform("Rewinding", rewind));
  onClick("undo", () => afterOthers(() => withFit(() => timeline.undo())));
  onClick("redo", () => afterOthers(() => withFit(() => timeline.redo())));
  onSubmit("jump", () => {
    const { value } = find("target", HTMLInputElement);
    performRun("Jumping", (signal) => jump(value, signal), `The jump to ${value} was dropped.`);
  });
  slider.max = `${SPEEDS.length - 1}`;
  slider.addEventListener("input", showSpeed);
  slider.addEventListener("change", () => plays > 0 && play());
  showSpeed();
  timeline.watch(() => {
    const { state, start } = timeline;
    element("undo").ariaDisabled = `${!timeline.canUndo}`;
    element("redo").ariaDisabled = `${!timeline.canRedo}`;
    element("rewind").ariaDisabled = `${state.generation === start.generation}`;
  });
}

async function play() {
  showPlaying(++plays > 0);
  await performRun("Computing the next frame", async (signal) => {
    const { rate, every } = pace();
    let due = performance.now();
    // A second's worth a request, so that little is computed in vain at a pause.
    const schedule = { every, generations: every * BigInt(rate) };
    while (!signal.aborted) {
      for await (const state of run(timeline.state, schedule, signal)) {
        timeline.reach(state);
        follow();
        expectNothingFor(1000 / rate);
        due = Math.max(due + 1000 / rate, performance.now());
        await sleepUntil(due, signal);
      }
    }
  });
  showPlaying(--plays > 0);
}

/** @param {AbortSignal} signal */
async function step(signal) {
  timeline.reach(await compute(body(timeline.state), signal, 1));
}

/**
 * The board changes only once the jump has arrived.
 * @param {string} text
 * @param {AbortSignal} signal
 */
async function jump(text, signal) {
  const { state, origin, start } = timeline;
  const target = parseWhole(text, "generation", [0n, LAST_GENERATION]);
  const from = [...timeline.now.origins, state].findLast(({ generation }) => generation <= target);
  if (!from) {
    const detail = `Life only runs forward, and this run began at ${grouped(start.generation)}.`;
    throw new Problem("Too early", detail);
  }
  const distance = target - from.generation;
  // The stops on the way show progress. Powers of two are the strides that HashLife likes best.
  const stops = from.cells.nodeCount > 20_000 ? 4n : 32n;
  /** @type {Sample[]} */
  const way = [];
  let reached = from;
  do {
    const generations = inOneRequest(target - reached.generation);
    const every = 1n << BigInt((generations / stops).toString(2).length);
    for await (const next of run(reached, { generations, every }, signal)) {
      way.push(sampleOf(reached));
      reached = next;
      showProgress(Number(next.generation - from.generation) / Number(distance));
    }
  } while (reached.generation < target);
  timeline.reach(reached, way);
  if (!isGrid(reached) || !sameSurface(reached, state)) fit();
  noteIfBefore(origin);
}

/**
 * Goes to the start, and takes the present rule and grid along.
 * @param {AbortSignal} signal
 */
async function rewind(signal) {
  const { state, origin, start } = timeline;
  const again = await inWorldOf(state, start, signal);
  withFit(() => (again === start ? timeline.reach(start) : timeline.load(again)));
  noteIfBefore(origin);
  if (!sameSurface(again, state)) showNote("The start keeps its own grid, so as to stay whole.");
}

/** @param {State} edit It is lost if the state on show is earlier. */
function noteIfBefore({ generation }) {
  if (timeline.state.generation >= generation) return;
  showNote(`This is before your edit at generation ${grouped(generation)}. Undo returns to it.`);
}

/**
 * Changes the state, and fits the view to another grid, or to cells of quite another size or place.
 * @param {() => void} change
 */
function withFit(change) {
  const { state } = timeline;
  const left = shownArea(state);
  change();
  if (isGrid(timeline.state) && !sameSurface(timeline.state, state)) return fit();
  const area = shownArea(timeline.state);
  const [before, after] = [left, area].map(({ width, height }) => Number(width + height) + 64);
  const moved = Math.hypot(Number(area.x - left.x), Number(area.y - left.y));
  const isEmpty = left.width === 0n || area.width === 0n;
  if (isEmpty) follow({ always: true });
  else if (Math.abs(before - after) + moved > Math.min(before, after)) fit();
}

/**
 * @param {number} time
 * @param {AbortSignal} signal Ends the sleep early.
 */
function sleepUntil(time, signal) {
  return new Promise((resolve) => {
    const wake = () => resolve(signal.removeEventListener("abort", wake));
    signal.addEventListener("abort", wake);
    setTimeout(wake, time - performance.now());
  });
}

function showSpeed() {
  const { speed } = pace();
  element("speed-text").textContent = `${speed.toLocaleString("en", { notation: "compact" })}/s`;
  slider.ariaValueText = `${grouped(speed)} generations a second`;
}

/** @param {boolean} isPlaying */
function showPlaying(isPlaying) {
  element("play-label").textContent = isPlaying ? "Pause" : "Play";
  find("play-icon", SVGUseElement).setAttribute("href", isPlaying ? "#icon-pause" : "#icon-play");
}
