// Keeps the run, the view and the speed in the browser's storage.
//
// Each tab has a copy of its own, for a reload. There is also one shared copy, with which a new tab
// opens. It holds the run that was changed last: each change takes the next revision number, and
// a tab with an older revision leaves the shared copy alone.

/** @import {Moment} from "./timeline.js" */
import { Macrocell } from "./macrocell.js";
import { camera } from "./stage.js";
import { startingAt, timeline } from "./timeline.js";
import { speedSetting } from "./transport.js";

/**
 * The name of one of the browser's stores. Even to get the store itself may throw.
 * @typedef {"sessionStorage" | "localStorage"} Store
 */

const OWN = "sessionStorage";
const SHARED = "localStorage";
/** The key of a copy. Its number must change if an older copy can no longer be read. */
const COPY_KEY = "lifed-moment-2";
const REVISION_KEY = "lifed-revision";
/** The revision of a run from a link. It is older than any other, so the run is never shared. */
const LINK_REVISION = -1;
/** How long the run must stand still before it is stored. */
const QUIET_MS = 500;

/** The revision of this tab's run. */
let revision = 0;

/** Shows the stored run, and stores every later one. Returns whether there was a run to show. */
export function setUpStorage() {
  const isRestored = restore(OWN) || restore(SHARED);
  // A phone may drop a hidden tab with no other warning.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) keep();
  });
  addEventListener("pagehide", keep);
  addEventListener("beforeunload", (event) => {
    const isOnlyInThisTab = timeline.now.isEdited && revision < sharedRevision();
    if (!keep() || isOnlyInThisTab) event.preventDefault();
  });

  let origins = timeline.now.origins;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  timeline.watch(() => {
    if (timeline.now.origins !== origins) {
      origins = timeline.now.origins;
      revision = timeline.now.isFromLink ? LINK_REVISION : sharedRevision() + 1;
    }
    // A tab is duplicated with no warning at all, so its copy must always be recent.
    clearTimeout(timer);
    timer = setTimeout(keep, QUIET_MS);
  });
  return isRestored;
}

function sharedRevision() {
  try {
    return Number(localStorage.getItem(REVISION_KEY));
  } catch {
    return 0;
  }
}

/**
 * Shows the copy in a store. Returns whether there was one.
 * @param {Store} store
 */
function restore(store) {
  try {
    const copy = JSON.parse(window[store].getItem(COPY_KEY) ?? "", revive);
    const { origins, state = origins.at(-1), samples, caption, isEdited, isFromLink } = copy;
    timeline.show({ state, origins, samples, caption, isEdited, isFromLink });
    camera.view = copy.view;
    speedSetting.set(copy.speed);
    revision = copy.revision ?? 0;
    return true;
  } catch {
    return false;
  }
}

/** Stores the run, or failing that the state on show. Returns whether the whole run is safe. */
function keep() {
  if (timeline.isBlank || write(timeline.now)) return true;
  if (timeline.now.origins.some((origin) => origin !== timeline.state)) {
    write({ ...timeline.now, ...startingAt(timeline.state) });
  }
  return false;
}

/**
 * Writes the copies of a moment. Returns false if the browser refuses, as it does past a few
 * megabytes.
 * @param {Moment} moment
 */
function write(moment) {
  const copy = {
    ...moment,
    // A state that is the last origin is not written twice.
    state: moment.state === moment.origins.at(-1) ? undefined : moment.state,
    view: camera.view,
    speed: speedSetting.get(),
    revision,
  };
  const isLatest = revision >= sharedRevision();
  /** @type {Store[]} */
  const stores = isLatest ? [OWN, SHARED] : [OWN];
  try {
    for (const store of stores) window[store].removeItem(COPY_KEY);
    if (isLatest) localStorage.setItem(REVISION_KEY, `${revision}`);
    const text = JSON.stringify(copy, flatten);
    for (const store of stores) window[store].setItem(COPY_KEY, text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Turns cells and BigInts into what JSON can hold.
 * @param {string} _key
 * @param {unknown} value
 */
function flatten(_key, value) {
  if (value instanceof Macrocell) return { macrocell: `${value}` };
  if (typeof value === "bigint") return { bigint: `${value}` };
  return value;
}

/**
 * The inverse of `flatten`.
 * @param {string} _key
 * @param {{macrocell?: string, bigint?: string} | null} value
 */
function revive(_key, value) {
  if (value?.macrocell) return Macrocell.parse(value.macrocell);
  if (value?.bigint) return BigInt(value.bigint);
  return value;
}
