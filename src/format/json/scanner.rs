//! Just enough of JSON's grammar to walk arrays of numbers.

use crate::error::quote;
use crate::format::shared::lines::span;

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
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
        self.rest.strip_prefix(&[mark]).map(|rest| self.rest = rest).is_some()
    }

    /// Passes a number, `true` or `false` if one comes next, and returns its text.
    #[inline]
    pub fn scalar(&mut self) -> Option<&'a [u8]> {
        let text = self.skip_blanks();
        let digits = |from: usize| {
            let count = span(&text[from..], |byte| byte.is_ascii_digit());
            (count > 0).then_some(from + count)
        };
        let mut end = usize::from(text.first() == Some(&b'-'));
        if text.starts_with(b"true") || text.starts_with(b"false") {
            end = if text[0] == b't' { 4 } else { 5 };
        } else {
            end = if text.get(end) == Some(&b'0') { end + 1 } else { digits(end)? };
            if text.get(end) == Some(&b'.') {
                end = digits(end + 1)?;
            }
            if matches!(text.get(end), Some(b'e' | b'E')) {
                end =
                    digits(end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-'))))?;
            }
        }
        self.rest = &text[end..];
        Some(&text[..end])
    }

    /// Passes a string if one comes next, and returns it with its quotes. It ends at the first
    /// quote, even an escaped one, which no number has.
    pub fn string(&mut self) -> Option<&'a str> {
        let text = self.skip_blanks();
        let (string, rest) = text.split_at(memchr::memchr(b'"', text.strip_prefix(b"\"")?)? + 2);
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
