// Whole numbers as people type them.

import { Problem } from "./problems.js";

/**
 * @param {string} text Such as `1,103`, `1e+12`, `2.5e6` or `2^40`.
 * @param {string} name What the number is, for an error.
 * @param {[bigint, bigint]} range The least and the most.
 */
export function parseWhole(text, name, [least, most]) {
  const number = valueOf(text.trim().replace(/(?<=\d)[,_\s](?=\d{3}(?!\d))/g, ""));
  if (number !== undefined && number >= least && number <= most) return number;
  const advice =
    number === undefined
      ? "is not a whole number. Write one as 1103, 1e12 or 2^40."
      : `is out of range. Use ${least} to ${most.toLocaleString("en")}.`;
  throw new Problem(`Not a ${name}`, `“${text}” ${advice}`);
}

/** @param {string} text */
function valueOf(text) {
  const [, base, power] = /^(\d+)\^(\d\d?)$/.exec(text) ?? [];
  if (base) return BigInt(base) ** BigInt(power);
  const [, whole, fraction = "", exponent = 0] =
    /^\+?(\d+)(?:\.(\d*?)0*)?(?:e\+?(\d\d?))?$/i.exec(text) ?? [];
  const zeros = Number(exponent) - fraction.length;
  return whole && zeros >= 0 ? BigInt(whole + fraction) * 10n ** BigInt(zeros) : undefined;
}
