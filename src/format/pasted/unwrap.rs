//! Taking off what a web page, a forum or a chat adds to a pattern. Its lines keep their numbers.

use std::ops::Range;

use bytes::Bytes;

use super::declaration::declared_by;
use super::picture;
use crate::budget::{Budget, Buffer};
use crate::error::Result;
use crate::format::shared::document::invalid;
use crate::format::shared::lines::{self, Line, Lines, span};
use crate::format::{json, rle};

/// Characters that web pages have in place of blanks.
const BLANKS: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];
/// Characters of web pages that are not seen at all.
const INVISIBLE: [char; 5] = ['\u{200b}', '\u{ad}', '\u{fe0e}', '\u{fe0f}', '\u{feff}'];

/// A text without its wrappings.
pub struct Unwrapped {
    pub text: Bytes,
    /// The text that stood above the code block, if there was one.
    pub prose: Bytes,
}

impl Unwrapped {
    pub fn without_prose(text: Bytes) -> Self {
        Self { text, prose: Bytes::new() }
    }
}

/// Takes odd blanks, quotation marks and a code block off a text, which must be UTF-8.
pub fn unwrap(text: Bytes, budget: &Budget) -> Result<Unwrapped> {
    let mut text = with_plain_blanks(text, budget)?;
    if is_quoted(&text, budget)? {
        text = Bytes::from_owner(unquoted(&text, budget)?);
    }
    let Some(CodeBlock { opening, closing }) = code_block(&text, budget)? else {
        return Ok(Unwrapped::without_prose(text));
    };
    let content = &text[opening.end..closing.start];
    let is_fence = text[opening.start] != b'[';
    let language = if is_fence { language_length(content) } else { 0 };
    let lines_above = lines::number_at(&text, &text[opening.start..], budget)? - 1;
    let mut inside = Buffer::filled(b'\n', lines_above, budget)?;
    inside.extend(&content[language..])?;
    Ok(Unwrapped { text: Bytes::from_owner(inside), prose: text.slice(..opening.start) })
}

/// Text with a blank for each of [`BLANKS`], and without what is [`INVISIBLE`].
pub fn with_plain_blanks(text: Bytes, budget: &Budget) -> Result<Bytes> {
    if text.is_ascii() {
        return Ok(text);
    }
    let mut plain = Buffer::with_room_for(text.len(), budget)?;
    let is_odd = |mark| BLANKS.contains(&mark) || INVISIBLE.contains(&mark);
    for piece in String::from_utf8_lossy(&text).split_inclusive(is_odd) {
        plain.extend(piece.strip_suffix(is_odd).unwrap_or(piece).as_bytes())?;
        plain.extend_with(b' ', piece.ends_with(BLANKS).into())?;
    }
    Ok(Bytes::from_owner(plain))
}

/// Whether every line that is not blank starts with `>`.
fn is_quoted(text: &[u8], budget: &Budget) -> Result<bool> {
    if !text.trim_ascii_start().starts_with(b">") {
        return Ok(false);
    }
    let is_unquoted = |line: Line| !line.text.is_empty() && !line.starts_with(b'>');
    Ok(Lines::new(text, budget).first(is_unquoted)?.is_none())
}

/// Text without the `>` before every line, as a mail or a chat quotes it. Each line keeps its
/// indent.
fn unquoted(text: &[u8], budget: &Budget) -> Result<Buffer<u8>> {
    let mut inside = Buffer::new(budget);
    Lines::new(text, budget).read_each(|line| {
        let quoted = line.untrimmed.trim_ascii_start();
        let margin = &quoted[..span(quoted, |byte| b"> ".contains(&byte))];
        inside.extend(&quoted[margin.trim_ascii_end().len()..])?;
        inside.push(b'\n')
    })?;
    Ok(inside)
}

/// Where the two Markdown fences or `[code]` tags of a code block are, in bytes.
struct CodeBlock {
    opening: Range<usize>,
    closing: Range<usize>,
}

