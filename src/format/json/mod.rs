//! JSON bodies and replies.
//!
//! A body's object is walked key by key. A board is nearly all of a large body, so the [`board`]
//! scanner packs it into bits where it stands. serde_json checks the [`syntax`] of other values,
//! and words the error if it is broken.

pub mod board;
pub mod cells;
mod scanner;
mod string;
mod syntax;

use std::ops::Range;

pub use board::Rows;
pub use string::{string, unquoted, write_string};

use super::meter::Meter;
use crate::budget::Budget;
use crate::error::{Code, Result};
use scanner::Scanner;

/// More fields than the API has.
const MAX_FIELDS: usize = 64;

pub fn is_json(text: &[u8], budget: &Budget) -> Result<bool> {
    Meter::run(budget, |meter| match meter.trim_start(text) {
        [b'[', b'M' | b'm', b'2', b']', ..] => Ok(false),
        text => Ok(matches!(text.first(), Some(b'{' | b'['))),
    })
}

/// Whether the text starts with a brace and a name.
pub fn is_object(text: &[u8], budget: &Budget) -> Result<bool> {
    Meter::run(budget, |meter| {
        let mut scanner = Scanner { rest: meter.trim_start(text), meter };
        Ok(scanner.take(b'{') && scanner.take(b'"'))
    })
}

/// A body whose syntax is sound.
#[derive(Default)]
pub struct Body {
    /// In order, with any repeats. A bare array has none.
    members: Vec<Member>,
    /// The bare array, or the first `board` that is not null; or what is wrong with it.
    pub board: Option<Result<Rows>>,
}

/// Where a name and its value are in the body, both as JSON text.
struct Member {
    name: Range<usize>,
    /// `None` for the board, which is read already.
    value: Option<Range<usize>>,
}

impl Body {
    pub fn read(text: &[u8], budget: &Budget) -> Result<Self> {
        let walked = Meter::run(budget, |meter| {
            let scanner = Scanner { rest: text, meter };
            let mut walk = Walk { text, scanner, body: Self::default() };
            Ok(walk.whole()?.then_some(walk.body))
        });
        walked?.ok_or_else(|| syntax::fault(text, budget))
    }

    /// Each name and value in `text`. The board shows as `[]`, and a bare array as a `board`.
    pub fn members<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = Result<(&'a str, &'a str)>> {
        let is_bare = self.members.is_empty() && self.board.is_some();
        let members = self.members.iter().map(|Member { name, value }| {
            let value = value.as_ref().map_or(Ok("[]"), |value| syntax::utf8(text, value));
            Ok((syntax::utf8(text, name)?, value?))
        });
        members.chain(is_bare.then_some(Ok((r#""board""#, "[]"))))
    }
}

/// Each step gives `false` or `None` where the syntax is broken.
struct Walk<'a> {
    text: &'a [u8],
    scanner: Scanner<'a>,
    body: Body,
}

impl Walk<'_> {
    fn whole(&mut self) -> Result<bool> {
        let is_sound =
            if self.scanner.take(b'{') { self.fields()? } else { self.board()?.is_some() };
        Ok(is_sound && self.scanner.skip_blanks().is_empty())
    }

    /// Passes the fields of an object, and its closing brace.
    fn fields(&mut self) -> Result<bool> {
        if self.scanner.take(b'}') {
            return Ok(true);
        }
        while let Some(field) = self.field()? {
            if self.body.members.len() == MAX_FIELDS {
                return Err(Code::InvalidRequest.because(format!(
                    "The input has more than {MAX_FIELDS} fields. Remove those that are unknown or repeated."
                )));
            }
            self.body.members.push(field);
            if !self.scanner.take(b',') {
                return Ok(self.scanner.take(b'}'));
            }
        }
        Ok(false)
    }

    fn field(&mut self) -> Result<Option<Member>> {
        let Some(name) = self.value()? else { return Ok(None) };
        if self.text[name.start] != b'"' || !self.scanner.take(b':') {
            return Ok(None);
        }
        let has_board = self.body.board.is_none()
            && str::from_utf8(&self.text[name.clone()]).is_ok_and(|name| unquoted(name) == "board")
            && !self.scanner.skip_blanks().starts_with(b"null");
        let value = if has_board { self.board()? } else { self.value()? };
        Ok(value.map(|value| Member { name, value: (!has_board).then_some(value) }))
    }

    fn board(&mut self) -> Result<Option<Range<usize>>> {
        let mut ahead = Scanner { rest: self.scanner.skip_blanks(), ..self.scanner };
        let board = board::read(&mut ahead);
        let value = match &board {
            Ok(rows) if !rows.is_ragged() => {
                Some(self.pass(self.scanner.rest.len() - ahead.rest.len()))
            }
            Err(error) if !error.code.is_about_request() => return Err(error.clone()),
            // The scanner stopped at the fault, but broken syntax after it is reported first.
            _ => self.value()?,
        };
        self.body.board = Some(board);
        Ok(value)
    }

    fn value(&mut self) -> Result<Option<Range<usize>>> {
        let text = self.scanner.skip_blanks();
        let length = match cells::length(self.scanner) {
            None => syntax::value_length(text, self.scanner.meter.budget)?,
            length => length,
        };
        Ok(length.map(|length| self.pass(length)))
    }

    fn pass(&mut self, length: usize) -> Range<usize> {
        let start = self.text.len() - self.scanner.rest.len();
        self.scanner.rest = &self.scanner.rest[length..];
        start..start + length
    }
}
