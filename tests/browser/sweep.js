// Looks for faults of layout across a range of widths. The page is in a frame, which a script can resize and
// measure at once, where resizing the window would wait for a painting each time.

/** @import {Page} from "playwright-core" */
import { service } from "./browser.js";

const POLICY = "content-security-policy";

/**
 * @param {Page} page
 * @param {string} path Of the page to frame.
 */
export async function openInFrame(page, path) {
  const body = `<!doctype html><link rel="icon" href="data:,">
    <iframe name="framed" src="${path}" width="1000" height="700" style="border: 0"></iframe>`;
  await page.route("**/frame", (route) => route.fulfill({ contentType: "text/html", body }));
  // The service forbids framing, so this copy of its page goes without that one directive.
  await page.route(new URL(path, service.prefixed).href, async (route) => {
    const response = await route.fetch();
    const headers = response.headers();
    const policy = headers[POLICY].replace("frame-ancestors 'none'", "");
    await route.fulfill({ response, headers: { ...headers, [POLICY]: policy } });
  });
  await page.goto("frame");
  const frame = page.frame("framed");
  if (!frame) throw new Error(`${path} did not load in a frame.`);
  return frame;
}

/**
 * Runs in the framed page, and returns each fault with the widths that have it.
 * @param {{height: number, step: number, controls: string, texts: string}} options The parts to
 *   check are given as selectors. Only controls must be large enough to touch.
 */
export function findFaults({ height, step, controls, texts }) {
  const frame = /** @type {HTMLIFrameElement} */ (frameElement);
  const root = document.documentElement;
  const leastSide = matchMedia("(any-pointer: coarse)").matches ? 44 : 0;
  const parts = [...document.querySelectorAll(`${controls}, ${texts}`)];
  const pen = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d")
  );

  /** @param {Element} part */
  const name = (part) =>
    part.id ? `#${part.id}` : `${part.localName} "${part.textContent?.trim().slice(0, 20)}"`;

  /** @type {(part: Element) => Element[]} The ancestors that hide what sticks out sideways. */
  const clippers = ({ parentElement: parent }) =>
    parent
      ? [...(getComputedStyle(parent).overflowX === "visible" ? [] : [parent]), ...clippers(parent)]
      : [root];

  /** @param {Element} part */
  function neededWidth(part) {
    // Typed text may be any length, and scrolls.
    if (part.matches("input, textarea")) return 0;
    if (!(part instanceof HTMLSelectElement)) return part.scrollWidth;
    const { font, paddingLeft } = getComputedStyle(part);
    pen.font = font;
    const arrow = 20;
    return parseFloat(paddingLeft) + pen.measureText(part.selectedOptions[0].text).width + arrow;
  }

  /** @type {(part: Element) => DOMRect} A plain copy is quicker to read. */
  const boxOf = (part) => part.getBoundingClientRect().toJSON();

  /** @type {(a: DOMRect, b: DOMRect) => boolean} */
  const overlap = (a, b) =>
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5 &&
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5;

  /** @type {(a: DOMRect, b: DOMRect) => boolean} */
  const sticksOut = (a, b) => a.left < b.left - 0.5 || a.right > b.right + 0.5;

  /**
   * Whether two parts must keep clear of each other. Notices that are fixed to the top of a narrow
   * window lie over the page until they are dismissed.
   * @type {(a: Element, b: Element) => boolean}
   */
  const inOneLayer = (a, b) => {
    const notices = document.querySelector(".notices");
    if (!notices || getComputedStyle(notices).position !== "fixed") return true;
    return notices.contains(a) === notices.contains(b);
  };

  frame.height = `${height}`;
  const known = parts.map((part) => ({ part, around: clippers(part) }));

  function* faults() {
    if (root.scrollWidth > root.clientWidth) yield "the page scrolls sideways";
    const shown = known
      .map(({ part, around }) => ({ part, around, box: boxOf(part) }))
      .filter(({ box }) => box.width > 0);
    if (shown.length === 0) yield "nothing is on show";
    for (const [index, { part, around, box }] of shown.entries()) {
      if (neededWidth(part) > part.clientWidth + 1) yield `${name(part)} is too narrow`;
      if (around.some((clipper) => sticksOut(box, boxOf(clipper))))
        yield `${name(part)} is cut off`;
      if (Math.min(box.width, box.height) < leastSide - 0.1 && part.matches(controls))
        yield `${name(part)} is too small to touch`;
      for (const other of shown.slice(index + 1)) {
        if (overlap(box, other.box) && !part.contains(other.part) && inOneLayer(part, other.part))
          yield `${name(part)} overlaps ${name(other.part)}`;
      }
    }
  }

  /** @type {Map<string, number[]>} */
  const widths = new Map();
  for (let width = 320; width <= 1400; width += step) {
    frame.width = `${width}`;
    if (innerWidth !== width) throw new Error(`The frame is ${innerWidth} wide, not ${width}.`);
    for (const fault of faults()) widths.set(fault, [...(widths.get(fault) ?? []), width]);
  }
  return [...widths].map(([fault, at]) => `${fault}, between ${at[0]} and ${at.at(-1)} px`);
}
