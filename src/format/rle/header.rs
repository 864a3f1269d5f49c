//! The lines above the cells of an RLE file.

use crate::error::{Result, quote};
use crate::format::shared::document::{Settings, invalid};
use crate::format::shared::lines::{Line, span_back};
use crate::format::shared::number;
use crate::geometry::{Point, Rect};
use crate::rule::Spelling;

/// Whether a line gives a size or a rule. A program's `x = [[0, 1]]` or `x = array(...)` does not.
pub fn is_header(line: Line) -> bool {
    let is_size = |value: &[u8]| {
        let first_mark = value.iter().find(|byte| b",([{".contains(byte));
        matches!(first_mark, None | Some(b','))
    };
    line.value_of("rule").is_some()
        || line.value_of("x").is_some_and(is_size)
        || line.value_of("y").is_some_and(is_size)
}

/// Whether a line is a header even among prose or code.
pub fn is_full_header(line: Line) -> bool {
    line.after("x").is_some() && is_header(line) && line.text.contains(&b',')
}

/// What the lines above the cells have said so far.
#[derive(Default)]
pub struct Header<'a> {
    /// The number of the line that has `x = ...`.
    pub line: Option<usize>,
    pub width: i128,
    pub height: i128,
    /// The corner that a `#CXRLE` line gives.
    pub position: Option<Point>,
    /// The rule after `rule =`.
    pub rule: Option<RuleText<'a>>,
    /// The rule in a `#r` line.
    pub comment_rule: Option<RuleText<'a>>,
}

/// A rule as the file writes it, and the number of its line.
#[derive(Clone, Copy)]
pub struct RuleText<'a> {
    pub text: &'a [u8],
    pub line: usize,
}

impl<'a> Header<'a> {
    /// Reads a line, and says whether it was above the cells.
    pub fn read(&mut self, line: Line<'a>, settings: &mut Settings) -> Result<bool> {
        if is_header(line) {
            self.line = Some(line.number);
            for (key, value) in pairs(line.text) {
                self.read_field(key, value, line)?;
            }
        } else if let Some(extension) = line.directive("#CXRLE") {
            for (key, value) in pairs(extension) {
                self.read_extension(key, value, settings)?;
            }
        } else if let Some(rule) = rule_in_comment(line) {
            self.comment_rule = Some(RuleText { text: rule, line: line.number });
        } else if line.has_content() {
            // Below the header, `!` is the end and not a comment.
            return Ok(line.starts_with(b'!') && self.line.is_none());
        }
        Ok(true)
    }

    /// Reads one part of `x = 3, y = 3, rule = B3/S23`.
    fn read_field(&mut self, key: &[u8], value: &'a [u8], line: Line) -> Result<()> {
        match (key, number::integer(value)) {
            (b"x" | b"X", Some(width)) => self.width = width,
            (b"y" | b"Y", Some(height)) => self.height = height,
            // Some programs note where their view was.
            (b"h" | b"H" | b"v" | b"V", Some(_)) => {}
            _ if key.eq_ignore_ascii_case(b"rule") => {
                let rule = RuleText { text: value, line: line.number };
                self.rule = if value.is_empty() { None } else { Some(rule) };
            }
            _ => {
                return Err(invalid(format!(
                    "The header gives {} as {}. Write it as `x = 3, y = 3, rule = B3/S23`, on a \
                     line of its own.",
                    quote(key),
                    quote(value)
                )));
            }
        }
        Ok(())
    }

    /// Reads one part of Golly's `#CXRLE Pos=x,y Gen=n`. Like Golly, it ignores other keys.
    fn read_extension(&mut self, key: &[u8], value: &[u8], settings: &mut Settings) -> Result<()> {
        if key.eq_ignore_ascii_case(b"gen") {
            return settings.set_generation(value);
        }
        if key.eq_ignore_ascii_case(b"pos") {
            if let Some(corner) = point(value) {
                self.position = Some(Rect::new(corner, 1, 1).in_range()?.corner());
                return Ok(());
            }
        } else if key.iter().copied().all(is_in_a_name) {
            return Ok(());
        }
        Err(invalid(format!(
            "#CXRLE gives {} as {}. Write it as `#CXRLE Pos=-3,5 Gen=10`.",
            quote(key),
            quote(value)
        )))
    }
}

/// The rule that a comment gives, if any. `#r` gives a rule, and `#R` an offset or a remark. The
/// letter's case may have been changed, so what follows it counts too.
fn rule_in_comment(line: Line<'_>) -> Option<&[u8]> {
    let text = line.directive("#r")?;
    let is_offset = text.iter().copied().all(|byte| b"0123456789+-, \t".contains(&byte));
    let parses_as_a_rule = || {
        text.len() <= Spelling::LONGEST
            && str::from_utf8(text).is_ok_and(|text| Spelling::parse(text).is_ok())
    };
    let is_rule = line.text.starts_with(b"#r") || text.contains(&b'/') || parses_as_a_rule();
    (is_rule && !is_offset).then_some(text)
}

fn point(text: &[u8]) -> Option<Point> {
    let (x, y) = split_at_first(text, b',')?;
    Some(Point::new(number::integer(x.trim_ascii())?, number::integer(y.trim_ascii())?))
}

/// The parts of `key = value, key = value`. A value may have commas and blanks of its own, so it
/// ends where the next key begins.
fn pairs(mut rest: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (key, after) = split_at_first(rest, b'=').unwrap_or((rest, b""));
        let end = value_length(after);
        let value = after[..end].trim_ascii();
        rest = &after[end..];
        Some((key.trim_ascii(), value.strip_suffix(b",").unwrap_or(value).trim_ascii()))
    })
}

/// How much of the text after a `=` is its value: all of it up to the next key.
fn value_length(text: &[u8]) -> usize {
    // A `MAP` rule may end in `==`.
    let after_padding = match memchr::memchr(b'=', text) {
        Some(at) if text[at..].starts_with(b"==") => at + 2,
        _ => 0,
    };
    let Some(to_next_equals) = memchr::memchr(b'=', &text[after_padding..]) else {
        return text.len();
    };
    let value_and_key = text[..after_padding + to_next_equals].trim_ascii_end();
    value_and_key.len() - key_length(value_and_key)
}

/// How much at the end of `text` is a key. With nothing before it, as in `x=3y=3`, only letters
/// are.
fn key_length(text: &[u8]) -> usize {
    let word = span_back(text, is_in_a_name);
    match text.split_at(text.len() - word) {
        ([.., b' ' | b'\t'], [b'A'..=b'Z' | b'a'..=b'z', ..]) => word,
        _ => span_back(text, |byte| byte.is_ascii_alphabetic()),
    }
}

fn is_in_a_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-".contains(&byte)
}

fn split_at_first(text: &[u8], mark: u8) -> Option<(&[u8], &[u8])> {
    memchr::memchr(mark, text).map(|at| (&text[..at], &text[at + 1..]))
}
