//! The value of one field, read by type. Every error names the field and points at it.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::budget::Budget;
use crate::error::{Code, Error, Result, quote};
use crate::format::{json, number};
use crate::geometry::{MAX_COORDINATE, Point, Rect};

const COORDINATE_RANGE: &str = "the coordinate range of -4e18 to 4e18";

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub name: &'static str,
    /// JSON text, or the decoded text of a query parameter.
    pub text: &'a str,
    pub in_json: bool,
}

impl Value<'_> {
    /// Points an error at this field, unless it has a place already.
    pub fn locate(self, error: Error) -> Error {
        let is_placeless = error.pointer.is_none()
            && (error.code.is_about_input() || error.code == Code::InvalidRequest);
        if is_placeless { self.point(error) } else { error }
    }

    pub fn is_not(self, expected: &str) -> Error {
        self.refuse(Code::InvalidRequest, expected)
    }

    /// The error for a number of the right kind that is past the range of all numbers.
    pub fn is_beyond(self, range: &str) -> Error {
        self.refuse(Code::TooLarge, &format!("within {range}"))
    }

    fn refuse(self, code: Code, expected: &str) -> Error {
        let detail = format!("`{}` is {}, but must be {expected}.", self.name, quote(self.text));
        self.point(code.because(detail))
    }

    fn point(self, error: Error) -> Error {
        if self.in_json { error.at(format!("/{}", self.name)) } else { error }
    }

    /// Gives `read` the text of a string.
    pub fn text<T>(self, budget: &Budget, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        if !self.in_json {
            return read(self.text);
        }
        let (text, _memory) =
            json::string(self.text, budget)?.ok_or_else(|| self.is_not("a string"))?;
        read(&text).map_err(|error| self.locate(error))
    }

    /// One of a few named things, in any letter case.
    pub fn choice<T: Copy>(self, all: &[T], name: fn(T) -> &'static str) -> Result<T> {
        let text = unquoted(self.text);
        all.iter().copied().find(|&choice| name(choice).eq_ignore_ascii_case(&text)).ok_or_else(
            || {
                let names: Vec<_> = all.iter().copied().map(name).collect();
                self.is_not(&format!("one of {}", names.join(", ")))
            },
        )
    }

    pub fn count(self, range: RangeInclusive<u64>) -> Result<u64> {
        let count = self.integer(self.text).and_then(|count| u64::try_from(count).ok());
        count.filter(|count| range.contains(count)).ok_or_else(|| {
            self.is_not(&format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub fn natural(self) -> Result<i128> {
        let natural = self.integer(self.text).filter(|&natural| natural >= 0);
        natural.ok_or_else(|| self.is_not("a whole number of 0 or more"))
    }

    pub fn coordinate(self) -> Result<i128> {
        match self.integer(self.text) {
            Some(coordinate) if coordinate.abs() <= MAX_COORDINATE => Ok(coordinate),
            Some(_) => Err(self.is_beyond(COORDINATE_RANGE)),
            None => Err(self.is_not("a whole number")),
        }
    }

    /// `[x, y, width, height]`, or the same without the brackets.
    pub fn rectangle(self) -> Result<Rect> {
        let text = unquoted(self.text);
        let items = within(&text, '[', ']').unwrap_or(&text).split(',');
        let integers: Vec<_> = items.take(5).map(|item| self.integer(item.trim())).collect();
        let [Some(x), Some(y), Some(width @ 0..), Some(height @ 0..)] = integers[..] else {
            return Err(self.is_not("four whole numbers: x, y, a width and a height"));
        };
        let rectangle = Rect::new(Point::new(x, y), width, height);
        if is_in_range(rectangle) { Ok(rectangle) } else { Err(self.is_beyond(COORDINATE_RANGE)) }
    }

    pub fn colour(self) -> Result<[u8; 3]> {
        let text = unquoted(self.text);
        let digits = text.strip_prefix('#').unwrap_or(&text);
        let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let is_string = !self.in_json || self.text.starts_with('"');
        match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
            Ok([_, rgb @ ..]) if is_hex && is_string => Ok(rgb),
            _ => Err(self.is_not(r#"a colour as RRGGBB, such as "1f6feb""#)),
        }
    }

    /// A number, or a number in a string.
    fn integer(self, text: &str) -> Option<i128> {
        if self.in_json {
            number::integer(unquoted(text).as_bytes())
        } else {
            // A query turns the plus of `1e+6` into a blank.
            number::integer(unquoted(text).replace(' ', "+").as_bytes())
        }
    }
}

/// Whether a rectangle keeps to the coordinate range, even if it has no cells.
pub fn is_in_range(area: Rect) -> bool {
    Rect::new(area.corner(), area.width().max(1), area.height().max(1)).in_range().is_ok()
}

/// The text of a JSON string, or else `text` as it is. No word or number is long, so a long string
/// keeps its escapes and costs no memory.
pub fn unquoted(text: &str) -> Cow<'_, str> {
    let has_escapes = text.len() <= 1024 && text.contains('\\');
    match has_escapes.then(|| serde_json::from_str(text)) {
        Some(Ok(unescaped)) => Cow::Owned(unescaped),
        _ => within(text, '"', '"').unwrap_or(text).into(),
    }
}

fn within(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}
