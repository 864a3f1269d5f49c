// The state on show, the run that it belongs to, and the edits that can be undone.

/** @import {Caption} from "./captions.js" */
/** @import {State} from "./state.js" */
import { markedAsEdited } from "./captions.js";
import { EMPTY } from "./state.js";

const MOST_SAMPLES = 400;
const MOST_UNDOS = 200;
/** The most nodes in the undo history. It keeps large patterns to some hundred megabytes. */
const MOST_NODES = 2_000_000;

/** @typedef {{generation: bigint, population: bigint}} Sample A point of the population's plot. */

/**
 * A run, and the place in it that is on show. Undo returns to an earlier moment.
 * @typedef {object} Moment
 * @property {State} state The state on show.
 * @property {State[]} origins The state that was loaded, and then the last edit of each generation
 *   that has one, in order. A generation descends from the latest origin that is not after it.
 *   Origins after the state on show are kept, so that going forward meets them again.
 * @property {Sample[]} samples The latest populations.
 * @property {Caption} [caption] The pattern's name and comments.
 * @property {boolean} [isEdited] Whether the run has an edit of the user's own.
 * @property {boolean} [isFromLink] Whether the run came from a link, and has not been edited.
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

  /** The state with which the run begins. */
  get start() {
    return this.now.origins[0];
  }

  /** The origin from which the state on show descends. */
  get origin() {
    return this.#originOf(this.state.generation);
  }

  /** The origin that decides how the run ends. It may lie after the state on show. */
  get lastOrigin() {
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

  /**
   * The first edit after a generation, if there is one.
   * @param {bigint} generation
   */
  editAfter(generation) {
    return this.now.origins.find((origin) => origin.generation > generation);
  }

  /**
   * The nearest known state from which a generation can be computed.
   * @param {bigint} generation It must not be before the start.
   */
  stateLeadingTo(generation) {
    const origin = this.#originOf(generation);
    const isOnTheWay = origin === this.origin && this.state.generation <= generation;
    return isOnTheWay ? this.state : origin;
  }

  /** @param {() => void} watcher It is called after each change. */
  watch(watcher) {
    this.#watchers.push(watcher);
  }

  /**
   * Begins a run with another pattern.
   * @param {Pick<Moment, "state" | "caption" | "isFromLink">} pattern
   */
  load(pattern) {
    const moment = { ...pattern, ...startingAt(pattern.state) };
    if (this.isBlank) this.show(moment);
    else this.#commit(moment);
  }

  /**
   * Replaces one generation of the run, shows it, and drops any later edits.
   * @param {State} state
   */
  edit(state) {
    const { origins, caption } = this.now;
    const earlier = origins.filter(({ generation }) => generation < state.generation);
    this.#commit({
      state,
      origins: [...earlier, state],
      samples: this.#samplesEndingIn([state]),
      caption: caption && markedAsEdited(caption),
      isEdited: true,
    });
  }

  /**
   * Shows another generation of this run. That is no edit, so Undo passes over it.
   * @param {State} state
   * @param {Sample[]} [way] The populations that led to the state.
   */
  reach(state, way = []) {
    this.show({ ...this.now, state, samples: this.#samplesEndingIn([...way, state]) });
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

  /** @param {bigint} generation */
  #originOf(generation) {
    return this.now.origins.findLast((origin) => origin.generation <= generation) ?? this.start;
  }

  /**
   * Shows a moment, and lets Undo return to the present one.
   * @param {Moment} moment
   */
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
   * Shows the last moment of one stack, and puts the present moment on the other.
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
  #samplesEndingIn(latest) {
    const earlier = this.now.samples.filter(({ generation }) => generation < latest[0].generation);
    return [...earlier, ...latest.map(sampleOf)].slice(-MOST_SAMPLES);
  }
}

/**
 * @param {Sample} state
 * @returns {Sample}
 */
export function sampleOf({ generation, population }) {
  return { generation, population };
}

/**
 * The first moment of a run.
 * @param {State} state
 * @returns {Moment}
 */
export function startingAt(state) {
  return { state, origins: [state], samples: [sampleOf(state)] };
}

export const timeline = new Timeline();
