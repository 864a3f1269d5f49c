// Small helpers for the page. Text only ever enters it as text.

/**
 * The element with an id, checked to be of a kind.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`The page has no ${kind.name} #${id}.`);
}

/** @param {string} id */
export function element(id) {
  return find(id, HTMLElement);
}

/**
 * @param {string} id
 * @param {() => unknown} action
 */
export function onClick(id, action) {
  element(id).addEventListener("click", () => action());
}

/**
 * @param {string} id
 * @param {() => unknown} action
 */
export function onSubmit(id, action) {
  element(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(string | Node)[]} children
 */
export function create(tag, ...children) {
  const created = document.createElement(tag);
  created.append(...children);
  return created;
}

/**
 * @param {EventTarget | null} target
 * @param {string} selector
 */
export function matches(target, selector) {
  return target instanceof Element && target.matches(selector);
}

/**
 * A number with commas between its groups of digits.
 * @param {bigint | number} number
 */
export function grouped(number) {
  return number.toLocaleString("en");
}

/**
 * Like `grouped`, as nodes that let a line break after a comma and nowhere else.
 * @param {bigint} number
 */
export function breakable(number) {
  const groups = grouped(number).split(/(?<=,)/);
  return groups.flatMap((group) => [group, create("wbr")]);
}
