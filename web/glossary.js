// Tooltips for the page's terms. A touch screen has none, so their words are in the page too.

import { element } from "./dom.js";

/** @param {string} term */
export function meaningOf(term) {
  return (element(`about-${term}`).textContent ?? "").replace(/\s+/g, " ");
}

export function setUpGlossary() {
  for (const part of document.querySelectorAll("[data-term]")) {
    part.setAttribute("title", meaningOf(part.getAttribute("data-term") ?? ""));
  }
}
