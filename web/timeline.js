// The state on show, the run that led to it, and the edits that can be undone.

/** @import {State} from "./state.js" */
import { EMPTY } from "./state.js";

const MOST_SAMPLES = 400;
const MOST_UNDOS = 200;
/** Keeps the undo history of large patterns to some hundred megabytes. */
const MOST_NODES = 2_000_000;

/** @typedef {{generation: bigint, population: bigint}} Sample */

/**
 * @typedef {object} Moment
 * @property {State} state
 * @property {State[]} origins The state that was loaded, and then the last edit of each generation
 *   that has one. Any generation of the run descends from the last of them that is no later.
 * @property {Sample[]} samples The latest populations.
 */

class Timeline {
  /** @type {Moment} */
  now = { state: EMPTY, origins: [EMPTY], samples: [] };
  /** @type {Moment[]} */
  #past = [];
  /** @type {Moment[]} */
  #undone = [];
  /** @type {(() => void)[]} */
  #watchers = [];

  get state() {
    return this.now.state;
  }

  /** Where the run began. */
  get start() {
    return this.now.origins[0];
  }

  /** What was last loaded or edited. The state descends from it. */
  get origin() {
    return this.now.origins[this.now.origins.length - 1];
  }

  /** Whether nothing has been loaded yet. */
  get isBlank() {
    return this.state === EMPTY && !this.canRedo;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  /** @param {() => void} watcher Called after each change. */
  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /**
   * Begins a run with another pattern.
   * @param {State} state
   */
  load(state) {
    if (this.isBlank) this.show(startingAt(state));
    else this.#commit(startingAt(state));
  }

  /**
   * Goes on from a changed state of the same generation.
   * @param {State} state
   */
  edit(state) {
    const earlier = this.now.origins.filter(({ generation }) => generation < state.generation);
    this.#commit({ state, origins: [...earlier, state], samples: this.#samplesUpTo([state]) });
  }

  /**
   * Shows another state of this run. To go back before an edit drops it, and so is an edit too.
   * @param {State} state
   * @param {Sample[]} [way] The populations that led there.
   */
  reach(state, way = []) {
    const origins = this.now.origins.filter(({ generation }) => generation <= state.generation);
    const moment = { state, origins, samples: this.#samplesUpTo([...way, state]) };
    if (origins.length === this.now.origins.length) this.show(moment);
    else this.#commit(moment);
  }

  undo() {
    this.#swap(this.#past, this.#undone);
  }

  redo() {
    this.#swap(this.#undone, this.#past);
  }

  /** @param {Moment} moment */
  show(moment) {
    this.now = moment;
    for (const watcher of this.#watchers) watcher();
  }

  /** @param {Moment} moment */
  #commit(moment) {
    this.#past.push(this.now);
    const nodes = () => this.#past.reduce((sum, { state }) => sum + state.cells.nodeCount, 0);
    while (this.#past.length > MOST_UNDOS || (this.#past.length > 1 && nodes() > MOST_NODES)) {
      this.#past.shift();
    }
    this.#undone = [];
    this.show(moment);
  }

  /**
   * @param {Moment[]} from
   * @param {Moment[]} to
   */
  #swap(from, to) {
    const moment = from.pop();
    if (!moment) return;
    to.push(this.now);
    this.show(moment);
  }

  /** @param {Sample[]} latest */
  #samplesUpTo(latest) {
    const earlier = this.now.samples.filter(({ generation }) => generation < latest[0].generation);
    return [...earlier, ...latest.map(sampleOf)].slice(-MOST_SAMPLES);
  }
}

/** @type {(state: Sample) => Sample} */
export const sampleOf = ({ generation, population }) => ({ generation, population });

/** @type {(state: State) => Moment} */
export const startingAt = (state) => ({
  state,
  origins: [state],
  samples: [sampleOf(state)],
});

export const timeline = new Timeline();
