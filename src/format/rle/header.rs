//! The lines above the cells of an RLE file.

use crate::cost;
use crate::error::{Result, quote};
use crate::format::document::{Settings, invalid};
use crate::format::lines::Line;
use crate::format::meter::Meter;
use crate::format::number;
use crate::geometry::{Point, Rect};
use crate::rule::Spelling;

/// A program's `x = [[0, 1]]` or `x = array(...)` is not.
pub fn is_header(line: Line) -> bool {
    let value = |key| line.meter.trim_start(line.after(key)?).strip_prefix(b"=");
    let is_size = |value: &[u8]| {
        let length = line.meter.span(value, |byte| !b",([{".contains(&byte));
        matches!(value.get(length), None | Some(b','))
    };
    value("rule").is_some() || ["x", "y"].into_iter().filter_map(value).any(is_size)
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
            pairs(line.text, line.meter)
                .try_for_each(|(key, value)| self.read_field(key, value, line))?;
        } else if let Some(extension) = line.directive("#CXRLE") {
            pairs(extension, line.meter).try_for_each(|(key, value)| {
                self.read_extension(key, value, settings, line.meter)
            })?;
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
    fn read_extension(
        &mut self,
        key: &[u8],
        value: &[u8],
        settings: &mut Settings,
        meter: &Meter,
    ) -> Result<()> {
        if key.eq_ignore_ascii_case(b"gen") {
            return settings.set_generation(value);
        } else if !key.eq_ignore_ascii_case(b"pos") && meter.all(key, is_in_a_name) {
            return Ok(());
        }
        let Some(corner) = point(value, meter).filter(|_| key.eq_ignore_ascii_case(b"pos")) else {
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
    let is_offset = line.meter.all(text, |byte| b"0123456789+-, \t".contains(&byte));
    let is_rule = line.text.starts_with(b"#r")
        || line.meter.contains(text, b'/')
        || text.len() <= Spelling::LONGEST
            && str::from_utf8(text).is_ok_and(|text| Spelling::parse(text).is_ok());
    (is_rule && !is_offset).then_some(text)
}

fn point(text: &[u8], meter: &Meter) -> Option<Point> {
    let (x, y) = split_at_first(text, b',', meter)?;
    Some(Point::new(number::integer(meter.trim(x))?, number::integer(meter.trim(y))?))
}

/// The parts of `key = value, key = value`. A value may have commas and blanks of its own, so it
/// ends where the next key begins.
fn pairs<'a>(mut rest: &'a [u8], meter: &Meter) -> impl Iterator<Item = (&'a [u8], &'a [u8])> {
    std::iter::from_fn(move || {
        if rest.is_empty() || !meter.allows(cost::read::RLE_HEADER_FIELD) {
            return None;
        }
        let (key, after) = split_at_first(rest, b'=', meter).unwrap_or((rest, b""));
        // A `MAP` rule may end in `==`.
        let padded = meter
            .find(after, b'=')
            .filter(|&at| after[at..].starts_with(b"=="))
            .map_or(0, |at| at + 2);
        let end =
            meter.find(&after[padded..], b'=').map(|at| padded + at).map_or(after.len(), |at| {
                let value_and_key = meter.trim_end(&after[..at]);
                value_and_key.len() - key_length(value_and_key, meter)
            });
        let value = meter.trim(&after[..end]);
        rest = &after[end..];
        Some((meter.trim(key), meter.trim(value.strip_suffix(b",").unwrap_or(value))))
    })
}

/// How much at the end of `text` is a key. With nothing before it, as in `x=3y=3`, only letters are.
fn key_length(text: &[u8], meter: &Meter) -> usize {
    let word = meter.span_back(text, is_in_a_name);
    match text.split_at(text.len() - word) {
        ([.., b' ' | b'\t'], [b'A'..=b'Z' | b'a'..=b'z', ..]) => word,
        _ => meter.span_back(text, |byte| byte.is_ascii_alphabetic()),
    }
}

fn is_in_a_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-".contains(&byte)
}

fn split_at_first<'a>(text: &'a [u8], mark: u8, meter: &Meter) -> Option<(&'a [u8], &'a [u8])> {
    meter.find(text, mark).map(|at| (&text[..at], &text[at + 1..]))
}
