// The API viewer: Swagger UI, pointed at this server's spec.
//
// Left alone it reformats all JSON, which rounds numbers past 2^53 and gives each cell a line.

/** @typedef {{content: unknown, contentType?: string}} Shown */
/** @typedef {{React: {createElement: (component: unknown, shown: Shown) => unknown}}} System */

const repliesAsSent = {
  wrapComponents: {
    /** @type {(original: unknown, system: System) => (shown: Shown) => unknown} */
    responseBody: (original, system) => (shown) => {
      const contentType = shown.contentType?.includes("json") ? "text/plain" : shown.contentType;
      return system.React.createElement(original, { ...shown, contentType });
    },
  },
};

const examplesInRows = {
  statePlugins: {
    spec: {
      wrapActions: {
        /** @type {(update: (spec: object) => unknown) => typeof update} */
        updateJsonSpec: (update) => (spec) =>
          update(JSON.parse(JSON.stringify(spec, writeExample))),
      },
    },
  },
  /** @this {{fn: {getSampleSchema: (...request: unknown[]) => unknown}}} */
  afterLoad() {
    const sample = this.fn.getSampleSchema;
    this.fn.getSampleSchema = (...request) => inRows(sample(...request));
  },
};

/** @type {(key: string, value: unknown) => unknown} */
const writeExample = (key, value) =>
  key === "value" && typeof value === "object" ? inRows(JSON.stringify(value, null, 2)) : value;

/** @type {(json: unknown) => unknown} */
const inRows = (json) =>
  typeof json === "string" ? json.replace(/\[[\s\d,-]+\]/g, (row) => row.replace(/\s/g, "")) : json;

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
  plugins: [repliesAsSent, examplesInRows],
});
