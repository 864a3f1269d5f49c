//! Taking off what surrounds a pattern: gzip, the encoding, and what a forum or a chat adds. Its
//! lines keep their numbers.

use std::borrow::Cow;
use std::ops::Range;

use bytes::Bytes;
use encoding_rs::UTF_8;

use super::picture;
use crate::budget::{Budget, Buffer};
use crate::error::Result;
use crate::format::input::recognise::{declared_by, is_binary, starts_as_json};
use crate::format::input::{foreign, gzip};
use crate::format::rle;
use crate::format::shared::document::invalid;
use crate::format::shared::lines::{self, Line, Lines, span};

/// Web pages have these in place of blanks, and these where they are not seen at all.
const BLANKS: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];
const INVISIBLE: [char; 5] = ['\u{200b}', '\u{ad}', '\u{fe0e}', '\u{fe0f}', '\u{feff}'];

/// Undoes gzip, up to `limit` bytes. All but an array or an image is then text, and becomes UTF-8.
pub fn decode(mut bytes: Bytes, limit: usize, budget: &Budget) -> Result<Bytes> {
    // A .gz file may be compressed once more for the journey.
    for _ in 0..2 {
        if gzip::has_signature(&bytes) {
            bytes = Bytes::from_owner(gzip::decompress(&bytes, limit, budget)?);
        }
    }
    foreign::refuse(&bytes)?;
    if is_binary(&bytes) {
        return Ok(bytes);
    }
    // At worst, each byte becomes a replacement character.
    let memory =
        budget.reserve(if str::from_utf8(&bytes).is_ok() { 0 } else { 3 * bytes.len() })?;
    Ok(match UTF_8.decode(&bytes).0 {
        Cow::Borrowed(text) => bytes.slice_ref(text.as_bytes()),
        Cow::Owned(text) => Bytes::from_owner(Buffer::adopt(text.into_bytes(), memory)),
    })
}

pub struct Unwrapped {
    pub text: Bytes,
    /// What stood above a code block.
    pub prose: Bytes,
}

/// `text` has been decoded.
pub fn unwrap(mut text: Bytes, budget: &Budget) -> Result<Unwrapped> {
    if is_binary(&text) {
        return Ok(Unwrapped { text, prose: Bytes::new() });
    }
    text = with_plain_blanks(text, budget)?;
    if text.trim_ascii_start().starts_with(b">")
        && Lines::new(&text, budget)
            .first(|line| !line.text.is_empty() && !line.starts_with(b'>'))?
            .is_none()
    {
        text = Bytes::from_owner(unquoted(&text, budget)?);
    }
    let Some([opening, closing]) = code_block(&text, budget)? else {
        return Ok(Unwrapped { text, prose: Bytes::new() });
    };
    let content = &text[opening.end..closing.start];
    let language = if text[opening.start] == b'[' { 0 } else { language_length(content) };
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
    let mut plain = Buffer::new(budget);
    plain.reserve_exact(text.len())?;
    let is_odd = |mark| BLANKS.contains(&mark) || INVISIBLE.contains(&mark);
    for piece in String::from_utf8_lossy(&text).split_inclusive(is_odd) {
        plain.extend(piece.strip_suffix(is_odd).unwrap_or(piece).as_bytes())?;
        plain.extend_with(b' ', piece.ends_with(BLANKS).into())?;
    }
    Ok(Bytes::from_owner(plain))
}

/// Text without the `>` before every line, as a mail or a chat quotes it. Each line keeps its indent.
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

/// Where a Markdown fence or `[code]` tags open and close. A block in a comment, or after the start
/// of a file, is a part of that file.
fn code_block(text: &[u8], budget: &Budget) -> Result<Option<[Range<usize>; 2]>> {
    if starts_as_json(text) || memchr::memchr3(b'`', b'~', b'[', text).is_none() {
        return Ok(None);
    }
    // One backtick will do only around the whole text.
    let is_inline =
        matches!(text.trim_ascii(), [b'`', .., b'`']) && !text.trim_ascii().starts_with(b"```");
    let shortest_fence = if is_inline { 1 } else { 3 };
    let opens = |line: Line| {
        !line.is_blank_or_comment() && marks(line.text, shortest_fence).next().is_some()
    };
    let first = Lines::new(text, budget)
        .first(|line| opens(line) || declared_by(line).is_some() || rle::is_last_line(line))?;
    let Some(first) = first
        .filter(|&line| opens(line) && declared_by(line).is_none() && !rle::is_last_line(line))
    else {
        return Ok(None);
    };
    let start = first.text.as_ptr().addr() - text.as_ptr().addr();
    let mut marks =
        marks(&text[start..], shortest_fence).map(|mark| start + mark.start..start + mark.end);
    let refuse = |at: usize, detail| Err(lines::locate(text, &text[at..], invalid(detail), budget));
    match (marks.next(), marks.next(), marks.next()) {
        (Some(opening), Some(closing), None) => Ok(Some([opening, closing])),
        (.., Some(third)) => {
            refuse(third.start, "A second code block starts here. Send only the pattern's.")
        }
        _ => refuse(start, "This code block lacks its other end. Paste all of it."),
    }
}

/// The places of fences and of code tags.
fn marks(text: &[u8], shortest_fence: usize) -> impl Iterator<Item = Range<usize>> {
    const LONGEST_TAG: usize = 40;
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let start = end + memchr::memchr3(b'`', b'~', b'[', &text[end..])?;
            let rest = &text[start..];
            let length = if rest[0] == b'[' {
                let tag = rest.strip_prefix(b"[/").unwrap_or(&rest[1..]).split_at_checked(4);
                let is_code = tag.is_some_and(|(name, after)| {
                    name.eq_ignore_ascii_case(b"code") && matches!(after, [b']' | b'=' | b' ', ..])
                });
                is_code
                    .then(|| rest.iter().take(LONGEST_TAG).position(|&byte| byte == b']'))
                    .flatten()
                    .map(|at| at + 1)
            } else {
                Some(span(rest, |byte| byte == rest[0])).filter(|&run| run >= shortest_fence)
            };
            end = start + length.unwrap_or(1);
            if length.is_some() {
                return Some(start..end);
            }
        }
    })
}

/// A fence may be followed by the name of a language, or at once by cells.
fn language_length(content: &[u8]) -> usize {
    let is_blank = |byte| matches!(byte, b' ' | b'\t');
    let start = span(content, is_blank);
    let end = start
        + span(&content[start..], |byte| byte.is_ascii_alphanumeric() || b"+#-".contains(&byte));
    let (word, after) = (&content[start..end], &content[end..]);
    let is_alone = matches!(after[span(after, is_blank)..], [b'\n' | b'\r' | b'{' | b'[', ..]);
    let is_cells =
        rle::is_body(word) || word.iter().all(|&mark| picture::state(mark.into()).is_some());
    if is_alone && word.first().is_some_and(u8::is_ascii_alphabetic) && !is_cells { end } else { 0 }
}
