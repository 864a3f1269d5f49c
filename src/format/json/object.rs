//! The fields of a JSON object, as serde_json finds them.

use std::fmt;

use bytes::Bytes;
use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::de::SliceRead;
use serde_json::value::RawValue;

use super::{Rows, board, unquoted};
use crate::budget::{Budget, Buffer, Reservation};
use crate::error::{Cause, Code, Error, Result};

/// More fields than the API has, and a longer name than any of them.
const MAX_FIELDS: usize = 64;
const LONGEST_NAME: usize = 100;

#[derive(Default)]
pub struct Object {
    /// Each name with its value as JSON text, in order and with any repeats.
    pub fields: Vec<(String, Bytes)>,
    /// The first `board` that is not null, or what is wrong with it. Among the fields it is `[]`.
    pub board: Option<Result<Rows>>,
}

impl Object {
    /// serde_json cannot hand a value to another reader, so it reads as far as the board. When the
    /// scanner has read that, serde_json reads the short text that is left without it.
    pub fn read(text: &Bytes, budget: &Budget) -> Result<Self> {
        let start = match Fields::read(text, true, budget)? {
            Fields { board_at: Some(start), .. } => start,
            Fields { found, .. } => return Ok(Self { fields: found, board: None }),
        };
        let (rows, length) = board::read(&text[start..], budget)?;
        if let Some(length) = length {
            let end =
                text.iter().rposition(|byte| !b" \t\r\n".contains(byte)).map_or(0, |at| at + 1);
            let mut cut = Buffer::new(budget);
            for part in [&text[..start], b"[]", &text[start + length..end]] {
                cut.extend(part)?;
            }
            if let Ok(Fields { found, .. }) = Fields::read(&Bytes::from_owner(cut), false, budget) {
                return Ok(Self { fields: found, board: Some(rows) });
            }
        }
        // Something is wrong. Broken syntax is reported first, and at its place in the whole text.
        Ok(Self { fields: Fields::read(text, false, budget)?.found, board: Some(rows) })
    }

    /// The object for which a bare board stands.
    pub fn of_board(rows: Result<Rows>) -> Self {
        Self { fields: vec![("board".into(), Bytes::from_static(b"[]"))], board: Some(rows) }
    }
}

/// A visitor that collects the fields as they are written.
struct Fields<'a> {
    text: &'a Bytes,
    stops_at_a_board: bool,
    found: Vec<(String, Bytes)>,
    /// Where the value of `board` starts, if the visitor stopped there.
    board_at: Option<usize>,
}

impl<'a> Fields<'a> {
    fn read(text: &'a Bytes, stops_at_a_board: bool, budget: &Budget) -> Result<Self> {
        let _stack = reserve_a_stack(text, budget)?;
        let mut fields = Self { text, stops_at_a_board, found: Vec::new(), board_at: None };
        let mut json = serde_json::Deserializer::from_slice(text);
        match json.deserialize_map(&mut fields) {
            _ if fields.board_at.is_some() => Ok(fields),
            _ if fields.found.len() > MAX_FIELDS => Err(Code::InvalidRequest.because(format!(
                "The input has more than {MAX_FIELDS} fields. Remove those that are unknown or repeated."
            ))),
            outcome => outcome.map_err(|error| explained(error, text)).and_then(|()| end(json, text)).map(|()| fields),
        }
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
            if self.stops_at_a_board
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
    end(json, text)
}

/// serde_json keeps a byte for each bracket that is open.
fn reserve_a_stack(text: &[u8], budget: &Budget) -> Result<Reservation> {
    budget.reserve(b"[{".iter().map(|&mark| memchr::memchr_iter(mark, text).count()).sum())
}

fn end(mut json: serde_json::Deserializer<SliceRead>, text: &[u8]) -> Result<()> {
    json.end().map_err(|error| match at_fault(&error, text) {
        [b'/' | b'#', ..] => explained(error, text),
        _ => malformed(error).caused_by(Cause::SeveralValues),
    })
}

/// Names the habits of other languages that serde_json only stumbles on.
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
