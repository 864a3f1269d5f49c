// The API viewer: Swagger UI, pointed at this server's spec.
//
// Left alone it reformats all JSON, which rounds numbers past 2^53 and gives each cell a line.

/** @typedef {{content: unknown, contentType?: string, headers?: object}} Shown A reply's body. */
/** @typedef {{React: {createElement: (component: unknown, props: object) => unknown}}} System */

/**
 * The name under which a binary reply is downloaded, by its type.
 * @type {Record<string, string | undefined>}
 */
const FILE_NAMES = { "application/x-npy": "life.npy", "image/x-portable-bitmap": "life.pbm" };

/**
 * A plugin that changes the spec as it is loaded.
 * @template T
 * @param {(key: string, value: T) => unknown} replacer As for `JSON.stringify`.
 */
function rewritingSpec(replacer) {
  /** @type {(update: (spec: object) => unknown) => typeof update} */
  const updateJsonSpec = (update) => (spec) => update(JSON.parse(JSON.stringify(spec, replacer)));
  return { statePlugins: { spec: { wrapActions: { updateJsonSpec } } } };
}

/**
 * A reply with the type and headers that make the viewer leave its bytes alone. It would reformat
 * JSON, read an array as text, and take a PBM for a picture that a browser can show.
 * @param {Shown} shown
 * @returns {Shown}
 */
function asSent(shown) {
  const { contentType = "" } = shown;
  if (contentType.includes("json")) return { ...shown, contentType: "text/plain" };
  const fileName = FILE_NAMES[contentType];
  if (!fileName) return shown;
  const headers = { "content-disposition": `attachment; filename="${fileName}"` };
  return { ...shown, contentType: "application/octet-stream", headers };
}

/** A plugin that shows or downloads each reply as the server sent it. */
const repliesAsSent = {
  wrapComponents: {
    /** @type {(original: unknown, system: System) => (shown: Shown) => unknown} */
    responseBody: (original, system) => (shown) =>
      system.React.createElement(original, asSent(shown)),
  },
};

/** @typedef {{parameters?: {size: number}}} Operation */

/**
 * A plugin that puts a switch above a route's optional fields. The style sheet hides the fields
 * while it is closed, so that the body and Execute come first.
 */
const foldedFields = {
  wrapComponents: {
    /** @type {(original: unknown, system: System) => (operation: Operation) => unknown} */
    parameters: (original, system) => (operation) => {
      const { createElement } = system.React;
      const count = operation.parameters?.size ?? 0;
      const children = [createElement(original, { ...operation, key: "fields" })];
      if (count > 0) {
        const summary = createElement("summary", { children: `Fields of the query (${count})` });
        children.unshift(createElement("details", { key: "switch", children: summary }));
      }
      return createElement("div", { className: "folded-fields", children });
    },
  },
};

/**
 * Turns an example of the spec into text, so that the viewer does not lay it out.
 * @param {string} key
 * @param {unknown} value
 */
function writeExample(key, value) {
  if (key !== "value" || typeof value !== "object") return value;
  return inRows(JSON.stringify(value, null, 2));
}

/**
 * Puts each array of numbers in a JSON text on one line.
 * @param {unknown} json
 */
function inRows(json) {
  if (typeof json !== "string") return json;
  return json.replace(/\[[\s\d,-]+\]/g, (row) => row.replace(/\s/g, ""));
}

/** @typedef {(schema: unknown, type?: string, config?: object, example?: unknown) => unknown} Sampler */

/**
 * A plugin that shows the examples as they are written. The viewer would put quotes round JSON
 * lines, and make up the example "string" for a picture.
 */
const examplesAsWritten = {
  ...rewritingSpec(writeExample),
  /** @this {{fn: {getSampleSchema: Sampler}}} */
  afterLoad() {
    const sample = this.fn.getSampleSchema;
    this.fn.getSampleSchema = (schema, type, config, example) => {
      if (typeof example === "string") return example;
      if (type && example === undefined) return `(a file of the type ${type})`;
      return inRows(sample(schema, type, config, example));
    };
  },
};

/**
 * @typedef {(change: {value: unknown, pathMethod: string[]}) => unknown} Action
 * @typedef {object} Bodies
 * @property {Record<string, Action>} oas3Actions
 * @property {{requestContentType: (...pathMethod: string[]) => unknown}} oas3Selectors
 */

