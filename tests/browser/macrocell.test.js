// The page's quadtree, against plain lists of cells and the server's reading of its text.

/** @import {Point} from "../../web/areas.js" */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { dotCorner, Macrocell } from "../../web/macrocell.js";
import { startService } from "./service.js";

const service = await startService();
after(service.stop);

/** Places at which roots, nodes and doubles end. */
const CENTRES = [0n, -128n, 1n << 20n, -(1n << 53n), 3_999_999_999_999_999_000n];

/**
 * A scatter of different cells about a centre.
 * @param {bigint} centre
 */
function scatter(centre) {
  return Array.from({ length: 60 }, (_, at) => ({
    x: centre + BigInt(((at * 37) % 61) - 30),
    y: -centre + BigInt(((at * at) % 53) - 26),
  }));
}

/**
 * @param {string} output
 * @param {string} body
 */
async function convert(output, body) {
  const url = `${service.direct}simulate?generations=0&output=${output}`;
  return (await fetch(url, { method: "POST", body })).text();
}

/** @type {(cells: Point[]) => string[]} */
const pairs = (cells) => cells.map(({ x, y }) => `[${x},${y}]`).sort();

test("the server reads edited text as the same cells", async () => {
  const cells = CENTRES.flatMap(scatter);
  const toggles = [...cells, ...cells.slice(40, 150)];
  const tree = toggles.reduce((tree, cell) => tree.toggled(cell), Macrocell.parse(""));
  const reply = await convert("cells", `${tree}`);
  assert.deepEqual(reply.match(/\[-?\d+,-?\d+\]/g)?.sort(), pairs(cells.toSpliced(40, 110)));
});

test("an undone edit is not written, and the bounds are those of the cells", async () => {
  for (const centre of CENTRES) {
    const [first, ...cells] = scatter(centre);
    const start = Macrocell.parse("").toggled(first);
    start.toggled({ x: 1n << 61n, y: 0n });
    const tree = cells.reduce((tree, cell) => tree.toggled(cell), start);
    const { x, y, width, height } = tree.bounds();
    const bounds = `"x":${x},"y":${y},"width":${width},"height":${height}}`;
    assert.ok((await convert("none", `${tree}`)).includes(bounds), bounds);
  }
});

test("erasing the last cell leaves no node, and the old tree as it was", () => {
  const cell = { x: 100n, y: -3n };
  const one = Macrocell.parse("").toggled(cell);
  assert.equal(`${one.toggled(cell)}`, "[M2]\n");
  assert.ok(one.isLive(cell));
});

test("at every scale a dot is lit exactly if it holds a live cell", async () => {
  for (const centre of CENTRES) {
    const cells = scatter(centre);
    const reply = await convert("macrocell", `{"cells":[${pairs(cells)}]}`);
    const tree = Macrocell.parse(JSON.parse(reply).pattern);
    for (const shrink of [0, 1, 2, 3, 4, 7, 30, 56]) {
      for (const [columns, rows] of [
        [2, 3],
        [32, 17],
        [700, 500],
      ]) {
        const back = (/** @type {number} */ dots) => BigInt(dots >> 1) << BigInt(shrink);
        const corner = dotCorner({ x: centre - back(columns), y: -centre - back(rows) }, shrink);
        const expected = cells
          .map(({ x, y }) => [x - corner.x, y - corner.y].map((at) => at >> BigInt(shrink)))
          .filter(([x, y]) => x >= 0 && x < columns && y >= 0 && y < rows);
        const lit = new Set();
        tree.forEachDot(corner, { shrink, columns, rows }, (x, y) => lit.add(`${x},${y}`));
        assert.deepEqual(lit, new Set(expected.map(String)), `${centre} at 2^${shrink}`);
      }
    }
  }
});
