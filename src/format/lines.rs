//! The lines of a file, whatever ends them.

use super::meter::Meter;
use crate::cost::{self, Work};
use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// Without the blanks around it.
    pub text: &'a [u8],
    pub untrimmed: &'a [u8],
    /// For any scan of the line, which may be as long as the file.
    pub meter: &'a Meter<'a>,
}

impl<'a> Line<'a> {
    fn new(number: usize, untrimmed: &'a [u8], meter: &'a Meter) -> Result<Self> {
        meter.budget.spend(cost::read::LINE + cost::read::SCAN_BYTE * untrimmed.len() as Work)?;
        Ok(Self { number, text: meter.trim(untrimmed), untrimmed, meter })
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
            rest @ [_, b'0'..=b'9', ..] => Some(self.meter.trim(rest)),
            [next, ..] if next.is_ascii_alphabetic() => None,
            rest => Some(self.meter.trim(rest)),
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
    meter: &'a Meter,
) -> impl Iterator<Item = Result<Line<'a>>> + Clone {
    (1..).map_while(move |number| {
        if text.is_empty() || meter.has_stopped() {
            return None;
        }
        let (untrimmed, rest) =
            text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
        // CR CR LF is a CRLF that Windows converted once more.
        let endings: [&[u8]; 4] = [b"\n", b"\r\n", b"\r\r\n", b"\r"];
        text = endings.iter().find_map(|ending| rest.strip_prefix(*ending)).unwrap_or(rest);
        Some(Line::new(number, untrimmed, meter))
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
    meter: &'a Meter,
    mut read: impl FnMut(Line<'a>) -> Result<()>,
) -> Result<()> {
    lines(text, meter)
        .try_for_each(|line| line.and_then(|line| read(line).map_err(|error| line.locate(error))))
}

/// The number of the line in which the byte `at` is.
pub fn number_at(text: &[u8], at: usize, meter: &Meter) -> Result<usize> {
    lines(&text[..text.len().min(at + 1)], meter).try_fold(1, |_, line| Ok(line?.number))
}

/// Gives an error the number of the line in which the `rest` of the text starts.
pub fn locate(text: &[u8], rest: &[u8], error: Error, meter: &Meter) -> Error {
    number_at(text, text.len() - rest.len(), meter)
        .map_or_else(|stop| stop, |line| error.on_line(line))
}

pub fn words<'a>(mut text: &'a [u8], meter: &Meter) -> impl Iterator<Item = &'a [u8]> {
    std::iter::from_fn(move || {
        text = meter.trim_start(text);
        let length = meter.span(text, |byte| !byte.is_ascii_whitespace());
        text.split_off(..length).filter(|word| !word.is_empty())
    })
}

/// How many bytes at the start of `text` pass `test`.
#[inline]
pub fn span(text: &[u8], mut test: impl FnMut(u8) -> bool) -> usize {
    text.iter().position(|&byte| !test(byte)).unwrap_or(text.len())
}
