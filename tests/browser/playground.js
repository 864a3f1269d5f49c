// The playground as its user sees it: by labels, and by the canvas's pixels.

/** @import {Page} from "playwright-core" */
import { readFile } from "node:fs/promises";

export class Playground {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * @param {Page} page
   * @param {string} [pattern]
   */
  static async open(page, pattern) {
    await page.goto(pattern ? `.#${new URLSearchParams({ pattern })}` : ".");
    const playground = new Playground(page);
    await playground.settle();
    return playground;
  }

  /** Waits until no work is left, and the canvas shows the result. */
  async settle() {
    await this.page.waitForSelector("canvas[aria-busy=false]");
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  /** @param {string} name */
  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** @param {string[]} names */
  async press(...names) {
    for (const name of names) {
      await this.button(name).click();
      await this.settle();
    }
  }

  /**
   * @param {string} label
   * @param {string} text
   */
  async enter(label, text) {
    const field = this.page.getByLabel(label, { exact: true });
    await field.fill(text);
    await field.press("Enter");
    await this.settle();
  }

  /** @param {string} text */
  async paste(text) {
    await this.button("Paste…").click();
    await this.page.getByRole("textbox", { name: "Paste a pattern" }).fill(text);
    await this.press("Load");
  }

  /** @param {{x: number, y: number}[]} places */
  async drag([first, ...rest]) {
    const { mouse } = this.page;
    await mouse.move(first.x, first.y);
    await mouse.down();
    for (const { x, y } of rest) await mouse.move(x, y);
    await mouse.up();
  }

  /** @param {{x: number, y: number}[]} row Two fingers start at its ends, and move a cell inward. */
  async pinch(row) {
    const screen = await this.page.context().newCDPSession(this.page);
    const fingers = (/** @type {number} */ inset) =>
      [row[inset], row[row.length - 1 - inset]].map(({ x, y }, id) => ({ x, y, id }));
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(0) });
    await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(1) });
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  /** @param {string} route Requests to it get no reply. */
  async hold(route) {
    const pattern = `**/${route}?*`;
    await this.page.route(pattern, () => {});
    const isHeld = this.page.waitForRequest(pattern);
    return { isHeld, release: () => this.page.unroute(pattern) };
  }

  /** @param {string} id */
  text(id) {
    return this.page.locator(`#${id}`).innerText();
  }

  /** The generation and the population. */
  figures() {
    return Promise.all([this.text("generation"), this.text("population")]);
  }

  /** @param {string} name Of the button that saves. */
  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFile(await download.path());
  }

  /** @param {string} name Of the button that copies. */
  async copy(name) {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.press(name);
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /**
   * The cells of a grid that is wholly in view: `picture` has `O` where a cell's middle has the
   * live colour, and `places` says where each middle is on the page.
   * @param {number} columns
   * @param {number} rows
   */
  async look(columns, rows) {
    await this.settle();
    return this.page.locator("canvas").evaluate(
      (/** @type {HTMLCanvasElement} */ canvas, [columns, rows]) => {
        const { width, height } = canvas;
        const data = canvas.getContext("2d")?.getImageData(0, 0, width, height).data ?? [];
        // Around the grid the canvas is transparent.
        const isPaper = (/** @type {number} */ _, /** @type {number} */ at) =>
          at % 4 === 3 && data[at] > 0;
        const [first, last] = [data.findIndex(isPaper) >> 2, data.findLastIndex(isPaper) >> 2];
        const [left, top] = [first % width, Math.floor(first / width)];
        const side = ((last % width) - left) / columns;
        const live = getComputedStyle(canvas).getPropertyValue("--live");
        const box = canvas.getBoundingClientRect();
        const cells = Array.from({ length: rows }, (_, row) =>
          Array.from({ length: columns }, (_, column) => {
            const x = Math.round(left + (column + 0.5) * side);
            const y = Math.round(top + (row + 0.5) * side);
            const green = data[4 * (y * width + x) + 1];
            const mark = green === parseInt(live.slice(3, 5), 16) ? "O" : ".";
            return { mark, x: box.left + x, y: box.top + y };
          }),
        );
        return { picture: cells.map((row) => row.map(({ mark }) => mark).join("")), places: cells };
      },
      [columns, rows],
    );
  }
}
