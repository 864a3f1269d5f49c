// Taking a state away: as a file, a picture, a link or a curl command.

/** @import {Query} from "./api.js" */
/** @import {State} from "./state.js" */
import { call, callForFile, url } from "./api.js";
import { fileStem, withCaption } from "./captions.js";
import { element, find, grouped, onClick } from "./dom.js";
import { currentAnalysis } from "./fate.js";
import { linkTo } from "./links.js";
import { gifOfView, pngOfView } from "./pictures.js";
import { advise } from "./problems.js";
import { body, isGrid, MOST_GENERATIONS } from "./state.js";
import { perform } from "./tasks.js";
import { timeline } from "./timeline.js";

/** The largest population that is copied as RLE, which is easier to read than macrocell. */
const MOST_RLE_CELLS = 5000n;
/** The largest grid, in cells, that a curl command spells out as a board. */
const MOST_BOARD_CELLS = 256n;
/** The longest body that is an argument of curl. Linux refuses an argument of 128 KiB. */
const LONGEST_ARGUMENT = 100_000;

export function setUpShare() {
  offer("save-rle", "Saving", async (state, signal) => {
    const advice = "Save it as Macrocell, which is shorter and exact.";
    save("rle", await patternFile(state, "rle", signal).catch(advise("too_large", advice)));
  });
  offer("save-mc", "Saving", async (state, signal) => {
    const advice = "Rewind first.";
    save("mc", await patternFile(state, "macrocell", signal).catch(advise("too_large", advice)));
  });
  offer("save-png", "Drawing", async () => save("png", await pngOfView()));
  offer("save-gif", "Drawing", async (state, signal) =>
    save("gif", await gifOfView(state, signal)),
  );
  offer("copy-link", "Copying", copyLink);
  offer("copy-curl", "Copying", copyCurl);
  timeline.watch(() => (element("copied").hidden = true));
}

/**
 * Lets a button do some work on the state that is on show when its turn comes.
 * @param {string} id
 * @param {string} label
 * @param {(state: State, signal: AbortSignal) => unknown} work
 */
function offer(id, label, work) {
  onClick(id, () => perform(label, (signal) => work(timeline.state, signal)));
}

/**
 * A state as a file, with the run's caption.
 * @param {State} state
 * @param {string} output
 * @param {AbortSignal} signal
 */
async function patternFile(state, output, signal) {
  const query = { generations: 0, output, raw: "true" };
  const file = await callForFile("simulate", query, body(state), signal);
  return new Blob([withCaption(await file.text(), timeline.now.caption ?? {})]);
}

/**
 * Downloads a file that is named after the pattern and the generation.
 * @param {string} extension
 * @param {Blob} content
 */
function save(extension, content) {
  const { state, caption = {} } = timeline.now;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = `${fileStem(caption)}-${state.generation}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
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
 * Copies a link with the state and its name. Comments are left out, to keep the link short.
 * @param {State} state
 * @param {AbortSignal} signal
 */
async function copyLink(state, signal) {
  const { pattern } = await convert(state, shortFormat(state), signal);
  const named = withCaption(pattern, { name: timeline.now.caption?.name });
  await copy(linkTo(named), "This link opens the pattern as it is now.");
}

/**
 * Copies the request that leads from the state's origin to the state. If one request cannot go so
 * far, it copies a request that gives the state back.
 * @param {State} state
 * @param {AbortSignal} signal
 */
async function copyCurl(state, signal) {
  const { origin } = timeline;
  const start = state.generation - origin.generation <= MOST_GENERATIONS ? origin : state;
  const input = (await bodyForCurl(start, signal)).trimEnd();
  const { route, query, purpose } = requestFor(state, start);
  if (shortFormat(state) === "macrocell") query.output = "macrocell";
  const data = input.length > LONGEST_ARGUMENT ? `@- <<'END'\n${input}\nEND` : quoted(input);
  const command = `curl -sg ${quoted(url(route, query))} --data-binary ${data}`;
  await copy(command, `This command ${purpose}.`);
}

/**
 * @param {State} state
 * @param {AbortSignal} signal
 */
async function bodyForCurl(state, signal) {
  if (isGrid(state) && state.width * state.height <= MOST_BOARD_CELLS) {
    const { board } = await convert(state, "board", signal);
    return body(state, { board });
  }
  const { pattern } = await convert(state, shortFormat(state), signal);
  return pattern;
}

/**
 * @param {State} state
 * @param {State} start
 * @returns {{route: string, query: Query, purpose: string}}
 */
function requestFor({ generation }, start) {
  const analysis = currentAnalysis();
  if (analysis?.generation === generation) {
    const query = { max_generations: analysis.limit, measure: "true" };
    return { route: "analyze", query, purpose: "looks for the fate" };
  }
  const generations = generation - start.generation;
  const purpose = `computes generation ${grouped(generation)}`;
  if (generations === 1n) return { route: "next", query: {}, purpose };
  return { route: "simulate", query: { generations }, purpose };
}

/**
 * A text as one word of a shell command.
 * @param {string} text
 */
function quoted(text) {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/**
 * Puts a text on the clipboard, and shows it. A page on plain HTTP has no clipboard, except on
 * localhost, so the user may have to copy it by hand.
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
