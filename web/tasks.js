// What the user asks for runs in the order asked, with its progress and its errors on show.

import { element, find, onClick } from "./dom.js";
import { Problem } from "./problems.js";

/** @typedef {(signal: AbortSignal) => unknown} Work */

/** Work that has something to show sooner than this shows no progress. */
const PATIENCE_MS = 400;

const bar = find("progress", HTMLProgressElement);
let queue = Promise.resolve();
let unfinished = 0;
let waitingSince = 0;
/** Stops everything that was asked for so far. */
let everything = new AbortController();
/** Stops the latest run. */
let latestRun = new AbortController();
/** One click can both leave a field, which may fail, and ask for more. That must not hide why. */
let areNoticesSeen = false;

/**
 * Does some work after what was asked for before it.
 * @param {string} label Names the work while it takes long.
 * @param {Work} work
 */
export function perform(label, work) {
  const { signal } = everything;
  return afterOthers(() => signal.aborted || attempt(label, work, signal));
}

/**
 * Like `perform`, for work that may go on for long, and so gives way to whatever is asked next.
 * @param {string} label
 * @param {Work} work
 * @param {string} [noteIfDropped]
 */
export function performRun(label, work, noteIfDropped) {
  const run = new AbortController();
  const done = perform(label, async (signal) => {
    try {
      await work(AbortSignal.any([signal, run.signal]));
    } catch (error) {
      if (!run.signal.aborted) throw error;
      if (noteIfDropped) showNote(noteIfDropped);
    }
  });
  latestRun = run;
  return done;
}

/**
 * Like `perform`, for what takes no time itself. Cancel does not drop it.
 * @param {() => unknown} action
 */
export function afterOthers(action) {
  stopRun();
  if (areNoticesSeen) element("error").hidden = element("note").hidden = true;
  element("canvas").ariaBusy = `${++unfinished > 0}`;
  queue = queue
    .then(action)
    .catch(showError)
    .then(() => void (element("canvas").ariaBusy = `${--unfinished > 0}`));
  return queue;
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

/**
 * Says that the work has something to show, and that the user expects no more for a time.
 * @param {number} milliseconds
 */
export function expectNothingFor(milliseconds) {
  waitingSince = performance.now() + milliseconds;
  element("busy").hidden = true;
}

/** @param {string} text About a side effect that the user may not expect. */
export function showNote(text) {
  const note = element("note");
  const earlier =
    note.hidden || areNoticesSeen || note.textContent === text ? "" : `${note.textContent} `;
  note.textContent = earlier + text;
  note.hidden = areNoticesSeen = false;
}

export function setUpTasks() {
  for (const gesture of ["pointerdown", "keydown", "drop", "paste", "hashchange"]) {
    addEventListener(gesture, () => (areNoticesSeen = true), { capture: true });
  }
  onClick("cancel", cancel);
  onClick("dismiss", () => (element("error").hidden = true));
  onClick("note", () => (element("note").hidden = true));
}

/**
 * @param {string} label
 * @param {Work} work
 * @param {AbortSignal} signal
 */
async function attempt(label, work, signal) {
  expectNothingFor(0);
  const ticker = setInterval(() => {
    const waited = performance.now() - waitingSince;
    element("busy").hidden = waited < PATIENCE_MS;
    element("busy-time").textContent = `${Math.round(waited / 1000)} s`;
  }, PATIENCE_MS / 4);
  element("busy-label").textContent = label;
  bar.removeAttribute("value");
  try {
    await work(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    clearInterval(ticker);
    element("busy").hidden = true;
  }
}

/** @param {unknown} error */
function showError(error) {
  if (!(error instanceof Problem)) reportError(error);
  const { name, message } =
    error instanceof Problem
      ? error
      : new Problem("The page failed", "Reload it. Your pattern will still be here.");
  element("error-title").textContent = name;
  element("error-detail").textContent = message;
  element("error").hidden = areNoticesSeen = false;
}
