// Requests to lifed. Paths are relative, so the page works behind a proxy's path prefix.

/** @typedef {Record<string, string | number | bigint>} Query */

/**
 * A JSON reply. Its numbers are BigInts, as any of them may pass 2^53.
 * @typedef {object} Reply
 * @property {string} pattern
 * @property {bigint} generation
 * @property {bigint} population
 * @property {string} rule
 * @property {string} topology
 * @property {bigint} [x]
 * @property {bigint} [y]
 * @property {bigint} width
 * @property {bigint} height
 * @property {bigint[][]} [board]
 * @property {boolean} [partial]
 * @property {string} [fate]
 * @property {bigint} [period]
 * @property {[bigint, bigint]} [displacement]
 * @property {{apgcode: string, name?: string, count: bigint}[]} [objects]
 */

/** A failure in words for the user, as the server's errors are. */
export class Problem extends Error {
  /** @param {{title: string, detail: string}} problem */
  constructor({ title, detail }) {
    super(detail);
    this.name = title;
  }
}

/**
 * @param {string} route
 * @param {Query} query
 */
export function url(route, query) {
  const address = new URL(route, document.baseURI);
  for (const [name, value] of Object.entries(query)) address.searchParams.set(name, `${value}`);
  return address.href;
}

/**
 * @param {string} route
 * @param {Query} query
 * @param {BodyInit} body
 * @param {AbortSignal} signal
 */
export async function post(route, query, body, signal) {
  const response = await fetch(url(route, query), { method: "POST", body, signal }).catch(() => {
    throw new Problem({ title: "No reply", detail: "Check that lifed is still running." });
  });
  if (response.ok) return response;
  if (response.headers.get("content-type") === "application/problem+json") {
    throw new Problem(await response.json());
  }
  throw new Problem({
    title: `HTTP ${response.status}`,
    detail: "A proxy between this page and lifed refused the request.",
  });
}

/**
 * @param {Parameters<typeof post>} request
 * @returns {Promise<Reply>}
 */
export async function call(...request) {
  return parse(await (await post(...request)).text());
}

/**
 * The states of `/frames` as they arrive, without the first, which is the one that was sent.
 * @param {Query} query
 * @param {BodyInit} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Reply>}
 */
export async function* frames(query, body, signal) {
  const response = await post("frames", query, body, signal);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  let count = 0;
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    for (const line of lines) {
      signal.throwIfAborted();
      if (count++ === 0) continue;
      const reply = parse(line);
      if (reply.error) throw new Problem(reply.error);
      yield reply;
    }
  }
}

/**
 * JSON with BigInts. One that a double would round goes as a string, which the server takes too.
 * @param {object} fields
 */
export function stringify(fields) {
  return JSON.stringify(fields, (_key, value) => {
    if (typeof value !== "bigint") return value;
    return Number.isSafeInteger(Number(value)) ? Number(value) : `${value}`;
  });
}

/** @param {string} json */
function parse(json) {
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const exact = (_key, value, context) =>
    typeof value === "number" ? BigInt(context?.source ?? value) : value;
  return JSON.parse(json, exact);
}
