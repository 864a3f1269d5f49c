// Failures in the page's own words. The server's advice is for programs, so the page has its own.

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

export function noReply() {
  return new Problem(
    "No reply",
    "The server did not answer in full. Try again once it is running.",
  );
}

/**
 * The page's own words, by the code of the server's refusal.
 * @type {Record<string, {title: string, detail: string} | undefined>}
 */
const WORDS = {
  time_limit: {
    title: "That takes too long",
    detail: "The server stopped it. Try a nearer generation, a lower speed or a smaller grid.",
  },
  too_large: {
    title: "Too large",
    detail:
      "That is more than the server can hold or count. Try a nearer generation or a smaller grid.",
  },
  body_too_large: {
    title: "Too large",
    detail: "The server takes no pattern this large. Rewind, or open a smaller one.",
  },
  outside_grid: {
    title: "The pattern does not fit",
    detail: "Make the grid larger, or choose Unbounded as the topology.",
  },
  overloaded: { title: "The server is busy", detail: "Try again in a moment." },
  internal: { title: "The server failed", detail: "Your pattern is unchanged. Try again." },
};

/** @param {string} fault */
export function notAPattern(fault) {
  return new Problem("Not a pattern", `${fault} Open or paste one whole pattern.`);
}

/**
 * A refusal of the server as the page shows it. A code that `WORDS` lacks is about the user's own
 * text or rule, so it keeps the server's detail.
 * @param {{code: string, title: string, detail: string}} refusal
 */
export function problemOf({ code, title, detail }) {
  if (code === "unsupported_rule" && detail.includes(" has B0,")) {
    const advice = "It fills all empty space. End it with a grid's size, as in “B0/S8:T64,64”.";
    return new Problem("The rule needs a grid", advice, code);
  }
  const quoted = countedFromOne(detail).replace(/`([^`]*)`/g, "“$1”");
  // For these codes, only the detail's first sentence is about the text. The rest is about requests.
  if (code === "invalid_request" || (code === "malformed" && !/\bLine \d/.test(detail))) {
    const firstSentence = /^(“[^”]*”|.)*?\.(?= |$)/.exec(quoted)?.[0];
    return notAPattern(firstSentence ?? quoted);
  }
  const words = WORDS[code];
  if (words) return new Problem(words.title, words.detail, code);
  return new Problem(code === "malformed" ? "Not a pattern" : title, quoted, code);
}

/**
 * A detail with its row and column counted from 1. The server counts them from 0, as programs do.
 * @param {string} detail
 */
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
 * A handler for `catch`, which gives one kind of refusal the advice that suits the task.
 * @param {string} code
 * @param {string} advice
 * @returns {(error: unknown) => never}
 */
export function advise(code, advice) {
  return (error) => {
    if (hasCode(error, code)) throw new Problem(error.name, advice);
    throw error;
  };
}
