// Failures in the page's own words. The server's advice is for programs, so it goes by the code.

/** A failure that says what to do on the page. */
export class Problem extends Error {
  /**
   * @param {string} title
   * @param {string} detail
   * @param {string} [code] The server's name for this kind of refusal.
   */
  constructor(title, detail, code) {
    super(detail);
    this.name = title;
    this.code = code;
  }
}

export const noReply = () =>
  new Problem("No reply", "The server did not answer in full. Try again once it is running.");

/** @type {Record<string, [string, string] | undefined>} */
const WORDS = {
  time_limit: [
    "That takes too long",
    "The server stopped it. Try a nearer generation, a lower speed or a smaller grid.",
  ],
  too_large: [
    "Too large",
    "That is more than the server can hold or count. Try a nearer generation or a smaller grid.",
  ],
  body_too_large: [
    "Too large",
    "The server takes no pattern this large. Rewind, or open a smaller one.",
  ],
  outside_grid: [
    "The pattern does not fit",
    "Make the grid larger, or choose Unbounded as the topology.",
  ],
  overloaded: ["The server is busy", "Try again in a moment."],
  internal: ["The server failed", "Your pattern is unchanged. Try again."],
};

/** @param {string} fault */
export const notAPattern = (fault) =>
  new Problem("Not a pattern", `${fault} Open or paste one whole pattern.`);

/**
 * Other codes are about the user's own text or rule, which the server's detail quotes.
 * @param {{code: string, title: string, detail: string}} refusal
 */
export function problemOf({ code, title, detail }) {
  if (code === "unsupported_rule" && detail.includes(" has B0,")) {
    const advice = "It fills all empty space. End it with a grid's size, as in “B0/S8:T64,64”.";
    return new Problem("The rule needs a grid", advice, code);
  }
  const quoted = countedFromOne(detail).replace(/`([^`]*)`/g, "“$1”");
  // After its first sentence, the detail of these is about requests.
  if (code === "invalid_request" || (code === "malformed" && !/\bLine \d/.test(detail))) {
    return notAPattern(/^(“[^”]*”|.)*?\.(?= |$)/.exec(quoted)?.[0] ?? quoted);
  }
  const [ownTitle, ownDetail] = WORDS[code] ?? [
    code === "malformed" ? "Not a pattern" : title,
    quoted,
  ];
  return new Problem(ownTitle, ownDetail, code);
}

/** @param {string} detail The server counts a matrix's rows and columns from 0, as programs do. */
function countedFromOne(detail) {
  return detail.replace(/^(Line \d+: )?Row \d+(, column \d+)?/, (place) =>
    place.replace(/(?<=Row |column )\d+/g, (index) => `${Number(index) + 1}`),
  );
}

/**
 * @param {unknown} error
 * @param {string} code
 * @returns {error is Problem}
 */
export function hasCode(error, code) {
  return error instanceof Problem && error.code === code;
}

/**
 * For `catch`: gives one of the server's refusals advice that suits the task.
 * @param {string} code
 * @param {string} advice
 * @returns {(error: unknown) => never}
 */
export function advise(code, advice) {
  return (error) => {
    throw hasCode(error, code) ? new Problem(error.name, advice) : error;
  };
}
