//! The fields of a JSON object, as serde_json finds them.

use std::fmt;

use bytes::Bytes;
use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::de::SliceRead;
use serde_json::value::RawValue;

use super::board::{self, Rows, ScannedBoard};
use super::string::unquoted;
use crate::budget::{Budget, Buffer, Reservation};
use crate::error::{Cause, Code, Error, Result};
use crate::format::shared::lines::span_back;

/// The most fields in an object. The API has fewer.
const MAX_FIELDS: usize = 64;
/// A field's name is cut to this many characters. The API's names are all shorter.
const LONGEST_NAME: usize = 100;

/// The fields of a JSON object.
#[derive(Default)]
pub struct Object {
    /// Each name with its value as JSON text, in order and with any repeats.
    pub fields: Vec<(String, Bytes)>,
    /// The first `board` that is not null, or what is wrong with it. Among the fields it is `[]`.
    pub board: Option<Result<Rows>>,
}

impl Object {
    /// Reads a JSON object.
    ///
    /// serde_json cannot hand a value to another reader, so it reads only as far as the board. When
    /// the scanner has read the board, serde_json reads the short text that is left without it.
    pub fn read(text: &Bytes, budget: &Budget) -> Result<Self> {
        let before_board = Fields::read(text, Until::Board, budget)?;
        let Some(start) = before_board.board_at else {
            return Ok(Self { fields: before_board.found, board: None });
        };
        let ScannedBoard { rows, length } = board::read(&text[start..], budget)?;
        if let Some(length) = length {
            let end = text.len() - span_back(text, |byte| b" \t\r\n".contains(&byte));
            let mut without_board = Buffer::new(budget);
            for part in [&text[..start], b"[]", &text[start + length..end]] {
                without_board.extend(part)?;
            }
            let without_board = Bytes::from_owner(without_board);
            if let Ok(fields) = Fields::read(&without_board, Until::End, budget) {
                return Ok(Self { fields: fields.found, board: Some(rows) });
            }
        }
        // Something is wrong. Broken syntax is reported first, and at its place in the whole text.
        let fields = Fields::read(text, Until::End, budget)?;
        Ok(Self { fields: fields.found, board: Some(rows) })
    }

    /// Reads a bare JSON array, as an object with only a `board`.
    pub fn read_array(text: &[u8], budget: &Budget) -> Result<Self> {
        let ScannedBoard { rows, length } = board::read(text, budget)?;
        let is_whole = length.is_some_and(|length| text[length..].trim_ascii().is_empty());
        if !is_whole {
            check_syntax(text, budget)?;
        }
        Ok(Self::of_board(rows))
    }

    /// The object for which a bare board stands.
    pub fn of_board(rows: Result<Rows>) -> Self {
        Self { fields: vec![("board".into(), Bytes::from_static(b"[]"))], board: Some(rows) }
    }
}

/// How far the fields of an object are read.
#[derive(Clone, Copy, PartialEq)]
enum Until {
    /// Up to the value of the first `board` that is not null, if there is one.
    Board,
    End,
}

/// A visitor that collects the fields as they are written.
struct Fields<'a> {
    text: &'a Bytes,
    until: Until,
    found: Vec<(String, Bytes)>,
    /// Where the value of `board` starts, if the visitor stopped there.
    board_at: Option<usize>,
}

impl<'a> Fields<'a> {
    fn read(text: &'a Bytes, until: Until, budget: &Budget) -> Result<Self> {
        let _stack = reserve_a_stack(text, budget)?;
        let mut fields = Self { text, until, found: Vec::new(), board_at: None };
        let mut json = serde_json::Deserializer::from_slice(text);
        let outcome = json.deserialize_map(&mut fields);
        // serde_json takes it for an error when the visitor stops early.
        if fields.board_at.is_some() {
            return Ok(fields);
        }
        if fields.found.len() > MAX_FIELDS {
            return Err(Code::InvalidRequest.because(format!(
                "The input has more than {MAX_FIELDS} fields. Remove those that are unknown or repeated."
            )));
        }
        outcome.map_err(|error| explained(error, text))?;
        check_end(json, text)?;
        Ok(fields)
    }
}

impl<'a> Visitor<'a> for &mut Fields<'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        while self.found.len() <= MAX_FIELDS
            && let Some(key) = map.next_key::<&RawValue>()?
        {
            let name: String = unquoted(key.get()).chars().take(LONGEST_NAME).collect();
            // A raw value is a part of the text, so its address tells what follows it.
            let key_end = key.get().as_ptr().addr() + key.get().len() - self.text.as_ptr().addr();
            let rest = self.text[key_end..].trim_ascii_start();
            if self.until == Until::Board
                && name == "board"
                && let Some(value) = rest.strip_prefix(b":").map(<[u8]>::trim_ascii_start)
                && !value.starts_with(b"null")
            {
                self.board_at = Some(self.text.len() - value.len());
                break;
            }
            let value: &RawValue = map.next_value()?;
            self.found.push((name, self.text.slice_ref(value.get().as_bytes())));
        }
        Ok(())
    }
}

/// Fails unless the text is one JSON value.
pub fn check_syntax(text: &[u8], budget: &Budget) -> Result<()> {
    let _stack = reserve_a_stack(text, budget)?;
    let mut json = serde_json::Deserializer::from_slice(text);
    json.deserialize_ignored_any(IgnoredAny).map_err(malformed)?;
    check_end(json, text)
}

/// Reserves the memory that serde_json may need: it keeps a byte for each bracket that is open.
fn reserve_a_stack(text: &[u8], budget: &Budget) -> Result<Reservation> {
    let arrays = memchr::memchr_iter(b'[', text).count();
    let objects = memchr::memchr_iter(b'{', text).count();
    budget.reserve(arrays + objects)
}

/// Fails if anything but blanks follows the value that was read.
fn check_end(mut json: serde_json::Deserializer<SliceRead>, text: &[u8]) -> Result<()> {
    json.end().map_err(|error| match at_fault(&error, text) {
        [b'/' | b'#', ..] => explained(error, text),
        _ => malformed(error).caused_by(Cause::SeveralValues),
    })
}

/// The error for broken JSON. It names any habit of another language that serde_json only stumbled
/// on.
fn explained(error: serde_json::Error, text: &[u8]) -> Error {
    let (fault, advice) = match at_fault(&error, text) {
        [b'\'', ..] => ("single quotes", "Use double quotes, as Python's `json.dumps` does."),
        [b'/', b'/' | b'*', ..] | [b'#', ..] => ("a comment", "Remove it."),
        _ => return malformed(error),
    };
    Code::Malformed.because(format!(
        "The input is not valid JSON: it has {fault} at line {} column {}. {advice}",
        error.line(),
        error.column()
    ))
}

/// The rest of the line from an error's place on.
fn at_fault<'a>(error: &serde_json::Error, text: &'a [u8]) -> &'a [u8] {
    let line = text.split(|&byte| byte == b'\n').nth(error.line().saturating_sub(1));
    line.and_then(|line| line.get(error.column().saturating_sub(1)..)).unwrap_or_default()
}

fn malformed(fault: impl fmt::Display) -> Error {
    Code::Malformed.because(format!("The input is not valid JSON: {fault}. Correct it there."))
}
