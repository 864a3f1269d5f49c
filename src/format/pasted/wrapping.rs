//! Taking off what a forum or a chat puts around a pattern. Its lines keep their numbers.

use std::ops::Range;

use memchr::memmem;

use super::title::{characters, state};
use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::{Code, Result};
use crate::format::document::{Settings, invalid};
use crate::format::lines::{self, Line, lines};
use crate::format::meter::Meter;
use crate::format::{detect, foreign, rle};

/// Web pages have these in place of blanks, and these where a long word may break.
const BLANKS: [&str; 3] = ["\u{a0}", "\u{2007}", "\u{202f}"];
const INVISIBLE: [&str; 2] = ["\u{200b}", "\u{ad}"];

/// What is inside the wrapping. `None` if there is none, or if the text is a file as it stands.
pub fn unwrap(text: &[u8], budget: &Budget) -> Result<Option<Buffer<u8>>> {
    foreign::refuse(text)?;
    let inside = Meter::run(budget, |meter| {
        let mut inside = None;
        for peel in [odd_blanks, quotation, code_block, prose] {
            inside = peel(inside.as_deref().unwrap_or(text), meter)?.or(inside);
        }
        Ok(inside)
    });
    if matches!(inside, Ok(None)) {
        return inside;
    }
    match detect::read_saved(text, Settings::default(), budget) {
        Err(error) if error.code.is_about_input() && error.code != Code::UnsupportedRule => inside,
        _ => Ok(None),
    }
}

fn odd_blanks(text: &[u8], meter: &Meter) -> Result<Option<Buffer<u8>>> {
    meter.budget.spend(text.len() as Work / cost::read::SEARCHED_BYTES_PER_UNIT)?;
    if text.is_ascii()
        || !BLANKS.iter().chain(&INVISIBLE).any(|odd| memmem::find(text, odd.as_bytes()).is_some())
    {
        return Ok(None);
    }
    let mut plain = Buffer::new(meter.budget);
    for character in characters(text, meter) {
        let is_among = |all: &[&str]| all.iter().any(|odd| odd.as_bytes() == character);
        if !is_among(&INVISIBLE) {
            plain.extend(if is_among(&BLANKS) { b" " } else { character })?;
        }
    }
    Ok(Some(plain))
}

/// Text with `>` before every line, as a mail or a chat quotes it. Each line keeps its indent.
fn quotation(text: &[u8], meter: &Meter) -> Result<Option<Buffer<u8>>> {
    let is_unquoted = |line: Line| !line.text.is_empty() && !line.starts_with(b'>');
    if !meter.trim_start(text).starts_with(b">")
        || lines::find(lines(text, meter), is_unquoted)?.is_some()
    {
        return Ok(None);
    }
    let mut inside = Buffer::new(meter.budget);
    lines::for_each(text, meter, |line| {
        let margin = &line.text[..meter.span(line.text, |byte| b"> ".contains(&byte))];
        inside.extend(&line.text[meter.trim_end(margin).len()..])?;
        inside.push(b'\n')
    })?;
    Ok(Some(inside))
}

/// The content of a Markdown fence, or of `[code]` tags.
fn code_block(text: &[u8], meter: &Meter) -> Result<Option<Buffer<u8>>> {
    let mut marks = marks(text, meter);
    let Some(opening) = marks.next() else { return Ok(None) };
    let refuse = |at: usize, detail| lines::locate(text, &text[at..], invalid(detail), meter);
    let Some(closing) = marks.next() else {
        // It may be part of the prose round a file.
        if prose(text, meter)?.is_some() {
            return Ok(None);
        }
        return Err(refuse(opening.start, "This code block lacks its other end. Paste all of it."));
    };
    if let Some(second) = marks.next() {
        return Err(refuse(
            second.start,
            "A second code block starts here. Send only the pattern's.",
        ));
    }
    let content = &text[opening.end..closing.start];
    let language = if text[opening.start] == b'[' { 0 } else { language_length(content, meter) };
    let mut inside =
        Buffer::filled(b'\n', lines::number_at(text, opening.start, meter)? - 1, meter.budget)?;
    inside.extend(&content[language..])?;
    Ok(Some(inside))
}

/// Where code blocks open and close. One backtick will do only around the whole text.
fn marks(text: &[u8], meter: &Meter) -> impl Iterator<Item = Range<usize>> {
    const LONGEST_TAG: usize = 40;
    let shortest_fence =
        if matches!(meter.trim(text), [b'`', .., b'`']) && !meter.trim(text).starts_with(b"```") {
            1
        } else {
            3
        };
    let mut end = 0;
    std::iter::from_fn(move || {
        while meter.allows(cost::read::PASTED_TOKEN) {
            let start = end + memchr::memchr3(b'`', b'~', b'[', &text[end..])?;
            let rest = &text[start..];
            let length = if rest[0] == b'[' {
                let tag = rest.iter().take(LONGEST_TAG).position(|&byte| byte == b']');
                tag.filter(|&length| is_code_tag(&rest[1..length])).map(|length| length + 1)
            } else {
                Some(meter.span(rest, |byte| byte == rest[0])).filter(|&run| run >= shortest_fence)
            };
            end = start + length.unwrap_or(1);
            if length.is_some() {
                return Some(start..end);
            }
        }
        None
    })
}

/// `code`, `/CODE` or `code=text`.
fn is_code_tag(tag: &[u8]) -> bool {
    let name = tag.strip_prefix(b"/").unwrap_or(tag).split(|byte| b"= ".contains(byte)).next();
    name.is_some_and(|name| name.eq_ignore_ascii_case(b"code"))
}

/// A fence may be followed by the name of a language, or at once by cells.
fn language_length(content: &[u8], meter: &Meter) -> usize {
    let is_blank = |byte| matches!(byte, b' ' | b'\t');
    let start = meter.span(content, is_blank);
    let end = start
        + meter
            .span(&content[start..], |byte| byte.is_ascii_alphanumeric() || b"+#-".contains(&byte));
    let (word, after) = (&content[start..end], &content[end..]);
    let is_alone =
        matches!(after[meter.span(after, is_blank)..], [b'\n' | b'\r' | b'{' | b'[', ..]);
    let is_cells =
        rle::is_body(word, meter) || characters(word, meter).all(|mark| state(mark).is_some());
    if is_alone && word.first().is_some_and(u8::is_ascii_alphabetic) && !is_cells { end } else { 0 }
}

/// A file that names its format, without the prose above it. `#` lines stay, as they may be its own.
fn prose(text: &[u8], meter: &Meter) -> Result<Option<Buffer<u8>>> {
    let is_sized = |line: Line| {
        rle::is_header(line) && line.after("x").is_some() && meter.contains(line.text, b',')
    };
    let is_header =
        |line: Line| detect::is_declaration(line) && (is_sized(line) || !rle::is_header(line));
    if detect::is_declared(text, meter)? {
        return Ok(None);
    }
    let mut below = lines(text, meter);
    let Some(header) = lines::find(&mut below, is_header)? else { return Ok(None) };
    if let Some(second) = lines::find(below, is_header)? {
        return Err(second.locate(invalid("A second pattern starts here. Send one at a time.")));
    }
    let mut inside = Buffer::new(meter.budget);
    lines::for_each(text, meter, |line| {
        if line.number >= header.number
            || line.starts_with(b'#')
            || rle::is_header(line) && line.after("rule").is_some()
        {
            inside.extend(line.untrimmed)?;
        }
        inside.push(b'\n')
    })?;
    Ok(Some(inside))
}
