// Links that hold a pattern.

import { url } from "./api.js";
import { Problem } from "./problems.js";

/** Browsers refuse addresses of about twice this length. */
const LONGEST_LINK = 1_000_000;
const FRAGMENT = /#(length|pattern)=/;

/** @param {string} pattern */
export function linkTo(pattern) {
  // The length comes first, so that it is still there if the end is cut off.
  const link = `${url(".", {})}#${new URLSearchParams({ length: `${pattern.length}`, pattern })}`;
  if (link.length <= LONGEST_LINK) return link;
  throw new Problem("Too large for a link", "Save the pattern as a file.");
}

/** @param {string} text Words may stand round the link. One in a file's comment does not count. */
export function isLink(text) {
  const before = text.slice(0, Math.max(text.search(FRAGMENT), 0));
  const line = before.slice(before.lastIndexOf("\n") + 1).trim();
  return line.includes("/") && !/^[#!]/.test(line);
}

/** @param {string} link */
export function patternIn(link) {
  const fields = new URLSearchParams(link.slice(link.search(FRAGMENT) + 1).replace(/\s/g, ""));
  const [text, length] = [fields.get("pattern") ?? "", fields.get("length")];
  // A sentence round the link may go on after the pattern's last line.
  const pattern = text.replace(length ? /\n[^\n]+$/ : /\n[.,;:?)\]>"']+$/, "\n");
  // Links with no length hold RLE that ends in `!`, or macrocell that ends its last line.
  const isWhole = length
    ? length === `${pattern.length}`
    : !/^(#CXRLE|\[M2\] \(lifed)/.test(pattern) || /(!\s*|^\[M2\][^]*\n)$/.test(pattern);
  if (isWhole && pattern) return pattern;
  throw new Problem("The link is cut short", "Copy all of it, or ask for it again.");
}
