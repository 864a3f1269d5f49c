//! The lines of a file, whatever ends them.

use crate::budget::Budget;
use crate::cost;
use crate::error::{Error, Result};

/// One line of a text, without its line break.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// The line's number, counted from 1.
    pub number: usize,
    /// The line without the blanks around it.
    pub text: &'a [u8],
    pub untrimmed: &'a [u8],
}

impl<'a> Line<'a> {
    /// What follows `prefix`, in any letter case.
    pub fn after(self, prefix: &str) -> Option<&'a [u8]> {
        let (start, rest) = self.text.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix.as_bytes()).then_some(rest)
    }

    /// The argument of a `#` line with this keyword. `#R 23/3` and `#RB3/S23` have the keyword
    /// `#R`, but `#Remark` does not.
    pub fn directive(self, keyword: &str) -> Option<&'a [u8]> {
        match self.after(keyword)? {
            rest @ [_, b'0'..=b'9', ..] => Some(rest.trim_ascii()),
            [next, ..] if next.is_ascii_alphabetic() => None,
            rest => Some(rest.trim_ascii()),
        }
    }

    /// What follows `key =`.
    pub fn value_of(self, key: &str) -> Option<&'a [u8]> {
        self.after(key)?.trim_ascii_start().strip_prefix(b"=")
    }

    /// The line as characters. Decoding has made all text valid.
    pub fn as_str(self) -> &'a str {
        str::from_utf8(self.text).unwrap_or_default()
    }

    pub fn starts_with(self, mark: u8) -> bool {
        self.text.first() == Some(&mark)
    }

    /// Whether the line is neither blank nor a `#` line.
    pub fn has_content(self) -> bool {
        !self.text.is_empty() && !self.starts_with(b'#')
    }

    /// Whether the line is blank, or starts with `#` or `!`.
    pub fn is_blank_or_comment(self) -> bool {
        !self.has_content() || self.starts_with(b'!')
    }

    /// Gives this line's number to a fault of the file. The budget's errors have no place.
    pub fn locate(self, error: Error) -> Error {
        if error.code.is_about_input() && error.line.is_none() {
            error.on_line(self.number)
        } else {
            error
        }
    }
}

/// An iterator over lines. It checks the budget once for each.
#[derive(Clone)]
pub struct Lines<'a> {
    rest: &'a [u8],
    number: usize,
    /// The number of the line that has the file's header, or 0. The lines above it are prose and
    /// count as blank, except for `#` lines and a `rule =` line.
    pub header_line: usize,
    pub budget: &'a Budget,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8], budget: &'a Budget) -> Self {
        Self { rest: text, number: 0, header_line: 0, budget }
    }

    /// Whether any of the remaining lines has this byte.
    pub fn contain(&self, byte: u8) -> bool {
        memchr::memchr(byte, self.rest).is_some()
    }

    /// Passes lines up to the first that `is_wanted`, and returns that one.
    pub fn first(
        &mut self,
        mut is_wanted: impl FnMut(Line<'a>) -> bool,
    ) -> Result<Option<Line<'a>>> {
        for line in self {
            let line = line?;
            if is_wanted(line) {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// Gives every line to `read`, and its number to the errors that come back.
    pub fn read_each(self, mut read: impl FnMut(Line<'a>) -> Result<()>) -> Result<()> {
        for line in self {
            let line = line?;
            read(line).map_err(|error| line.locate(error))?;
        }
        Ok(())
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Result<Line<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        let length = memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len());
        let (untrimmed, rest) = self.rest.split_at(length);
        // CR CR LF is a CRLF that Windows converted once more.
        let endings: [&[u8]; 4] = [b"\n", b"\r\n", b"\r\r\n", b"\r"];
        self.rest = endings.iter().find_map(|ending| rest.strip_prefix(*ending)).unwrap_or(rest);
        self.number += 1;
        let mut line = Line { number: self.number, text: untrimmed.trim_ascii(), untrimmed };
        if line.number < self.header_line && line.has_content() && line.value_of("rule").is_none() {
            line.text = b"";
        }
        Some(self.budget.spend(cost::read::line(untrimmed.len())).map(|()| line))
    }
}

/// The number of the line in which `rest`, the end of `text`, starts.
pub fn number_at(text: &[u8], rest: &[u8], budget: &Budget) -> Result<usize> {
    let start = text.len() - rest.len();
    let through_its_first_byte = &text[..text.len().min(start + 1)];
    let mut number = 1;
    for line in Lines::new(through_its_first_byte, budget) {
        number = line?.number;
    }
    Ok(number)
}

/// Gives an error the number of the line in which `rest` starts.
pub fn locate(text: &[u8], rest: &[u8], error: Error, budget: &Budget) -> Error {
    match number_at(text, rest, budget) {
        Ok(line) => error.on_line(line),
        Err(out_of_budget) => out_of_budget,
    }
}

/// The parts of `text` between its blanks.
pub fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// How many bytes at the end of `text` pass `test`.
pub fn span_back(text: &[u8], mut test: impl FnMut(u8) -> bool) -> usize {
    text.iter().rev().take_while(|&&byte| test(byte)).count()
}

/// How many bytes at the start of `text` pass `test`.
#[inline]
pub fn span(text: &[u8], mut test: impl FnMut(u8) -> bool) -> usize {
    text.iter().position(|&byte| !test(byte)).unwrap_or(text.len())
}
