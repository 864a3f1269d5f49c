// Keeping the moment, the view and the speed. A tab has its own copy, for a reload. The browser has
// that of the tab that was last changed or closed, for a new one.

/** @import {Moment} from "./timeline.js" */
import { Macrocell } from "./macrocell.js";
import { camera } from "./stage.js";
import { startingAt, timeline } from "./timeline.js";
import { speedSetting } from "./transport.js";

/** @typedef {"sessionStorage" | "localStorage"} Shelf A name, since even to get one may throw. */

/** Its number changes with the shape of what is kept, so that an upgrade starts afresh. */
const KEY = "lifed-moment-2";
const QUIET_MS = 500;
/** @type {Shelf[]} */
const SHELVES = ["sessionStorage", "localStorage"];

/** Says whether there was a moment to go on from. */
export function setUpStorage() {
  const isRestored = SHELVES.some(restore);
  // A phone may drop a hidden tab with no other warning.
  document.addEventListener("visibilitychange", () => document.hidden && keep(["sessionStorage"]));
  addEventListener("pagehide", () => keep(SHELVES));
  addEventListener("beforeunload", (event) => keep(SHELVES) || event.preventDefault());
  // A tab is duplicated with no warning at all.
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  timeline.watch(() => {
    clearTimeout(timer);
    timer = setTimeout(() => keep(SHELVES), QUIET_MS);
  });
  return isRestored;
}

/** @param {Shelf} shelf */
function restore(shelf) {
  try {
    const kept = JSON.parse(window[shelf].getItem(KEY) ?? "", revive);
    const { origins, state = origins.at(-1), samples } = kept;
    timeline.show({ state, origins, samples });
    camera.view = kept.view;
    speedSetting.set(kept.speed);
    return true;
  } catch {
    return false;
  }
}

/**
 * Says whether the whole moment is safe. If not, its state alone may still be.
 * @param {Shelf[]} shelves
 */
function keep(shelves) {
  if (timeline.isBlank || store(timeline.now, shelves)) return true;
  if (timeline.state !== timeline.start) store(startingAt(timeline.state), shelves);
  return false;
}

/**
 * A browser may refuse all storage, or more than a few megabytes.
 * @param {Moment} moment
 * @param {Shelf[]} shelves
 */
function store({ state, origins, samples }, shelves) {
  const kept = {
    state: state === origins.at(-1) ? undefined : state,
    origins,
    samples,
    view: camera.view,
    speed: speedSetting.get(),
  };
  try {
    for (const shelf of shelves) window[shelf].removeItem(KEY);
    const text = JSON.stringify(kept, flatten);
    for (const shelf of shelves) window[shelf].setItem(KEY, text);
    return true;
  } catch {
    return false;
  }
}

/** @type {(key: string, value: unknown) => unknown} */
function flatten(_key, value) {
  if (value instanceof Macrocell) return { macrocell: `${value}` };
  return typeof value === "bigint" ? { bigint: `${value}` } : value;
}

/** @type {(key: string, value: {macrocell?: string, bigint?: string} | null) => unknown} */
function revive(_key, value) {
  if (value?.macrocell) return Macrocell.parse(value.macrocell);
  return value?.bigint ? BigInt(value.bigint) : value;
}
