// Tooltips for the page's terms. Their words come from the glossary, which a touch screen shows too.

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
