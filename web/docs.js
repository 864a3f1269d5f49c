// The API viewer: Swagger UI, pointed at this server's spec.
//
// Left alone it reformats all JSON, which rounds numbers past 2^53 and gives each cell a line.

/** @typedef {{content: unknown, contentType?: string}} Shown */
/** @typedef {{React: {createElement: (component: unknown, props: object) => unknown}}} System */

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

const repliesAsSent = {
  wrapComponents: {
    /** @type {(original: unknown, system: System) => (shown: Shown) => unknown} */
    responseBody: (original, system) => (shown) => {
      const contentType = shown.contentType?.includes("json") ? "text/plain" : shown.contentType;
      return system.React.createElement(original, { ...shown, contentType });
    },
  },
};

/** @type {(key: string, value: unknown) => unknown} */
const writeExample = (key, value) =>
  key === "value" && typeof value === "object" ? inRows(JSON.stringify(value, null, 2)) : value;

/** @type {(json: unknown) => unknown} */
const inRows = (json) =>
  typeof json === "string" ? json.replace(/\[[\s\d,-]+\]/g, (row) => row.replace(/\s/g, "")) : json;

/** @typedef {(schema: unknown, type?: string, config?: object, example?: unknown) => unknown} Sampler */

/** The viewer would put quotes round JSON lines, and make up the example "string" for a picture. */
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

/** The viewer would keep a chosen file as the body, and send it in place of the JSON on show. */
const bodyOfItsType = { statePlugins: { oas3: { wrapActions: { setRequestContentType } } } };

/** @type {(key: string, value: {in?: string, schema?: {type?: unknown}} | null) => unknown} */
const allowText = (_, value) => {
  const type = value?.in === "query" && value.schema?.type;
  if (type !== "integer" && type !== "number") return value;
  return { ...value, schema: { ...value?.schema, type: [type, "string"] } };
};

/** The viewer's check of a number refuses `1e6`. A field that may be text is left to the server. */
const numbersAsTyped = rewritingSpec(allowText);

/** A link inside a button confuses a screen reader, and the button sets the address anyway. */
const plainTitles = {
  wrapComponents: {
    /** @type {(original: unknown, system: System) => (link: {text: string}) => unknown} */
    DeepLink: (_, system) => (link) => system.React.createElement("span", { children: link.text }),
  },
};

/** @type {(part: Element) => string} */
const routeOf = (part) =>
  [...(part.closest(".opblock")?.querySelectorAll(".opblock-summary-method, [data-path]") ?? [])]
    .map((word) => word.textContent)
    .join(" ");

/** @type {Record<string, (part: Element) => Record<string, string>>} By selector. */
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

Reflect.get(
  window,
  "SwaggerUIBundle",
)({
  url: new URL("openapi.yaml", document.baseURI).href,
  dom_id: "#viewer",
  // It would take an error's anchor for a link of its own, and rewrite it.
  deepLinking: !document.getElementById(location.hash.slice(1)),
  tryItOutEnabled: true,
  displayRequestDuration: true,
  validatorUrl: null,
  plugins: [repliesAsSent, examplesAsWritten, bodyOfItsType, numbersAsTyped, plainTitles],
});
