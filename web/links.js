// Links that hold a pattern.

import { url } from "./api.js";
import { Problem } from "./problems.js";

/** The most characters in a link. Browsers refuse an address of about twice this length. */
const LONGEST_LINK = 1_000_000;
const FRAGMENT = /#(length|pattern)=/;

/** @param {string} pattern */
export function linkTo(pattern) {
  // The length comes first, so that it is still there if the end is cut off.
  const link = `${url(".", {})}#${new URLSearchParams({ length: `${pattern.length}`, pattern })}`;
  if (link.length <= LONGEST_LINK) return link;
  throw new Problem("Too large for a link", "Save the pattern as a file.");
}

/**
 * Whether a text holds a link, perhaps among other words. A link in a file's comment does not count.
 * @param {string} text
 */
export function isLink(text) {
  const before = text.slice(0, Math.max(text.search(FRAGMENT), 0));
  const line = before.slice(before.lastIndexOf("\n") + 1).trim();
  return line.includes("/") && !/^[#!]/.test(line);
}

/**
 * The text of the pattern in a link.
 * @param {string} link
 */
export function patternIn(link) {
  const fields = new URLSearchParams(link.slice(link.search(FRAGMENT) + 1).replace(/\s/g, ""));
  const text = fields.get("pattern") ?? "";
  const length = fields.get("length");
  // A sentence round the link may go on after the pattern's last line.
  const pattern = text.replace(length ? /\n[^\n]+$/ : /\n[.,;:?)\]>"']+$/, "\n");
  const isWhole = length ? length === `${pattern.length}` : looksWhole(pattern);
  if (isWhole && pattern) return pattern;
  throw new Problem("The link is cut short", "Copy all of it, or ask for it again.");
}

/**
 * Whether the pattern of a link that states no length has its end. That can be told only of what
 * lifed writes: its RLE ends in `!`, and its macrocell ends in a line break.
 * @param {string} pattern
 */
function looksWhole(pattern) {
  if (pattern.startsWith("#CXRLE")) return pattern.trimEnd().endsWith("!");
  if (pattern.startsWith("[M2] (lifed")) return pattern.endsWith("\n");
  return true;
}
