// Requests to lifed. Paths are relative, so the page works behind a proxy's path prefix.

import { noReply, Problem, problemOf } from "./problems.js";

/** @typedef {Record<string, string | number | bigint>} Query */

/**
 * A JSON reply. Its whole numbers are BigInts, as any of them may pass 2^53.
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
 * @property {bigint[][]} [cells]
 * @property {boolean} [partial]
 * @property {string} [fate]
 * @property {bigint} [period]
 * @property {[bigint, bigint]} [displacement]
 * @property {CensusEntry[]} [objects]
 * @property {CensusEntry[]} [emits]
 * @property {{period: bigint, population: bigint}} [growth]
 * @property {Statistics} [statistics]
 */

/** @typedef {{apgcode: string, name?: string, count: bigint}} CensusEntry */

/**
 * @typedef {object} Statistics
 * @property {bigint} min_population
 * @property {bigint} max_population
 * @property {number} heat
 * @property {number} [volatility]
 * @property {bigint} [mod]
 */

/**
 * An entry of `/patterns`.
 * @typedef {object} NamedPattern
 * @property {string} name
 * @property {string[]} aliases
 * @property {string} kind
 * @property {string} [discoverer]
 * @property {string} pattern
 */

/** The fields of a reply that are not whole numbers. */
const FRACTIONS = ["heat", "volatility"];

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
function post(route, query, body, signal) {
  return send(url(route, query), { method: "POST", body, signal });
}

/**
 * Like `fetch`, but any failure or refusal is thrown as a `Problem`.
 * @param {string} address
 * @param {RequestInit} options
 */
async function send(address, options) {
  const response = await fetch(address, options).catch(lost);
  if (response.ok) return response;
  if (response.headers.get("content-type") === "application/problem+json") {
    throw problemOf(await response.json().catch(lost));
  }
  const detail = "A proxy before the server refused it. Try again, or with a smaller pattern.";
  throw new Problem(`HTTP ${response.status}`, detail);
}

/** @returns {never} A handler for `catch`, which reports that no whole reply came. */
function lost() {
  throw noReply();
}

/**
 * @param {Parameters<typeof post>} request
 * @returns {Promise<Reply>}
 */
export async function call(...request) {
  const response = await post(...request);
  return response.text().then(parse).catch(lost);
}

/** @param {Parameters<typeof post>} request */
export async function callForFile(...request) {
  const response = await post(...request);
  return response.blob().catch(lost);
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<NamedPattern[]>}
 */
export async function namedPatterns(signal) {
  const response = await send(url("patterns", {}), { signal });
  return response.json().catch(lost);
}

/**
 * The states of `/frames` as they arrive, without the first, which is the one that was sent.
 * @param {Query & {generations: bigint}} query
 * @param {BodyInit} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Reply>}
 */
export async function* frames(query, body, signal) {
  /** @type {bigint | undefined} */
  let first;
  let last = 0n;
  for await (const line of linesOf(await post("frames", query, body, signal))) {
    signal.throwIfAborted();
    const reply = parse(line);
    if (reply.error) throw problemOf(reply.error);
    last = reply.generation;
    if (first === undefined) first = last;
    else yield reply;
  }
  if (first === undefined || last - first < query.generations) throw noReply();
}

/** @param {Response} response */
async function* linesOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  const read = async () => (await reader?.read().catch(lost))?.value;
  let partial = "";
  for (let chunk = await read(); chunk; chunk = await read()) {
    const lines = chunk.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    yield* lines;
  }
}

/**
 * Writes JSON. A BigInt that a double would round goes as a string, which the server takes too.
 * @param {object} fields
 */
export function stringify(fields) {
  return JSON.stringify(fields, (_key, value) => {
    if (typeof value !== "bigint") return value;
    return Number.isSafeInteger(Number(value)) ? Number(value) : `${value}`;
  });
}

/**
 * Reads JSON, with its whole numbers as BigInts.
 * @param {string} json
 */
function parse(json) {
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const exact = (key, value, context) => {
    if (typeof value !== "number" || FRACTIONS.includes(key)) return value;
    return BigInt(context?.source ?? value);
  };
  return JSON.parse(json, exact);
}
