//! Just enough of JSON's grammar to walk arrays of numbers.

use crate::error::quote;

pub fn skip_blanks(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| matches!(byte, b' ' | b'\n' | b'\r' | b'\t')).count()..]
}

pub fn is_blank(text: &[u8]) -> bool {
    skip_blanks(text).is_empty()
}

pub struct Scanner<'a> {
    pub rest: &'a [u8],
}

impl<'a> Scanner<'a> {
    /// Passes `mark` if it comes next.
    #[inline]
    pub fn take(&mut self, mark: u8) -> bool {
        if self.rest.first() != Some(&mark) {
            self.rest = skip_blanks(self.rest);
        }
        self.rest.strip_prefix(&[mark]).map(|rest| self.rest = rest).is_some()
    }

    /// Passes a number, `true` or `false` if one comes next, and returns its text.
    #[inline]
    pub fn scalar(&mut self) -> Option<&'a [u8]> {
        let text = skip_blanks(self.rest);
        let digits = |from: usize| {
            let count = text[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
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
}

/// Words for the value at the start of `text`, for an error.
pub fn describe(text: &[u8]) -> String {
    match skip_blanks(text) {
        [b'"', ..] => "a string".to_owned(),
        [b'[', ..] => "an array".to_owned(),
        [b'{', ..] => "an object".to_owned(),
        text => quote(Scanner { rest: text }.scalar().unwrap_or(b"null")),
    }
}
