// Every example on /docs is real: it can be sent, and gets the reply that the page shows for it.

/** @import {Locator, Page, Response} from "playwright-core" */
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { browserTest } from "./browser.js";
import { execute } from "./scenes.js";

/** @type {(text: string) => string} */
const withoutBlanks = (text) => text.replace(/\s/g, "");

/**
 * Presses Execute, and returns the reply.
 * @param {Page} page
 * @param {Locator} operation
 */
async function send(page, operation) {
  const [reply] = await Promise.all([
    page.waitForResponse((reply) => reply.request().resourceType() === "fetch"),
    operation.locator(".execute").dispatchEvent("click"),
  ]);
  return reply;
}

/** @type {Record<string, RegExp | undefined>} How the replies start that no example shows whole. */
const STARTS = {
  "text/html": /^<!doctype html>/,
  "application/yaml": /^openapi: 3/,
  "application/openmetrics-text": /^# HELP process_cpu_seconds /,
};

/**
 * @param {Response} reply
 * @param {Locator} operation
 */
async function checkBody(reply, operation) {
  const [type] = reply.headers()["content-type"].split(";");
  if (type.startsWith("image/")) {
    // It fails unless the picture can be decoded.
    const picture = operation.locator(".live-responses-table img");
    return picture.evaluate((/** @type {HTMLImageElement} */ image) => image.decode());
  }
  const body = await reply.text();
  const start = STARTS[type];
  if (start) return assert.match(body, start);
  const shown = await operation.locator(".response[data-code='200'] pre.example").textContent();
  if (reply.url().endsWith("/patterns")) {
    // The example is one entry of a long list.
    const [entry] = JSON.parse(shown ?? "");
    /** @type {{name: string}[]} */
    const entries = JSON.parse(body);
    return assert.deepEqual(
      entries.find(({ name }) => name === entry.name),
      entry,
    );
  }
  assert.equal(withoutBlanks(body), withoutBlanks(shown ?? ""), reply.url());
}

browserTest("every example gets the reply that is shown for it", {}, async (page) => {
  await page.goto("docs");
  await page.locator(".opblock").first().waitFor();
  let sent = 0;
  for (const operation of await page.locator(".opblock").all()) {
    const toggle = () => operation.locator(".opblock-summary-control").dispatchEvent("click");
    await toggle();
    await operation.locator(".execute").waitFor();
    for (const shown of await operation.locator("pre.example").allTextContents()) {
      assert.doesNotMatch(shown, /^("|string$|undefined$)|"string"/, "filler, or quoted twice");
    }
    const requests = operation.locator(".opblock-section-request-body .examples-select-element");
    const replies = operation.locator(".response[data-code='200'] .examples-select-element");
    const names = await requests.locator("option").allTextContents();
    for (const label of names.length ? names : [undefined]) {
      if (label) await requests.selectOption({ label });
      if (label && (await replies.count())) await replies.selectOption({ label });
      const reply = await send(page, operation);
      assert.equal(reply.status(), 200, `${reply.url()} ${label}`);
      await checkBody(reply, operation);
      sent++;
    }
    await toggle();
  }
  assert.ok(sent >= 21, `only ${sent} examples were found`);
});

browserTest("the JSON on show is sent, and not a file that was chosen before", {}, async (page) => {
  await page.goto("docs");
  const operation = page.locator("#operations-run-nextState");
  await operation.locator(".opblock-summary-control").click();
  const type = operation.getByLabel("Request content type");
  const population = async () => (await (await send(page, operation)).json()).population;
  await type.selectOption("application/octet-stream");
  const blinker = { name: "blinker.rle", mimeType: "text/plain", buffer: Buffer.from("3o!") };
  await operation.locator("input[type=file]").setInputFiles(blinker);
  assert.equal(await population(), 3);
  await type.selectOption("application/json");
  assert.match(await operation.locator("textarea").inputValue(), /"board"/);
  assert.equal(await population(), 5);
});

browserTest("a binary reply is downloaded byte for byte", {}, async (page) => {
  await page.goto("docs");
  const operation = page.locator("#operations-run-nextState");
  await operation.locator(".opblock-summary-control").click();
  await operation.getByText("Fields of the query").click();
  const field = (/** @type {string} */ name) => operation.getByLabel(name, { exact: true });
  await operation.locator("textarea").fill("[[1,1],[1,1]]");
  for (const { output, raw, name, start, end } of [
    { output: "npy", raw: "", name: "life.npy", start: "\x93NUMPY", end: "\x01\x01\x01\x01" },
    { output: "bits", raw: "true", name: "life.pbm", start: "P4", end: "\xc0\xc0" },
  ]) {
    await field("output").selectOption(output);
    await field("raw").selectOption(raw);
    await send(page, operation);
    const saving = page.waitForEvent("download");
    await operation.locator(`a[download="${name}"]`).click();
    const bytes = await readFile(await (await saving).path(), "latin1");
    assert.ok(bytes.startsWith(start) && bytes.endsWith(end), JSON.stringify(bytes));
  }
});

browserTest("each route's Execute is within a screen of its description", {}, async (page) => {
  await page.goto("docs");
  await page.locator(".opblock").first().waitFor();
  for (const operation of await page.locator(".opblock").all()) {
    const toggle = () => operation.locator(".opblock-summary-control").dispatchEvent("click");
    await toggle();
    const execute = await operation.locator(".execute").boundingBox();
    const afterDescription = await operation.locator(".folded-fields").boundingBox();
    assert.ok(execute && afterDescription);
    const distance = execute.y - afterDescription.y;
    assert.ok(distance < 720, `${await operation.getAttribute("id")}: ${distance} px`);
    await toggle();
  }
});

browserTest("a census is sent with a field of the query", {}, async (page) => {
  await page.goto("docs");
  const census = JSON.parse(await execute(page.mainFrame(), "census", { soups: "5" }));
  assert.equal(census.soups, 5);
  assert.equal(census.longest.length + census.unsettled.length, 5);
  assert.ok(census.objects.some((/** @type {{name?: string}} */ { name }) => name === "block"));
});
