//! JSON bodies and replies.
//!
//! A body's object is walked key by key. A board is nearly all of a large body, so the [`board`]
//! scanner packs it into bits where it stands. serde_json passes every other value, and words every
//! fault of [`syntax`].

pub mod board;
pub mod cells;
mod scanner;
mod string;
mod syntax;

use std::ops::Range;

pub use string::string;

use super::meter::Meter;
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::pattern::Grid;
use scanner::Scanner;

/// More fields than the API has.
const MAX_FIELDS: usize = 64;

pub fn is_json(text: &[u8], budget: &Budget) -> Result<bool> {
    Meter::run(budget, |meter| match meter.trim_start(text) {
        [b'[', b'M' | b'm', b'2', b']', ..] => Ok(false),
        text => Ok(matches!(text.first(), Some(b'{' | b'['))),
    })
}

/// A body whose syntax is sound.
#[derive(Default)]
pub struct Body {
    /// In order, with any repeats. A bare array has none.
    pub fields: Vec<Field>,
    /// The bare array, or the first `board` that is not null; or what is wrong with it.
    pub board: Option<Result<Grid>>,
}

/// Where a field's name and value are in the body, both as JSON text.
pub struct Field {
    pub name: Range<usize>,
    pub value: Range<usize>,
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

    /// Each field's name and value in `text`. A board is read already, so it shows as `[]`.
    pub fn texts<'a>(&self, text: &'a [u8]) -> Result<Vec<(&'a str, &'a str)>> {
        if self.fields.is_empty() && self.board.is_some() {
            return Ok(vec![(r#""board""#, "[]")]);
        }
        let texts = self.fields.iter().map(|Field { name, value }| {
            let is_read = matches!(self.board, Some(Ok(_)))
                && is_board(&text[name.clone()])
                && text[value.start] == b'[';
            let name = syntax::utf8(text, name)?;
            Ok((name, if is_read { "[]" } else { syntax::utf8(text, value)? }))
        });
        texts.collect()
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
            if self.body.fields.len() == MAX_FIELDS {
                return Err(Code::InvalidRequest.because(format!(
                    "The body has more than {MAX_FIELDS} fields. Remove those that are unknown or repeated."
                )));
            }
            self.body.fields.push(field);
            if !self.scanner.take(b',') {
                return Ok(self.scanner.take(b'}'));
            }
        }
        Ok(false)
    }

    fn field(&mut self) -> Result<Option<Field>> {
        let Some(name) = self.value()? else { return Ok(None) };
        if self.text[name.start] != b'"' || !self.scanner.take(b':') {
            return Ok(None);
        }
        let has_board = self.body.board.is_none()
            && is_board(&self.text[name.clone()])
            && !self.scanner.skip_blanks().starts_with(b"null");
        let value = if has_board { self.board()? } else { self.value()? };
        Ok(value.map(|value| Field { name, value }))
    }

    fn board(&mut self) -> Result<Option<Range<usize>>> {
        let mut ahead = Scanner { rest: self.scanner.skip_blanks(), ..self.scanner };
        let board = board::read(&mut ahead);
        let value = match &board {
            Ok(_) => Some(self.pass(self.scanner.rest.len() - ahead.rest.len())),
            Err(error) if is_fault(error) => self.value()?,
            Err(error) => return Err(error.clone()),
        };
        self.body.board = Some(board);
        Ok(value)
    }

    fn value(&mut self) -> Result<Option<Range<usize>>> {
        let length = syntax::value_length(self.scanner.skip_blanks(), self.scanner.meter.budget)?;
        Ok(length.map(|length| self.pass(length)))
    }

    fn pass(&mut self, length: usize) -> Range<usize> {
        let start = self.text.len() - self.scanner.rest.len();
        self.scanner.rest = &self.scanner.rest[length..];
        start..start + length
    }
}

fn is_board(name: &[u8]) -> bool {
    const LONGEST: usize = r#""\u0062\u006f\u0061\u0072\u0064""#.len();
    name == br#""board""#
        || name.len() <= LONGEST
            && name.contains(&b'\\')
            && serde_json::from_slice::<String>(name).is_ok_and(|name| name == "board")
}

/// Whether the text is to blame, and not the budget.
fn is_fault(error: &Error) -> bool {
    error.code.is_about_input() || error.code == Code::InvalidRequest
}
