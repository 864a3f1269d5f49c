// A pattern's name, author and comments. The server skips them, so the page reads and writes them.

/** @typedef {{name?: string, author?: string, comments?: string[]}} Caption */

/** How much of a file is searched for its caption, in characters. */
const LONGEST_HEAD = 100_000;
const LONGEST_FILE_STEM = 60;
const EDITED = " (edited)";

/**
 * Reads the caption from the comment lines at the top of RLE, macrocell, Life 1.05 or plaintext.
 * @param {string | Blob} file
 * @returns {Promise<Caption>}
 */
export async function captionOf(file) {
  const head = typeof file === "string" ? file.slice(0, LONGEST_HEAD) : await headOf(file);
  /** @type {Caption & {comments: string[]}} */
  const caption = { comments: [] };
  for (const line of head.split(/[\r\n]+/).map((line) => line.trim())) {
    if (line && !/^(#|!|\[M2\])/.test(line)) break;
    const name = /^(?:#N\s|!\s*Name:)\s*(.+)/.exec(line)?.[1];
    const author = /^(?:#O\s|!\s*Author:)\s*(.+)/.exec(line)?.[1];
    const comment = /^(?:#C(?!XRLE)|#c|#D|!) ?(.*)/.exec(line)?.[1];
    if (name && !caption.name) caption.name = name;
    else if (author && !caption.author) caption.author = author;
    else if (comment !== undefined) caption.comments.push(comment);
  }
  return caption;
}

/**
 * The start of a file's text. The file may be gzipped.
 * @param {Blob} file
 */
async function headOf(file) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const isGzipped = first === 0x1f && second === 0x8b;
  const bytes = isGzipped
    ? file.stream().pipeThrough(new DecompressionStream("gzip"))
    : file.stream();
  const reader = bytes.pipeThrough(new TextDecoderStream()).getReader();
  let head = "";
  try {
    while (head.length < LONGEST_HEAD) {
      const { value, done } = await reader.read();
      if (done) break;
      head += value;
    }
    await reader.cancel();
  } catch {
    // A browser refuses some gzip files that the server reads. Their cells still open.
  }
  return head.slice(0, LONGEST_HEAD);
}

/**
 * Adds a caption to the text of a file.
 * @param {string} file RLE or macrocell from the server. Golly needs its first line to stay first.
 * @param {Caption} caption
 */
export function withCaption(file, { name, author, comments = [] }) {
  let lines = "";
  if (name) lines += `#N ${name}\n`;
  if (author) lines += `#O ${author}\n`;
  for (const comment of comments) lines += `#C ${comment}\n`;
  const secondLine = file.indexOf("\n") + 1;
  return file.slice(0, secondLine) + lines + file.slice(secondLine);
}

/**
 * The caption for a pattern that the user has changed, which is no longer what its name says.
 * @param {Caption} caption
 */
export function markedAsEdited(caption) {
  if (!caption.name || caption.name.endsWith(EDITED)) return caption;
  return { ...caption, name: caption.name + EDITED };
}

/**
 * The start of a saved file's name, such as `gosper-glider-gun`.
 * @param {Caption} caption
 */
export function fileStem({ name = "" }) {
  const words = name.slice(0, LONGEST_FILE_STEM).match(/[\p{L}\p{N}]+/gu) ?? ["life"];
  return words.join("-").toLowerCase();
}
