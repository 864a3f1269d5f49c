// Moving through time: play, step, jump, rewind and undo.

import { Problem } from "./api.js";
import { element, find, grouped, onClick, onSubmit } from "./dom.js";
import { fit } from "./stage.js";
import { body, compute, isGrid, run } from "./state.js";
import { perform, performRun, showProgress, stopRun } from "./tasks.js";
import { timeline } from "./timeline.js";

/** Generations a second, for each notch of the slider. */
const SPEEDS = [1, 2, 5, 10, 20, 50, 150, 500, 1500, 10_000, 100_000, 1_000_000];
const MOST_FRAME_RATE = 50;

const slider = find("speed", HTMLInputElement);
/** More than one only while a change of speed replaces a play with the next. */
let plays = 0;

/** The chosen speed as frames a second, and generations a frame. */
export function pace() {
  const speed = SPEEDS[slider.valueAsNumber];
  const rate = Math.min(speed, MOST_FRAME_RATE);
  return { speed, rate, every: BigInt(speed / rate) };
}

export function setUpTransport() {
  onClick("play", () => (plays > 0 ? stopRun() : play()));
  onClick("step", () => perform("Stepping", step));
  onClick("rewind", () => perform("", () => withFit(() => timeline.reach(timeline.start))));
  onClick("undo", () => perform("", () => withFit(() => timeline.undo())));
  onSubmit("jump", () => performRun("Jumping", jump));
  slider.max = `${SPEEDS.length - 1}`;
  slider.addEventListener("input", showSpeed);
  slider.addEventListener("change", () => plays > 0 && play());
  showSpeed();
  timeline.watch(() => {
    element("undo").ariaDisabled = `${!timeline.canUndo}`;
    element("rewind").ariaDisabled = `${timeline.state === timeline.start}`;
  });
}

async function play() {
  showPlaying(++plays > 0);
  await performRun("", async (signal) => {
    const { rate, every } = pace();
    let due = performance.now();
    // A second's worth a request, so that little is computed in vain at a pause.
    const schedule = { every, generations: every * BigInt(rate) };
    while (!signal.aborted) {
      for await (const state of run(timeline.state, schedule, signal)) {
        timeline.reach(state);
        due = Math.max(due + 1000 / rate, performance.now());
        await sleepUntil(due, signal);
      }
    }
  });
  showPlaying(--plays > 0);
}

/** @param {AbortSignal} signal */
async function step(signal) {
  timeline.reach(await compute("simulate", { generations: 1 }, body(timeline.state), signal));
}

/** @param {AbortSignal} signal */
async function jump(signal) {
  const target = parseGeneration(find("target", HTMLInputElement).value);
  const from = target < timeline.state.generation ? timeline.start : timeline.state;
  const generations = target - from.generation;
  if (generations < 0n) {
    const detail = `Life only runs forward, and this run began at ${grouped(from.generation)}.`;
    throw new Problem({ title: "Too early", detail });
  }
  // The stops on the way show progress. Powers of two are the strides that HashLife likes best.
  const stops = from.cells.nodeCount > 20_000 ? 4n : 32n;
  const every = 1n << BigInt((generations / stops).toString(2).length);
  timeline.reach(from);
  for await (const state of run(from, { generations, every }, signal)) {
    timeline.reach(state);
    showProgress(Number(state.generation - from.generation) / Number(generations));
    if (!isGrid(state)) fit();
  }
}

/** @param {string} text Such as `1,103`, `1e12`, `2.5e6` or `2^40`. */
function parseGeneration(text) {
  const plain = text.replace(/(?<=\d)[,_ ](?=\d{3}(?!\d))/g, "").trim();
  const [, base, power] = /^(\d+)\^(\d\d?)$/.exec(plain) ?? [];
  if (base) return BigInt(base) ** BigInt(power);
  const [, whole, fraction = "", exponent = 0] =
    /^(\d+)(?:(?:\.(\d+))?e(\d\d?))?$/i.exec(plain) ?? [];
  const zeros = Number(exponent) - fraction.length;
  if (whole && zeros >= 0) return BigInt(whole + fraction) * 10n ** BigInt(zeros);
  const detail = `“${text}” is not a whole number. Write one as 1103, 1e12 or 2^40.`;
  throw new Problem({ title: "Not a generation", detail });
}

/**
 * Goes back in time, and fits the view if what is there has quite another size or place.
 * @param {() => void} goBack
 */
function withFit(goBack) {
  const left = timeline.state;
  goBack();
  const { state } = timeline;
  const span = ({ area } = state) => Number(area.width + area.height) + 64;
  const moved = Math.hypot(Number(state.area.x - left.area.x), Number(state.area.y - left.area.y));
  if (Math.abs(span(left) - span()) + moved > Math.min(span(left), span())) fit();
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
