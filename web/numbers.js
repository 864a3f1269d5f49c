// Whole numbers: reading them as people type them, and their divisors.

import { grouped } from "./dom.js";
import { Problem } from "./problems.js";

/**
 * @param {string} text A number such as `1,103`, `1e+12`, `2.5e6` or `2^40`.
 * @param {string} name What the number is, for an error.
 * @param {{least: bigint, most: bigint}} range
 */
export function parseWhole(text, name, { least, most }) {
  const withoutSeparators = text.trim().replace(/(?<=\d)[,_\s](?=\d{3}(?!\d))/g, "");
  const number = valueOf(withoutSeparators);
  if (number === undefined) {
    const advice = "Write one as 1103, 1e12 or 2^40.";
    throw new Problem(`Not a ${name}`, `“${text}” is not a whole number. ${advice}`);
  }
  if (number < least || number > most) {
    const advice = `Use ${least} to ${grouped(most)}.`;
    throw new Problem(`Not a ${name}`, `“${text}” is out of range. ${advice}`);
  }
  return number;
}

/** @param {string} text */
function valueOf(text) {
  const [, base, power] = /^(\d+)\^(\d\d?)$/.exec(text) ?? [];
  if (base) return BigInt(base) ** BigInt(power);
  const [, whole, fraction = "", exponent = 0] =
    /^\+?(\d+)(?:\.(\d*?)0*)?(?:e\+?(\d\d?))?$/i.exec(text) ?? [];
  const zeros = Number(exponent) - fraction.length;
  if (!whole || zeros < 0) return undefined;
  return BigInt(whole + fraction) * 10n ** BigInt(zeros);
}

/**
 * @param {bigint} one
 * @param {bigint} other
 * @returns {bigint}
 */
export function greatestCommonDivisor(one, other) {
  return other === 0n ? one : greatestCommonDivisor(other, one % other);
}