/// Finds the code block that holds the pattern. A block in a comment, or after the start of a file,
/// is a part of that file, and does not count.
fn code_block(text: &[u8], budget: &Budget) -> Result<Option<CodeBlock>> {
    if json::starts_as_json(text) || memchr::memchr3(b'`', b'~', b'[', text).is_none() {
        return Ok(None);
    }
    // One backtick will do only around the whole text.
    let trimmed = text.trim_ascii();
    let is_inline = matches!(trimmed, [b'`', .., b'`']) && !trimmed.starts_with(b"```");
    let shortest_fence = if is_inline { 1 } else { 3 };
    let opens_a_block = |line: Line| {
        !line.is_blank_or_comment() && next_mark(line.text, 0, shortest_fence).is_some()
    };
    let is_in_a_file = |line: Line| declared_by(line).is_some() || rle::is_last_line(line);
    let first = Lines::new(text, budget).first(|line| opens_a_block(line) || is_in_a_file(line))?;
    let Some(first) = first else { return Ok(None) };
    if is_in_a_file(first) {
        return Ok(None);
    }

    let start = first.text.as_ptr().addr() - text.as_ptr().addr();
    let refusal = |at: usize, detail| lines::locate(text, &text[at..], invalid(detail), budget);
    let mark_from = |from| next_mark(text, from, shortest_fence);
    if let Some(opening) = mark_from(start)
        && let Some(closing) = mark_from(opening.end)
    {
        if let Some(third) = mark_from(closing.end) {
            let detail = "A second code block starts here. Send only the pattern's.";
            return Err(refusal(third.start, detail));
        }
        return Ok(Some(CodeBlock { opening, closing }));
    }
    Err(refusal(start, "This code block lacks its other end. Paste all of it."))
}

/// The place of the first fence or code tag that starts at or after the byte `from`.
fn next_mark(text: &[u8], mut from: usize, shortest_fence: usize) -> Option<Range<usize>> {
    loop {
        let start = from + memchr::memchr3(b'`', b'~', b'[', &text[from..])?;
        let rest = &text[start..];
        if rest[0] == b'[' {
            if let Some(length) = code_tag_length(rest) {
                return Some(start..start + length);
            }
        } else {
            let length = span(rest, |byte| byte == rest[0]);
            if length >= shortest_fence {
                return Some(start..start + length);
            }
        }
        from = start + 1;
    }
}

/// The length of the `[code]` or `[/code]` tag at the start of `text`, whose first byte is `[`.
fn code_tag_length(text: &[u8]) -> Option<usize> {
    const LONGEST_TAG: usize = 40;
    let inside = text.strip_prefix(b"[/").unwrap_or(&text[1..]);
    let (name, after) = inside.split_at_checked("code".len())?;
    if !name.eq_ignore_ascii_case(b"code") || !matches!(after, [b']' | b'=' | b' ', ..]) {
        return None;
    }
    let last = text.iter().take(LONGEST_TAG).position(|&byte| byte == b']')?;
    Some(last + 1)
}

/// How many bytes at the start of a fenced block name its language. Cells may also follow the fence
/// at once, and then this is 0.
fn language_length(content: &[u8]) -> usize {
    let is_blank = |byte| matches!(byte, b' ' | b'\t');
    let start = span(content, is_blank);
    let end = start
        + span(&content[start..], |byte| byte.is_ascii_alphanumeric() || b"+#-".contains(&byte));
    let word = &content[start..end];
    let after = &content[end..];
    let is_alone = matches!(after[span(after, is_blank)..], [b'\n' | b'\r' | b'{' | b'[', ..]);
    let is_cells =
        rle::is_body(word) || word.iter().all(|&mark| picture::state(mark.into()).is_some());
    if is_alone && word.first().is_some_and(u8::is_ascii_alphabetic) && !is_cells { end } else { 0 }
}
