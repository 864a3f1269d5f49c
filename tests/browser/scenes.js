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
      "#generation, #population, #objects tr:first-child td:last-child": figure,
      "#objects tr:first-child button": `xp30_${"w33z8kqrqk8zzzx33".repeat(4)}`,
      "#plot-caption": `Since generation ${figure} · scale 0 to ${figure}`,
      "#verdict": `An oscillator of period 120,800 from generation ${figure}, on this torus.`,
      "#statistics": "1,048 to 1,072 cells · heat 42.67 · volatility 0.73 · mod 120,800",
      "#analyze": "Look further",
      "#busy-label": "Computing the next frame",
      "#busy-time": "120 s",
      "#note": `This is before your edit at generation ${figure}. Undo returns to it.`,
      "#world": "B2-ak3ajnqr4ceikt/S12-k3-cn4iqrw · 4,000,000 × 4,000,000 cross-surface",
      "#error-title": "Not a generation",
      "#error-detail": `“${figure}” is out of range. Use 0 to ${figure}.`,
      "#copied-note": "Copied to the clipboard.",
    };
    for (const [selector, text] of Object.entries(texts)) {
      for (const part of document.querySelectorAll(selector)) part.textContent = text;
    }
    const hidden = "#busy, #note, #error, #size, #statistics, #copied";
    for (const part of document.querySelectorAll(hidden)) part.removeAttribute("hidden");
    for (const part of document.querySelectorAll("details")) part.open = true;
    document.querySelector("[value=cross_surface]")?.setAttribute("selected", "");
    // Each painting writes the cursor's place, so the script is left with a stand-in.
    const place = /** @type {HTMLElement} */ (document.getElementById("place"));
    place.before(Object.assign(document.createElement("p"), { id: "place", hidden: true }));
    place.textContent = `x -${figure} · y -${figure} · dead`;
  });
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
  for (const [name, text] of Object.entries(fields)) {
    await block.getByPlaceholder(name, { exact: true }).fill(text);
  }
  await block.getByRole("button", { name: "Execute" }).click();
  return block.locator(".live-responses-table .highlight-code").innerText();
}
