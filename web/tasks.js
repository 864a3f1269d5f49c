// What the user asks for runs in the order asked, with its progress and its errors on show.

import { element, find, onClick } from "./dom.js";
import { timeline } from "./timeline.js";

/** @typedef {(signal: AbortSignal) => unknown} Work */

/** Work that ends sooner than this shows no progress. */
const PATIENCE_MS = 400;

const bar = find("progress", HTMLProgressElement);
let queue = Promise.resolve();
let unfinished = 0;
/** Stops everything that was asked for so far. */
let everything = new AbortController();
/** Stops the latest run. */
let latestRun = new AbortController();
/** One click can both leave a field, which may fail, and ask for more. That must not hide why. */
let isErrorSeen = false;

/**
 * Does some work after what was asked for before it. One undo takes back what it changes.
 * @param {string} label Names the work while it takes long; if empty, nothing does.
 * @param {Work} work
 */
export function perform(label, work) {
  stopRun();
  if (isErrorSeen) element("error").hidden = true;
  const { signal } = everything;
  element("canvas").ariaBusy = `${++unfinished > 0}`;
  queue = queue.then(async () => {
    if (!signal.aborted) await attempt(label, work, signal);
    element("canvas").ariaBusy = `${--unfinished > 0}`;
  });
  return queue;
}

/**
 * Like `perform`, for work that may go on for long, and so gives way to whatever is asked next.
 * @param {string} label
 * @param {Work} work
 */
export function performRun(label, work) {
  const run = new AbortController();
  const done = perform(label, async (signal) => {
    try {
      await work(AbortSignal.any([signal, run.signal]));
    } catch (error) {
      if (!run.signal.aborted) throw error;
    }
  });
  latestRun = run;
  return done;
}

export function stopRun() {
  latestRun.abort();
}

export function cancel() {
  everything.abort();
  everything = new AbortController();
}

/** @param {number} fraction */
export function showProgress(fraction) {
  bar.value = fraction;
}

export function setUpTasks() {
  for (const gesture of ["pointerdown", "keydown", "drop"]) {
    addEventListener(gesture, () => (isErrorSeen = true), { capture: true });
  }
  onClick("cancel", cancel);
  onClick("dismiss", () => (element("error").hidden = true));
}

/**
 * @param {string} label
 * @param {Work} work
 * @param {AbortSignal} signal
 */
async function attempt(label, work, signal) {
  const began = performance.now();
  const ticker = setInterval(() => {
    element("busy").hidden = !label;
    element("busy-label").textContent = label;
    element("busy-time").textContent = `${Math.round((performance.now() - began) / 1000)} s`;
  }, PATIENCE_MS);
  bar.removeAttribute("value");
  timeline.mark();
  try {
    await work(signal);
  } catch (error) {
    if (!signal.aborted) showError(error instanceof Error ? error : new Error(`${error}`));
  } finally {
    clearInterval(ticker);
    element("busy").hidden = true;
  }
}

/** @param {Error} error */
function showError({ name, message }) {
  element("error-title").textContent = name;
  element("error-detail").textContent = message;
  element("error").hidden = false;
  isErrorSeen = false;
}
