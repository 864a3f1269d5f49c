// Calls the server at the URL in its argument through openapi-fetch, with the generated types.

import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { paths } from "./lifed.js";

const client = createClient<paths>({ baseUrl: process.argv[2] });

const { data, error } = await client.POST("/next", { body: { board: [[1, 1, 1]] } });
if (error) throw new Error(error.detail);
const board: number[][] | undefined = data.board;
assert.deepEqual(board, [[0, 1, 0]]);

const batch = await client.POST("/batch/simulate", {
  params: { query: { generations: 2 } },
  body: [{ pattern: "3o!" }, { board: [[2]] }, data],
});
const answers = batch.data?.map((one) => ("error" in one ? one.error.code : one.population));
assert.deepEqual(answers, [3, "invalid_cell", 0]);
console.log("The TypeScript client works.");
