// Every example on /docs is real: it can be sent, and gets the reply that the page shows for it.

/** @import {Locator, Page, Response} from "playwright-core" */
import assert from "node:assert/strict";
import { browserTest } from "./browser.js";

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
  const [body, start] = [await reply.text(), STARTS[type]];
  if (start) return assert.match(body, start);
  const shown = await operation.locator(".response[data-code='200'] pre.example").textContent();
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
