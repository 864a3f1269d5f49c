// The result of an analysis in plain words.

/** @import {CensusEntry, Reply} from "./api.js" */
/** @import {State} from "./state.js" */
import { max } from "./areas.js";
import { grouped } from "./dom.js";
import { greatestCommonDivisor } from "./numbers.js";
import { surfaceName } from "./state.js";

/** The most kinds of object that a sentence names. The census below it has them all. */
const MOST_LISTED_KINDS = 3;

/**
 * A reply of `/analyze`, with what the page knows besides. `limit` is how many generations it
 * looked ahead, and `growthAt` is the generation at which its `growth` was seen.
 * @typedef {Reply & {limit: bigint, growthAt?: bigint}} Analysis
 */

/**
 * @param {Analysis} analysis
 * @param {State} origin The state from which the analysis began.
 */
export function describeFate(analysis, origin) {
  const { fate, generation, period = 0n } = analysis;
  const surface = surfaceName(origin);
  const when = `generation ${grouped(generation)}${surface ? `, on this ${surface}` : ""}`;
  // What came before the origin is unknown, and may have had the same fate.
  const isAlready = generation > 0n && generation === origin.generation;
  const since = isAlready ? `already at ${when}` : `from ${when}`;
  switch (fate) {
    case "extinct":
      return `Extinct ${since}.`;
    case "still_life":
      return `A still life ${since}.`;
    case "oscillator":
      return `An oscillator of period ${grouped(period)} ${since}.`;
    case "spaceship":
      return `A spaceship ${since}: it ${describeMotion(analysis)}, with period ${grouped(period)}.`;
    case "debris":
      return `Debris ${since}: objects that never meet again.`;
    case "gun":
      return `A gun: ${describeOutput(analysis)}.`;
    case "rake":
      return `A rake: it ${describeMotion(analysis)}, and sends out ${describeOutput(analysis)}.`;
    case "puffer":
      return `A puffer: it ${describeMotion(analysis)}, and leaves ${describeOutput(analysis)}.`;
    default:
      return describeUndecided(analysis, when);
  }
}

/**
 * What a gun, a rake or a puffer puts out, such as "one glider every 30 generations".
 * @param {Reply} analysis
 */
function describeOutput({ emits, period = 1n }) {
  const often = period === 1n ? "every generation" : `every ${grouped(period)} generations`;
  // A rule that has no census has no `emits` either.
  if (!emits) return `the same objects ${often}`;
  const total = emits.reduce((sum, { count }) => sum + count, 0n);
  if (emits.length > MOST_LISTED_KINDS) return `${grouped(total)} objects ${often}`;
  return `${new Intl.ListFormat("en").format(emits.map(describeCount))} ${often}`;
}

/**
 * Words such as "one glider" or "8 blocks".
 * @param {CensusEntry} object
 */
function describeCount(object) {
  const name = describeObject(object);
  if (object.count === 1n) return `one ${name}`;
  // Names such as "loaf" and "eater 1" do not simply take an s.
  const takesAnS = /[a-z]$/.test(name) && !/[fhsxy]$/.test(name);
  return takesAnS ? `${grouped(object.count)} ${name}s` : `${grouped(object.count)} × ${name}`;
}

/**
 * Words such as "moves left at c/2" or "moves diagonally at c/4, down and right".
 * @param {Reply} analysis
 */
function describeMotion({ displacement = [0n, 0n], period = 1n }) {
  const [x, y] = displacement;
  const across = max(x, -x);
  const down = max(y, -y);
  const horizontal = x < 0n ? "left" : "right";
  const vertical = y < 0n ? "up" : "down";
  if (down === 0n) return `moves ${horizontal} at ${speed(across, period)}`;
  if (across === 0n) return `moves ${vertical} at ${speed(down, period)}`;
  if (across === down) {
    return `moves diagonally at ${speed(across, period)}, ${vertical} and ${horizontal}`;
  }
  return `moves obliquely, ${across} ${horizontal} and ${down} ${vertical} in each period`;
}

/**
 * A speed as a fraction of c, which is one cell a generation: "c/4" or "2c/5".
 * @param {bigint} cells
 * @param {bigint} generations
 */
function speed(cells, generations) {
  const divisor = greatestCommonDivisor(cells, generations);
  const numerator = cells === divisor ? "c" : `${cells / divisor}c`;
  return generations === divisor ? numerator : `${numerator}/${generations / divisor}`;
}

/**
 * @param {Analysis} analysis
 * @param {string} when
 */
function describeUndecided({ generation, growth, growthAt = generation }, when) {
  if (!growth) return `Undecided at ${when}.`;
  const rate = `by ${grouped(growth.population)} cells every ${grouped(growth.period)} generations`;
  if (growthAt === generation) return `Undecided at ${when}, and still growing ${rate}.`;
  return `Undecided at ${when}. When last measured, at ${grouped(growthAt)}, it was growing ${rate}.`;
}

/**
 * An object's name. One that has none is described by what its apgcode tells.
 * @param {CensusEntry} object
 */
export function describeObject({ name, apgcode }) {
  if (name) return name;
  const number = parseInt(apgcode.slice(2));
  if (apgcode.startsWith("xs")) return `${number}-cell still life`;
  if (apgcode.startsWith("xp")) return `period-${number} oscillator`;
  return `period-${number} spaceship`;
}

/** @param {Reply} analysis */
export function describeStatistics({ fate, statistics }) {
  if (!statistics || fate === "still_life") return "";
  const { min_population: least, max_population: most, heat, volatility, mod } = statistics;
  const rounded = (/** @type {number} */ figure) => grouped(Math.round(100 * figure) / 100);
  const population = least === most ? grouped(most) : `${grouped(least)} to ${grouped(most)}`;
  const figures = [`${population} cells`, `heat ${rounded(heat)}`];
  if (volatility !== undefined) figures.push(`volatility ${rounded(volatility)}`);
  if (mod !== undefined) figures.push(`mod ${grouped(mod)}`);
  return figures.join(" · ");
}
