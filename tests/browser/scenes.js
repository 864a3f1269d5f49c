// Puts as much on show in each page as it can hold, for the checks of layout and accessibility.

/** @import {Frame} from "playwright-core" */

/** @param {Frame} frame */
export async function settle(frame) {
  await frame.waitForSelector("canvas[aria-busy=false]");
  await frame.evaluate(() => new Promise(requestAnimationFrame));
}

/**
 * A real census, and then the longest texts, which no one state would show together.
 * @param {Frame} frame
 */
export async function crowdPlayground(frame) {
  await settle(frame);
  for (const name of ["R-pentomino", "Analyze"]) {
    await frame.getByRole("button", { name, exact: true }).press("Enter");
    await settle(frame);
  }
  await frame.locator("#census button").first().waitFor();
  await frame.evaluate(() => {
    const figure = "8,888,888,888,888,888,888";
    const texts = {
      "#name": "p60_glider_shuttle_".repeat(4),
      "#comments": `https://example.org/${"long/".repeat(30)}`,
      "#objects tr:first-child button": `xp30_${"w33z8kqrqk8zzzx33".repeat(4)}`,
      "#plot-caption": `Since generation ${figure} · scale 0 to ${figure}`,
      "#verdict": `An oscillator of period 120,800 from generation ${figure}, on this torus.`,
      "#statistics": "1,048 to 1,072 cells · heat 42.67 · volatility 0.73 · mod 120,800",
      "#analyze": "Look further",
      "#busy-label": "Computing the next frame",
      "#busy-time": "120 s",
      "#note": `This drops your edits from generation ${figure} on. Undo brings them back.`,
      "#world": "B2-ak3ajnqr4ceikt/S12-k3-cn4iqrw · 4,000,000 × 4,000,000 cross-surface",
      "#error-title": "Not a generation",
      "#error-detail": `“${figure}” is out of range. Use 0 to ${figure}.`,
      "#copied-note": "Copied to the clipboard.",
    };
    for (const [selector, text] of Object.entries(texts)) {
      for (const part of document.querySelectorAll(selector)) part.textContent = text;
    }
    const counters = "#generation, #population, #fate-generation, #objects td:last-child";
    for (const counter of document.querySelectorAll(counters)) {
      const groups = figure.split(/(?<=,)/);
      counter.replaceChildren(...groups.flatMap((group) => [group, document.createElement("wbr")]));
    }
    const hidden =
      "#comments, #width-label, #height-label, #busy, #note, #error, #size, #statistics, #copied";
    for (const part of document.querySelectorAll(hidden)) part.removeAttribute("hidden");
    for (const part of document.querySelectorAll("details")) part.open = true;
    document.querySelector("[value=cross_surface]")?.setAttribute("selected", "");
    // Each painting writes the cursor's place, so the script is left with a stand-in.
    const place = /** @type {HTMLElement} */ (document.getElementById("cursor"));
    place.before(Object.assign(document.createElement("p"), { id: "cursor", hidden: true }));
    place.textContent = `x -${figure} · y -${figure} · dead`;
  });
}

/** @param {Frame} frame */
export async function pickUpGlider(frame) {
  await settle(frame);
  await frame.getByRole("button", { name: "Paste…" }).click();
  await frame.getByRole("textbox", { name: "Paste a pattern" }).fill("glider");
  await frame.getByRole("button", { name: "Add to the board" }).click();
  await settle(frame);
}

/**
 * Opens an operation and sends its example.
 * @param {Frame} frame
 * @param {string} operation
 * @param {Record<string, string>} [fields]
 */
export async function execute(frame, operation, fields = {}) {
  const block = frame.locator(`.opblock[id$="-${operation}"]`);
  await block.locator(".opblock-summary-control").click();
  await block.getByText("Fields of the query").click();
  for (const [name, text] of Object.entries(fields)) {
    await block.getByPlaceholder(name, { exact: true }).fill(text);
  }
  await block.getByRole("button", { name: "Execute" }).click();
  return block.locator(".live-responses-table .highlight-code pre").innerText();
}
