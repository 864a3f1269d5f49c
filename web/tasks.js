// Runs what the user asks for in the order asked, and shows its progress, notes and errors.

import { element, find, onClick } from "./dom.js";
import { Problem } from "./problems.js";

/** @typedef {(signal: AbortSignal) => unknown} Work */

/** How long work may go on with nothing to show before its progress appears. */
const PATIENCE_MS = 400;

const bar = find("progress", HTMLProgressElement);
/** The task that was asked for last. */
let lastTask = Promise.resolve(true);
let unfinishedTasks = 0;
let waitingSince = 0;
/** Stops everything that was asked for so far. */
let everything = new AbortController();
/** Stops the latest work of `performRun`. */
let latestRun = new AbortController();
/**
 * Whether the user has acted since the notices appeared. Only then may new work hide them, because
 * one click can both leave a field, whose text may be refused, and ask for more work.
 */
let areNoticesSeen = false;

/**
 * Does some work after what was asked for before it. Resolves to false if it ends in an error.
 * @param {string} label The name of the work, which shows if it takes long.
 * @param {Work} work
 */
export function perform(label, work) {
  const { signal } = everything;
  return afterOthers(async () => {
    if (!signal.aborted) await withProgress(label, work, signal);
  });
}

/**
 * Like `perform`, for work that may go on for long. Whatever the user asks for next stops it.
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
 * Like `perform`, for an action that takes no time itself. Cancel does not drop it.
 * @param {() => unknown} action
 */
export function afterOthers(action) {
  stopRun();
  if (areNoticesSeen) {
    element("error").hidden = true;
    element("note").hidden = true;
  }
  lastTask = runAfter(lastTask, action);
  return lastTask;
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
 * Hides the progress for a time, because the work has just shown something.
 * @param {number} milliseconds
 */
export function expectNothingFor(milliseconds) {
  waitingSince = performance.now() + milliseconds;
  element("busy").hidden = true;
}

/**
 * Tells the user of something that they may not expect. A note that is still unseen stays too.
 * @param {string} text
 */
export function showNote(text) {
  const note = element("note");
  const keepsEarlier = !note.hidden && !areNoticesSeen && note.textContent !== text;
  note.textContent = keepsEarlier ? `${note.textContent} ${text}` : text;
  note.hidden = false;
  areNoticesSeen = false;
}

export function setUpTasks() {
  for (const gesture of ["pointerdown", "keydown", "drop", "paste", "hashchange"]) {
    addEventListener(gesture, () => (areNoticesSeen = true), { capture: true });
  }
  countTasks(0);
  onClick("cancel", cancel);
  onClick("dismiss", () => (element("error").hidden = true));
  onClick("note", () => (element("note").hidden = true));
}

/**
 * @param {Promise<boolean>} earlierTask
 * @param {() => unknown} action
 */
async function runAfter(earlierTask, action) {
  countTasks(1);
  await earlierTask;
  try {
    await action();
    return true;
  } catch (error) {
    showError(error);
    return false;
  } finally {
    countTasks(-1);
  }
}

/** @param {number} change */
function countTasks(change) {
  unfinishedTasks += change;
  element("canvas").ariaBusy = `${unfinishedTasks > 0}`;
}

/**
 * @param {string} label
 * @param {Work} work
 * @param {AbortSignal} signal
 */
async function withProgress(label, work, signal) {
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
  if (error instanceof Problem) {
    element("error-title").textContent = error.name;
    element("error-detail").textContent = error.message;
  } else {
    reportError(error);
    element("error-title").textContent = "The page failed";
    element("error-detail").textContent = "Reload it. Your pattern will still be here.";
  }
  element("error").hidden = false;
  areNoticesSeen = false;
}
