// The one way in which the page changes a run, whether by a stroke, a placing or a setting.

/** @import {State} from "./state.js" */
import { grouped } from "./dom.js";
import { showNote } from "./tasks.js";
import { timeline } from "./timeline.js";

/**
 * Makes a state the run's own at its generation. If that drops later edits, a note says so.
 * @param {State} state
 */
export function applyEdit(state) {
  const dropped = timeline.editAfter(state.generation);
  timeline.edit(state);
  if (dropped) {
    const generation = grouped(dropped.generation);
    showNote(`This drops your edits from generation ${generation} on. Undo brings them back.`);
  }
}
