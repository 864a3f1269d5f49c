//! Just enough of JSON's grammar to walk arrays of numbers.

use crate::error::quote;
use crate::format::shared::lines::span;

/// Whether a text starts with `{"`, or as a JSON board does. Such text has no wrapping or prose.
pub fn starts_as_json(text: &[u8]) -> bool {
    let mut marks = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        [marks.next(), marks.next(), marks.next()],
        [Some(b'{'), Some(b'"'), _] | [Some(b'['), Some(b'['), Some(b'0'..=b'9' | b']')]
    )
}

/// A place in a JSON text.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    /// The text that is yet to be read.
    pub rest: &'a [u8],
}

impl<'a> Scanner<'a> {
    /// Passes any blanks, and returns what is left.
    #[inline]
    pub fn skip_blanks(&mut self) -> &'a [u8] {
        let is_blank = |byte| matches!(byte, b' ' | b'\n' | b'\r' | b'\t');
        if self.rest.first().is_some_and(|&byte| is_blank(byte)) {
            self.rest = &self.rest[span(self.rest, is_blank)..];
        }
        self.rest
    }

    /// Passes `mark` if it comes next.
    #[inline]
    pub fn take(&mut self, mark: u8) -> bool {
        if self.rest.first() != Some(&mark) {
            self.skip_blanks();
        }
        let Some(rest) = self.rest.strip_prefix(&[mark]) else { return false };
        self.rest = rest;
        true
    }

    /// Passes a number, `true` or `false` if one comes next, and returns its text.
    #[inline]
    pub fn scalar(&mut self) -> Option<&'a [u8]> {
        let text = self.skip_blanks();
        let length = if text.starts_with(b"true") {
            "true".len()
        } else if text.starts_with(b"false") {
            "false".len()
        } else {
            number_length(text)?
        };
        self.rest = &text[length..];
        Some(&text[..length])
    }

    /// Passes a string if one comes next, and returns it with its quotes. It ends at the first
    /// quote, even an escaped one, which no number has.
    pub fn string(&mut self) -> Option<&'a str> {
        let text = self.skip_blanks();
        let inside = text.strip_prefix(b"\"")?;
        let length_with_quotes = memchr::memchr(b'"', inside)? + 2;
        let (string, rest) = text.split_at(length_with_quotes);
        self.rest = rest;
        str::from_utf8(string).ok()
    }

    /// Words for the value that comes next, for an error.
    pub fn describe(mut self) -> String {
        match self.skip_blanks() {
            [b'"', ..] => "a string".to_owned(),
            [b'[', ..] => "an array".to_owned(),
            [b'{', ..] => "an object".to_owned(),
            _ => quote(self.scalar().unwrap_or(b"null")),
        }
    }
}

/// The length of the JSON number that starts `text`, if one does.
#[inline]
fn number_length(text: &[u8]) -> Option<usize> {
    let end_of_digits = |start: usize| {
        let count = span(&text[start..], |byte| byte.is_ascii_digit());
        (count > 0).then_some(start + count)
    };
    let start = usize::from(text.first() == Some(&b'-'));
    let mut end = if text.get(start) == Some(&b'0') { start + 1 } else { end_of_digits(start)? };
    if text.get(end) == Some(&b'.') {
        end = end_of_digits(end + 1)?;
    }
    if matches!(text.get(end), Some(b'e' | b'E')) {
        let has_sign = matches!(text.get(end + 1), Some(b'+' | b'-'));
        end = end_of_digits(end + 1 + usize::from(has_sign))?;
    }
    Some(end)
}
