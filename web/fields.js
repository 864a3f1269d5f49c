// Text fields that show a value of the run, and change the run when the user enters another.

/** @import {State} from "./state.js" */
import { find } from "./dom.js";
import { timeline } from "./timeline.js";

/**
 * Connects a field to the run.
 *
 * Once its text is accepted, the field gives up the focus, so that keys are shortcuts again.
 * Text that is refused stays, with the focus, until the user corrects it or leaves the field.
 * @param {string} id
 * @param {(state: State) => string} read Gives the value to show.
 * @param {(text: string) => Promise<boolean>} apply Resolves to false if the text is refused.
 */
export function setUpField(id, read, apply) {
  const field = find(id, HTMLInputElement);
  let shown = "";
  /** @type {string | undefined} */
  let refused;

  function showValue() {
    shown = read(timeline.state);
    refused = undefined;
    field.value = shown;
    field.ariaInvalid = "false";
  }

  async function submit() {
    const text = field.value;
    const isAccepted = await apply(text);
    const isTypingAgain = field.value !== text && field.value !== shown;
    if (isTypingAgain) return;
    if (isAccepted || document.activeElement !== field) {
      showValue();
      field.blur();
    } else {
      refused = text;
      field.ariaInvalid = "true";
      field.select();
    }
  }

  field.addEventListener("change", submit);
  // Enter on the value that is shown fires no change. It must still make a seed's soup again.
  field.addEventListener("keydown", ({ key }) => {
    if (key === "Enter" && field.value === shown) submit();
  });
  field.addEventListener("blur", () => {
    if (field.value === refused) showValue();
  });
  // While the value stays the same, as during play, what the user is typing is left alone.
  timeline.watch(() => {
    if (read(timeline.state) !== shown) showValue();
  });
}
