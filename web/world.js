// The rule, the topology and the grid's size.

/** @import {State} from "./state.js" */
import { element, find } from "./dom.js";
import { fit } from "./stage.js";
import { body, compute, isGrid } from "./state.js";
import { perform } from "./tasks.js";
import { timeline } from "./timeline.js";

/**
 * @typedef {object} Setting
 * @property {HTMLInputElement | HTMLSelectElement} field
 * @property {(state: State) => string} read
 * @property {(value: string, state: State) => object} write The fields that a request changes.
 * @property {string} [shown]
 */

/** @type {Setting[]} */
const settings = [
  {
    field: find("rule", HTMLInputElement),
    read: (state) => state.rule,
    // A suffix such as `:T30,20` brings its own grid.
    write: (rule) => ({
      rule,
      ...(rule.includes(":") && { topology: null, width: null, height: null }),
    }),
  },
  {
    field: find("topology", HTMLSelectElement),
    read: (state) => state.topology,
    write: (topology, state) => ({ topology, ...(!isGrid(state) && gridAround(state)) }),
  },
  {
    field: find("width", HTMLInputElement),
    read: (state) => `${state.area.width}`,
    write: (width) => ({ width }),
  },
  {
    field: find("height", HTMLInputElement),
    read: (state) => `${state.area.height}`,
    write: (height) => ({ height }),
  },
];

export function setUpWorld() {
  for (const setting of settings) setting.field.addEventListener("change", () => change(setting));
  timeline.watch(show);
}

/** @param {Setting} setting */
async function change(setting) {
  const { value } = setting.field;
  await perform("Changing the world", async (signal) => {
    const { state } = timeline;
    const input = body(state, { pattern: `${state.cells}`, ...setting.write(value, state) });
    timeline.begin(await compute("simulate", { generations: 0 }, input, signal));
    if (isGrid(timeline.state)) fit();
  });
  // What was refused must not look as if it applied.
  if (setting.field.value === value) setting.field.value = setting.read(timeline.state);
}

/** Writes only what changed, so as to leave alone what the user is typing. */
function show() {
  for (const setting of settings) {
    const value = setting.read(timeline.state);
    if (value !== setting.shown) setting.field.value = setting.shown = value;
  }
  element("size").hidden = !isGrid(timeline.state);
}

/**
 * A grid with the pattern in its middle, and room all round.
 * @param {State} state
 */
function gridAround({ area }) {
  /** @type {(side: bigint, least: bigint) => bigint} */
  const roomy = (side, least) => (side + 8n < least ? least : (side / 16n + 2n) * 16n);
  const [width, height] = [roomy(area.width, 48n), roomy(area.height, 32n)];
  return { width, height, x: width / 2n - area.width / 2n, y: height / 2n - area.height / 2n };
}
