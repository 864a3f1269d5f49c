// The library: the server's named patterns, to search, and to add to the board or open.

/** @import {NamedPattern} from "./api.js" */
import { namedPatterns, url } from "./api.js";
import { create, element, find, onClick } from "./dom.js";
import { colour } from "./paint.js";
import { openNamed } from "./patterns.js";
import { pickUp } from "./placing.js";
import { perform } from "./tasks.js";

/** The kinds that come first, in order. Any others follow, and the many still lifes come last. */
const KINDS = ["spaceship", "gun", "oscillator", "methuselah", "puffer", "rake"];
const PICTURE_PIXELS = 112;

const dialog = find("library-dialog", HTMLDialogElement);
const search = find("search", HTMLInputElement);
/** @type {NamedPattern[]} */
let patterns = [];

export function setUpLibrary() {
  onClick("library", () =>
    perform("Loading the library", async (signal) => {
      if (patterns.length === 0) patterns = (await namedPatterns(signal)).sort(byKind);
      search.value = "";
      showMatches();
      dialog.showModal();
      element("shelves").scrollTop = 0;
    }),
  );
  search.addEventListener("input", showMatches);
}

/**
 * @param {NamedPattern} one
 * @param {NamedPattern} other
 */
function byKind(one, other) {
  /** @type {(pattern: NamedPattern) => number} */
  const rank = ({ kind }) => {
    if (KINDS.includes(kind)) return KINDS.indexOf(kind);
    return kind === "still_life" ? KINDS.length + 1 : KINDS.length;
  };
  return rank(one) - rank(other);
}

/** Lists the patterns that have every word of the search, under a heading for each kind. */
function showMatches() {
  const words = search.value.split(/\s+/).map(folded);
  /** @type {Map<string, HTMLElement>} */
  const lists = new Map();
  const shelves = [];
  for (const pattern of patterns) {
    const { name, aliases, kind, discoverer = "" } = pattern;
    const text = [name, ...aliases, headingOf(kind), discoverer].map(folded).join(" ");
    if (!words.every((word) => text.includes(word))) continue;
    if (!lists.has(kind)) {
      const list = create("ul");
      lists.set(kind, list);
      shelves.push(create("h3", headingOf(kind)), list);
    }
    lists.get(kind)?.append(entryOf(pattern));
  }
  element("shelves").replaceChildren(...shelves);
  element("no-match").hidden = shelves.length > 0;
}

/**
 * A text as the search compares it: in lower case, and with only its letters and digits.
 * @param {string} text
 */
function folded(text) {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/**
 * A kind as a heading, such as "Still lifes".
 * @param {string} kind
 */
function headingOf(kind) {
  return `${kind[0].toUpperCase()}${kind.slice(1).replaceAll("_", " ")}s`;
}

/** @param {NamedPattern} pattern */
function entryOf({ name, aliases, discoverer, pattern }) {
  const picture = create("img");
  picture.alt = "";
  picture.loading = "lazy";
  picture.src = url("render", {
    pattern: name,
    size: PICTURE_PIXELS,
    live: colour("live").slice(1),
    dead: colour("dead").slice(1),
  });
  const facts = [];
  if (discoverer) facts.push(`Found by ${discoverer}`);
  if (aliases.length > 0) facts.push(`Also: ${aliases.join(", ")}`);
  const about = create("p", facts.join(" · "));
  about.className = "quiet";
  return create(
    "li",
    picture,
    create("div", create("b", name), about),
    choice("Add", name, () => pickUp(pattern)),
    choice("Open", name, () => openNamed({ name, author: discoverer })),
  );
}

/**
 * A button that closes the library, and does something with a pattern.
 * @param {string} verb
 * @param {string} name
 * @param {() => void} action
 */
function choice(verb, name, action) {
  const button = create("button", verb);
  button.ariaLabel = `${verb} ${name}`;
  button.addEventListener("click", () => {
    dialog.close();
    action();
  });
  return button;
}
