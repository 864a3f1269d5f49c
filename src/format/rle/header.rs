//! The lines above the cells of an RLE file.

use crate::error::{Result, quote};
use crate::format::shared::document::{Settings, invalid};
use crate::format::shared::lines::{Line, span, span_back};
use crate::format::shared::number;
use crate::geometry::{Point, Rect};
use crate::rule::Spelling;

/// Whether a line gives a size or a rule. A program's `x = [[0, 1]]` or `x = array(...)` does not.
pub fn is_header(line: Line) -> bool {
    let is_size = |value: &[u8]| {
        matches!(value.get(span(value, |byte| !b",([{".contains(&byte))), None | Some(b','))
    };
    line.value_of("rule").is_some()
        || ["x", "y"].into_iter().filter_map(|key| line.value_of(key)).any(is_size)
}

/// Whether a line is a header even among prose or code.
pub fn is_full_header(line: Line) -> bool {
    line.after("x").is_some() && is_header(line) && line.text.contains(&b',')
}

#[derive(Default)]
pub struct Header<'a> {
    /// Where `x = ...` is.
    pub line: Option<usize>,
    pub width: i128,
    pub height: i128,
    pub position: Option<Point>,
    /// Rules come with their line numbers.
    pub rule: Option<(&'a [u8], usize)>,
    pub comment_rule: Option<(&'a [u8], usize)>,
}

impl<'a> Header<'a> {
    /// Reads a line, and says whether it was above the cells.
    pub fn read(&mut self, line: Line<'a>, settings: &mut Settings) -> Result<bool> {
        if is_header(line) {
            self.line = Some(line.number);
            pairs(line.text).try_for_each(|(key, value)| self.read_field(key, value, line))?;
        } else if let Some(extension) = line.directive("#CXRLE") {
            pairs(extension)
                .try_for_each(|(key, value)| self.read_extension(key, value, settings))?;
        } else if let Some(rule) = rule_in_comment(line) {
            self.comment_rule = Some((rule, line.number));
        } else if line.has_content() {
            // Below the header, `!` is the end and not a comment.
            return Ok(line.starts_with(b'!') && self.line.is_none());
        }
        Ok(true)
    }

    fn read_field(&mut self, key: &[u8], value: &'a [u8], line: Line) -> Result<()> {
        match (key, number::integer(value)) {
            (b"x" | b"X", Some(width)) => self.width = width,
            (b"y" | b"Y", Some(height)) => self.height = height,
            // Some programs note where their view was.
            (b"h" | b"H" | b"v" | b"V", Some(_)) => {}
            _ if key.eq_ignore_ascii_case(b"rule") => {
                self.rule = (!value.is_empty()).then_some((value, line.number));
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

    /// One part of Golly's `#CXRLE Pos=x,y Gen=n`. Like Golly, it ignores other keys.
    fn read_extension(&mut self, key: &[u8], value: &[u8], settings: &mut Settings) -> Result<()> {
        if key.eq_ignore_ascii_case(b"gen") {
            return settings.set_generation(value);
        } else if !key.eq_ignore_ascii_case(b"pos") && key.iter().copied().all(is_in_a_name) {
            return Ok(());
        }
        let Some(corner) = point(value).filter(|_| key.eq_ignore_ascii_case(b"pos")) else {
            return Err(invalid(format!(
                "#CXRLE gives {} as {}. Write it as `#CXRLE Pos=-3,5 Gen=10`.",
                quote(key),
                quote(value)
            )));
        };
        self.position = Some(Rect::new(corner, 1, 1).in_range()?.corner());
        Ok(())
    }
}

/// `#r` gives a rule, and `#R` an offset or a remark. The letter's case may have been changed, so
/// what follows it counts too.
fn rule_in_comment(line: Line<'_>) -> Option<&[u8]> {
    let text = line.directive("#r")?;
    let is_offset = text.iter().copied().all(|byte| b"0123456789+-, \t".contains(&byte));
    let is_rule = line.text.starts_with(b"#r")
        || text.contains(&b'/')
        || text.len() <= Spelling::LONGEST
            && str::from_utf8(text).is_ok_and(|text| Spelling::parse(text).is_ok());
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
        // A `MAP` rule may end in `==`.
        let padded = memchr::memchr(b'=', after)
            .filter(|&at| after[at..].starts_with(b"=="))
            .map_or(0, |at| at + 2);
        let end = memchr::memchr(b'=', &after[padded..]).map(|at| padded + at).map_or(
            after.len(),
            |at| {
                let value_and_key = after[..at].trim_ascii_end();
                value_and_key.len() - key_length(value_and_key)
            },
        );
        let value = after[..end].trim_ascii();
        rest = &after[end..];
        Some((key.trim_ascii(), value.strip_suffix(b",").unwrap_or(value).trim_ascii()))
    })
}

/// How much at the end of `text` is a key. With nothing before it, as in `x=3y=3`, only letters are.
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
