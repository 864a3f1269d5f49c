//! The lines of a file, whatever ends them.

use crate::budget::Budget;
use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// Without the blanks around it.
    pub text: &'a [u8],
    pub untrimmed: &'a [u8],
}

impl<'a> Line<'a> {
    fn new(number: usize, untrimmed: &'a [u8], budget: &Budget) -> Result<Self> {
        budget.spend(40 + untrimmed.len() as u64)?;
        Ok(Self { number, text: untrimmed.trim_ascii(), untrimmed })
    }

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

    pub fn starts_with(self, mark: u8) -> bool {
        self.text.first() == Some(&mark)
    }

    /// Whether the line is neither blank nor a `#` line.
    pub fn has_content(self) -> bool {
        !self.text.is_empty() && !self.starts_with(b'#')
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

/// Each line is counted as work.
pub fn lines<'a>(
    mut text: &'a [u8],
    budget: &Budget,
) -> impl Iterator<Item = Result<Line<'a>>> + Clone {
    (1..).map_while(move |number| {
        if text.is_empty() {
            return None;
        }
        let (untrimmed, rest) =
            text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
        // CR CR LF is a CRLF that Windows converted once more.
        let endings: [&[u8]; 4] = [b"\n", b"\r\n", b"\r\r\n", b"\r"];
        text = endings.iter().find_map(|ending| rest.strip_prefix(*ending)).unwrap_or(rest);
        Some(Line::new(number, untrimmed, budget))
    })
}

/// The first line that `is_wanted`.
pub fn find<'a>(
    mut lines: impl Iterator<Item = Result<Line<'a>>>,
    mut is_wanted: impl FnMut(Line) -> bool,
) -> Result<Option<Line<'a>>> {
    lines.find(|line| line.as_ref().map_or(true, |&line| is_wanted(line))).transpose()
}

/// Gives every line to `read`, and its number to the errors that come back.
pub fn for_each<'a>(
    text: &'a [u8],
    budget: &Budget,
    mut read: impl FnMut(Line<'a>) -> Result<()>,
) -> Result<()> {
    lines(text, budget)
        .try_for_each(|line| line.and_then(|line| read(line).map_err(|error| line.locate(error))))
}

pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}
