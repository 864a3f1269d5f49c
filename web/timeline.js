// The state on show, and the past that led to it.

/** @import {State} from "./state.js" */
import { EMPTY } from "./state.js";

const MOST_SAMPLES = 400;
const MOST_UNDOS = 200;
/** Keeps the undo history of large patterns to some hundred megabytes. */
const MOST_NODES = 2_000_000;

/**
 * @typedef {object} Moment
 * @property {State} state
 * @property {State} start What was last loaded or edited. The state descends from it.
 * @property {{generation: bigint, population: bigint}[]} samples The latest of the run.
 */

class Timeline {
  /** @type {Moment} */
  #now = { state: EMPTY, start: EMPTY, samples: [] };
  /** @type {Moment[]} */
  #past = [];
  /** @type {Moment | undefined} */
  #marked;
  /** @type {(() => void)[]} */
  #watchers = [];

  get state() {
    return this.#now.state;
  }

  get start() {
    return this.#now.start;
  }

  get samples() {
    return this.#now.samples;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  /** @param {() => void} watcher Called after each change. */
  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /**
   * Begins a new run.
   * @param {State} state
   */
  begin(state) {
    const { generation, population } = state;
    this.#show({ state, start: state, samples: [{ generation, population }] });
  }

  /**
   * Shows another state of this run.
   * @param {State} state
   */
  reach(state) {
    const { generation, population } = state;
    const earlier = this.samples.filter((sample) => sample.generation < generation);
    const samples = [...earlier.slice(-MOST_SAMPLES), { generation, population }];
    this.#show({ state, start: this.start, samples });
  }

  /** Makes the present a place that undo returns to, once something changes. */
  mark() {
    this.#marked = this.state === EMPTY ? undefined : this.#now;
  }

  undo() {
    this.#marked = undefined;
    this.#show(this.#past.pop() ?? this.#now);
  }

  /** @param {Moment} moment */
  #show(moment) {
    if (this.#marked) {
      this.#past.push(this.#marked);
      this.#marked = undefined;
      const nodes = () => this.#past.reduce((sum, { state }) => sum + state.cells.nodeCount, 0);
      while (this.#past.length > MOST_UNDOS || nodes() > MOST_NODES) this.#past.shift();
    }
    this.#now = moment;
    for (const watcher of this.#watchers) watcher();
  }
}

export const timeline = new Timeline();
