// Keeping the present moment while the tab reloads, or shows another page.

/** @import {Moment} from "./timeline.js" */
import { Macrocell } from "./macrocell.js";
import { startingAt, timeline } from "./timeline.js";

/** Its number changes with the shape of a moment, so that an upgrade starts afresh. */
const KEY = "lifed-moment-1";
const QUIET_MS = 500;

/** Says whether there was a moment to go on from. */
export function setUpStorage() {
  // A phone may drop a hidden tab with no other warning.
  document.addEventListener("visibilitychange", () => document.hidden && keep());
  addEventListener("pagehide", keep);
  addEventListener("beforeunload", (event) => keep() || event.preventDefault());
  // A tab is duplicated with no warning at all.
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  timeline.watch(() => {
    clearTimeout(timer);
    timer = setTimeout(keep, QUIET_MS);
  });
  try {
    const { states, places, samples } = JSON.parse(sessionStorage.getItem(KEY) ?? "", revive);
    const [state, origin, start] = places.map((/** @type {number} */ at) => states[at]);
    timeline.show({ state, origin, start, samples });
    return true;
  } catch {
    return false;
  }
}

/** Says whether the whole moment is safe. If not, its state alone may still be. */
function keep() {
  if (store(timeline.now)) return true;
  const { state, start } = timeline.now;
  if (state !== start) store(startingAt(state));
  return false;
}

/**
 * A browser may refuse all storage, or more than a few megabytes.
 * @param {Moment} moment
 */
function store({ state, origin, start, samples }) {
  const states = [...new Set([state, origin, start])];
  const places = [state, origin, start].map((one) => states.indexOf(one));
  try {
    sessionStorage.removeItem(KEY);
    if (timeline.isBlank) return true;
    sessionStorage.setItem(KEY, JSON.stringify({ states, places, samples }, flatten));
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
