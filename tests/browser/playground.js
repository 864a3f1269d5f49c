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

  /** @param {string} text A pattern to pick up, so that it floats over the board. */
  async add(text) {
    await this.button("Paste…").click();
    await this.page.getByRole("textbox", { name: "Paste a pattern" }).fill(text);
    await this.press("Add to the board");
  }

  /** @param {string} name A pattern of the library to pick up. */
  async addFromLibrary(name) {
    await this.press("Add from library…");
    await this.page.getByLabel("Search").fill(name);
    await this.press(`Add ${name}`);
  }

  /** @param {string} keys The names of keys, with blanks between them. */
  async type(keys) {
    for (const key of keys.split(" ")) await this.page.keyboard.press(key);
    await this.settle();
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

  /** The rows of the census, each as a name and a count. */
  async census() {
    const table = await this.text("objects");
    return table
      .trim()
      .replace(/\s+x\w+\s+/g, " ")
      .split("\n");
  }

  /** @param {string} selector */
  async box(selector) {
    const box = await this.page.locator(selector).boundingBox();
    if (!box) throw new Error(`${selector} is not on show.`);
    return box;
  }

  /** The place on the page of the smallest rectangle that holds all pixels of the live colour. */
  async liveBox() {
    await this.settle();
    return this.page.locator("canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
      const { width, height } = canvas;
      const data = canvas.getContext("2d")?.getImageData(0, 0, width, height).data ?? [];
      const green = parseInt(getComputedStyle(canvas).getPropertyValue("--live").slice(3, 5), 16);
      const corner = canvas.getBoundingClientRect();
      const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
      for (let at = 0; at < width * height; at++) {
        if (data[4 * at + 1] !== green || data[4 * at] > 50) continue;
        const x = corner.left + (at % width);
        const y = corner.top + Math.floor(at / width);
        box.left = Math.min(box.left, x);
        box.top = Math.min(box.top, y);
        box.right = Math.max(box.right, x + 1);
        box.bottom = Math.max(box.bottom, y + 1);
      }
      if (box.left === Infinity) throw new Error("No live cell is in view.");
      return box;
    });
  }

  /** Closes the tab as a user does, which lets the page store its run. */
  async close() {
    await Promise.all([
      this.page.waitForEvent("close"),
      this.page.close({ runBeforeUnload: true }),
    ]);
  }

  /** @param {string} name The name of the button that saves. */
  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFile(await download.path());
  }

  /** @param {string} name The name of the button that copies. */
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
        const first = data.findIndex(isPaper) >> 2;
        const last = data.findLastIndex(isPaper) >> 2;
        const left = first % width;
        const top = Math.floor(first / width);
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
