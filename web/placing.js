// Adding a pattern to the board that is there. The user moves, turns and mirrors it, and then
// places it, which is one edit.

/** @import {Point} from "./areas.js" */
/** @import {Piece} from "./piece.js" */
import { call } from "./api.js";
import { element, grouped, onClick } from "./dom.js";
import { applyEdit } from "./edits.js";
import { isLink, patternIn } from "./links.js";
import { cellsUnder, mirrored, turned } from "./piece.js";
import { Problem } from "./problems.js";
import { camera, canvas, clearBox, overlay, pointAt, scrollToCanvas } from "./stage.js";
import { bareRule, compute, hasCell, withCells } from "./state.js";
import { afterOthers, perform, showNote } from "./tasks.js";
import { timeline } from "./timeline.js";

/** The most live cells in a piece. Each is drawn and placed by itself. */
const MOST_CELLS = 20_000n;

export function setUpPlacing() {
  onClick("turn", () => changePiece(turned));
  onClick("mirror", () => changePiece(mirrored));
  onClick("place", () => afterOthers(place));
  onClick("discard", () => afterOthers(() => hold(undefined)));
}

/**
 * Lets a pattern float over the middle of the view.
 * @param {string} text The pattern, as a link or in any form that the server reads.
 */
export function pickUp(text) {
  perform("Loading", async (signal) => {
    const pattern = await compute(isLink(text) ? patternIn(text) : text, signal);
    if (pattern.population === 0n) {
      throw new Problem("Nothing to place", "The pattern has no live cells.");
    }
    if (pattern.population > MOST_CELLS) {
      const advice = `Open it instead. Only ${grouped(MOST_CELLS)} cells can be placed at a time.`;
      throw new Problem("Too large to place", advice);
    }
    // Sent without its grid, the pattern comes back with the bounds of its live cells.
    const onThePlane = { pattern: `${pattern.cells}` };
    const query = { generations: 0, output: "cells" };
    const reply = await call("simulate", query, JSON.stringify(onThePlane), signal);
    const { x: left = 0n, y: top = 0n, width, height } = reply;
    const cells = (reply.cells ?? []).map(([x, y]) => ({ x: x - left, y: y - top }));
    const piece = { cells, width, height, middle: camera.middleCell() };
    zoomOutFor(piece);
    canvas.focus({ preventScroll: true });
    hold(piece);
    scrollToCanvas();

    showNote("Drag the pattern to where you want it, and press Place.");
    const rule = bareRule(pattern.rule);
    if (rule !== bareRule(timeline.state.rule)) {
      showNote(`Its rule is ${rule}, but the board keeps ${bareRule(timeline.state.rule)}.`);
    }
  });
}

/**
 * Moves the piece so that its middle lies over a cell.
 * @param {Point} middle
 */
export function movePieceTo(middle) {
  changePiece((piece) => ({ ...piece, middle }));
}

/** @param {(piece: Piece) => Piece} change */
function changePiece(change) {
  if (overlay.piece) hold(change(overlay.piece));
}

/**
 * Shows a piece and its buttons, or with no piece the usual tools.
 * @param {Piece | undefined} piece
 */
function hold(piece) {
  // The piece's buttons are about to go, and the keyboard must not lose its place with them.
  if (!piece && element("piece-tools").contains(document.activeElement)) canvas.focus();
  overlay.piece = piece;
  element("piece-tools").hidden = !piece;
  element("tools").hidden = Boolean(piece);
  element("edit-tools").hidden = Boolean(piece);
  pointAt(undefined);
}

/** Adds the piece's live cells to the board. The cells that are there stay. */
function place() {
  if (!overlay.piece) return;
  const { state } = timeline;
  const cells = cellsUnder(overlay.piece);
  if (!cells.every((cell) => hasCell(state, cell))) {
    throw new Problem("Part of it is off the grid", "Move the pattern, or make the grid larger.");
  }
  const placed = withCells(state, cells, true);
  if (placed !== state) applyEdit(placed);
  hold(undefined);
}

/**
 * Zooms out if a piece is larger than the view.
 * @param {Piece} piece
 */
function zoomOutFor({ width, height }) {
  const box = clearBox();
  const scale = Math.min(camera.width / Number(width), (box.bottom - box.top) / Number(height));
  if (scale < camera.scale) camera.zoom((0.8 * scale) / camera.scale);
}