/** @type {(original: Action, system: Bodies) => Action} */
const setRequestContentType =
  (original, { oas3Actions, oas3Selectors }) =>
  (change) => {
    const { value, pathMethod } = change;
    if ((oas3Selectors.requestContentType(...pathMethod) ?? value) !== value) {
      oas3Actions.setRetainRequestBodyValueFlag({ value: false, pathMethod });
      oas3Actions.setRequestBodyValue({ value: undefined, pathMethod });
    }
    return original(change);
  };

/**
 * A plugin that forgets the body when its type changes. The viewer would keep a chosen file, and
 * send it in place of the JSON on show.
 */
const bodyOfItsType = { statePlugins: { oas3: { wrapActions: { setRequestContentType } } } };

/** @type {(key: string, value: {in?: string, schema?: {type?: unknown}} | null) => unknown} */
const allowText = (_, value) => {
  if (value?.in !== "query") return value;
  const type = value.schema?.type;
  if (type !== "integer" && type !== "number") return value;
  return { ...value, schema: { ...value.schema, type: [type, "string"] } };
};

/** A plugin that leaves the query's numbers to the server, since the viewer would refuse `1e6`. */
const numbersAsTyped = rewritingSpec(allowText);

/** A plugin that makes a route's title plain text. A link in a button confuses a screen reader. */
const plainTitles = {
  wrapComponents: {
    /** @type {(original: unknown, system: System) => (link: {text: string}) => unknown} */
    DeepLink: (_, system) => (link) => system.React.createElement("span", { children: link.text }),
  },
};

/**
 * The method and path of the route to which a part of the page belongs.
 * @param {Element} part
 */
function routeOf(part) {
  const words = part.closest(".opblock")?.querySelectorAll(".opblock-summary-method, [data-path]");
  return [...(words ?? [])].map((word) => word.textContent).join(" ");
}

/**
 * The attributes that the viewer's parts lack, by the selector of the parts.
 * @type {Record<string, (part: Element) => Record<string, string>>}
 */
const MISSING_ATTRIBUTES = {
  ".information-container": () => ({ role: "region", "aria-label": "Introduction" }),
  ".opblock-tag, .models > h4": () => ({ "aria-level": "2" }),
  ".opblock h4": () => ({ "aria-level": "3" }),
  ".opblock h5": () => ({ "aria-level": "4" }),
  ".parameters :is(input, select)": (field) => ({
    "aria-label": field.closest("tr")?.dataset.paramName ?? "",
  }),
  ".body-param__text": () => ({ "aria-label": "Request body" }),
  ".examples-select-element": () => ({ "aria-label": "Example" }),
  ".responses-table[role]": (table) => ({ "aria-label": `Responses of ${routeOf(table)}` }),
  ".highlight-code > pre": () => ({ tabindex: "0" }),
  ".live-responses-table img": () => ({ alt: "The picture in the reply" }),
  ".json-schema-2020-12-accordion:has(> :first-child:empty)": () => ({ "aria-label": "Schema" }),
};

/** Gives screen readers and keyboards what the viewer leaves out. */
function addMissingAttributes() {
  for (const [selector, attributesOf] of Object.entries(MISSING_ATTRIBUTES)) {
    for (const part of document.querySelectorAll(selector)) {
      for (const [name, value] of Object.entries(attributesOf(part))) {
        if (part.getAttribute(name) !== value) part.setAttribute(name, value);
      }
    }
  }
}

new MutationObserver(addMissingAttributes).observe(document.body, {
  childList: true,
  subtree: true,
});

const dark = matchMedia("(prefers-color-scheme: dark)");
const followTheme = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", followTheme);
followTheme();

const startViewer = Reflect.get(window, "SwaggerUIBundle");
startViewer({
  url: new URL("openapi.yaml", document.baseURI).href,
  dom_id: "#viewer",
  // The viewer would take an error's anchor for a link of its own, and rewrite it.
  deepLinking: !document.getElementById(location.hash.slice(1)),
  tryItOutEnabled: true,
  displayRequestDuration: true,
  validatorUrl: null,
  plugins: [
    repliesAsSent,
    foldedFields,
    examplesAsWritten,
    bodyOfItsType,
    numbersAsTyped,
    plainTitles,
  ],
});
