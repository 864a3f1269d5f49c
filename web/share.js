// Taking a state away: as a file, a picture, a link or a curl command.

/** @import {Query} from "./api.js" */
/** @import {State} from "./state.js" */
import { call, callForFile, url } from "./api.js";
import { element, find, grouped, onClick } from "./dom.js";
import { linkTo } from "./links.js";
import { gifOfView, pngOfView } from "./pictures.js";
import { advise } from "./problems.js";
import { body, inOneRequest, isGrid } from "./state.js";
import { perform } from "./tasks.js";
import { timeline } from "./timeline.js";

/** Up to this population RLE is short, and it is easier to read than macrocell. */
const MOST_RLE_CELLS = 5000n;
const MOST_BOARD_CELLS = 256n;
/** Linux refuses an argument of 128 KiB. */
const LONGEST_ARGUMENT = 100_000;

export function setUpShare() {
  /** @type {(id: string, label: string, work: (state: State, signal: AbortSignal) => unknown) => void} */
  const offer = (id, label, work) =>
    onClick(id, () => perform(label, (signal) => work(timeline.state, signal)));
  for (const [output, extension] of [
    ["rle", "rle"],
    ["macrocell", "mc"],
  ]) {
    offer(`save-${extension}`, "Saving", async (state, signal) => {
      const advice =
        output === "rle" ? "Save it as Macrocell, which is shorter and exact." : "Rewind first.";
      const query = { generations: 0, output, raw: "true" };
      const file = callForFile("simulate", query, body(state), signal);
      save(state, extension, await file.catch(advise("too_large", advice)));
    });
  }
  offer("save-png", "Drawing", async (state) => save(state, "png", await pngOfView()));
  offer("save-gif", "Drawing", async (state, signal) =>
    save(state, "gif", await gifOfView(state, signal)),
  );
  offer("copy-link", "Copying", copyLink);
  offer("copy-curl", "Copying", copyCurl);
  timeline.watch(() => (element("copied").hidden = true));
}

/**
 * @param {State} state
 * @param {string} output
 * @param {AbortSignal} signal
 */
function convert(state, output, signal) {
  return call("simulate", { generations: 0, output }, body(state), signal);
}

/** @param {State} state */
function shortFormat(state) {
  return state.population > MOST_RLE_CELLS ? "macrocell" : "rle";
}

/**
 * @param {State} state
 * @param {string} extension
 * @param {Blob} content
 */
function save(state, extension, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = `life-${state.generation}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {State} state
 * @param {AbortSignal} signal
 */
async function copyLink(state, signal) {
  const { pattern } = await convert(state, shortFormat(state), signal);
  await copy(linkTo(pattern), "This link opens the pattern as it is now.");
}

/**
 * Copies the one request that leads from the last edit to the state, or else just the state.
 * @param {State} state
 * @param {AbortSignal} signal
 */
async function copyCurl(state, signal) {
  const { origin } = timeline;
  const age = state.generation - origin.generation;
  const start = inOneRequest(age) === age ? origin : state;
  const isSmallBoard = isGrid(start) && start.width * start.height <= MOST_BOARD_CELLS;
  const { pattern, board } = await convert(
    start,
    isSmallBoard ? "board" : shortFormat(start),
    signal,
  );
  const input = board ? body(start, { board }) : pattern;

  const { route, options, purpose } = requestFor(state, start);
  const address = url(route, {
    ...options,
    ...(shortFormat(state) === "macrocell" && { output: "macrocell" }),
  });
  const data =
    input.length > LONGEST_ARGUMENT
      ? `@- <<'END'\n${input.trimEnd()}\nEND`
      : quoted(input.trimEnd());
  await copy(`curl -sg ${quoted(address)} --data-binary ${data}`, `This command ${purpose}.`);
}

/**
 * @param {State} state
 * @param {State} start
 * @returns {{route: string, options: Query, purpose: string}}
 */
function requestFor({ generation, analysis }, start) {
  const generations = generation - start.generation;
  if (analysis) {
    const options = { max_generations: analysis.limit, measure: "true" };
    return { route: "analyze", options, purpose: "looks for the fate" };
  }
  const purpose = `computes generation ${grouped(generation)}`;
  return generations === 1n
    ? { route: "next", options: {}, purpose }
    : { route: "simulate", options: { generations }, purpose };
}

/** @param {string} text */
function quoted(text) {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/**
 * Shows the text too, since browsers give no clipboard to a page on plain HTTP, but for localhost.
 * @param {string} text
 * @param {string} about
 */
async function copy(text, about) {
  const box = find("copied-text", HTMLTextAreaElement);
  box.value = text;
  element("copied").hidden = false;
  try {
    await navigator.clipboard.writeText(text);
    element("copied-note").textContent = `Copied. ${about}`;
  } catch {
    element("copied-note").textContent = `${about} Copy it from here.`;
    box.select();
  }
  box.scrollIntoView({ block: "nearest" });
}
