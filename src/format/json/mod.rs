//! JSON bodies and replies.
//!
//! serde_json splits a body into its fields and judges its syntax. A board is nearly all of a
//! large body, so a [`board`] scanner packs it into bits first, and serde_json sees only the rest.
//! If anything is amiss, serde_json reads the whole body, so that errors do not depend on the scanner.

pub mod board;
pub mod cells;
mod scanner;

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer as _;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::budget::{Budget, Reservation};
use crate::error::{Code, Error, Result};
use crate::pattern::Grid;

/// More fields than the API has.
const MAX_FIELDS: usize = 64;
/// The scanner goes first only if the rest of the body is no longer than this.
const MAX_REMAINDER: usize = 4096;
const BOARD_KEY: &str = r#""board""#;

pub fn is_json(text: &[u8]) -> bool {
    match text.trim_ascii_start() {
        [b'[', b'M' | b'm', b'2', b']', ..] => false,
        text => matches!(text.first(), Some(b'{' | b'[')),
    }
}

/// A body whose `board`, if it has a valid one, may be read already.
pub struct Body<'a> {
    text: Cow<'a, [u8]>,
    pub board: Option<Grid>,
}

impl<'a> Body<'a> {
    pub fn read(text: &'a [u8], budget: &Budget) -> Result<Self> {
        if text.trim_ascii_start().starts_with(b"[") {
            let board = read_bare_board(text, budget)?;
            return Ok(Self { text: Cow::Borrowed(br#"{"board":[]}"#), board: Some(board) });
        }
        Ok(Self::cut_out_board(text, budget)?.unwrap_or(Self { text: text.into(), board: None }))
    }

    /// Each field's name and value, both as JSON text. A `board` that is read already shows as `[]`.
    pub fn fields(&self, budget: &Budget) -> Result<Vec<(&str, &str)>> {
        let _memory = reserve_for_nesting(&self.text, budget)?;
        let mut deserializer = serde_json::Deserializer::from_slice(&self.text);
        let fields = deserializer.deserialize_map(Fields).map_err(malformed)?;
        deserializer.end().map_err(malformed)?;
        if fields.len() > MAX_FIELDS {
            return Err(Code::InvalidRequest.because(format!(
                "The body has more than {MAX_FIELDS} fields. Remove those that are unknown or repeated."
            )));
        }
        Ok(fields)
    }

    /// The fast path for an object. `None` leaves the whole of it to serde_json.
    fn cut_out_board(text: &'a [u8], budget: &Budget) -> Result<Option<Self>> {
        let Some(value) = after_board_key(text) else { return Ok(None) };
        let Some((board, after)) = unless_faulty(board::read(value, budget))? else {
            return Ok(None);
        };
        let before = &text[..text.len() - value.len()];
        if before.len() + after.len() > MAX_REMAINDER {
            return Ok(None);
        }
        let body = Self { text: [before, b"[]", after].concat().into(), board: Some(board) };
        // The key may have been in a string or a nested object.
        let cut = body.text[before.len()..].as_ptr();
        let fields = unless_faulty(body.fields(budget))?.unwrap_or_default();
        let is_field =
            fields.iter().any(|&(name, value)| name == BOARD_KEY && value.as_ptr() == cut);
        Ok(is_field.then_some(body))
    }
}

fn read_bare_board(text: &[u8], budget: &Budget) -> Result<Grid> {
    let fault = match board::read(text, budget) {
        Ok((board, rest)) if scanner::is_blank(rest) => return Ok(board),
        Ok(_) => Code::Malformed.because("The body goes on after the board. Remove the rest."),
        Err(error) if is_fault(&error) => error,
        Err(error) => return Err(error),
    };
    // Broken syntax comes before any other fault.
    let _memory = reserve_for_nesting(text, budget)?;
    Err(serde_json::from_slice::<IgnoredAny>(text).map_or_else(malformed, |_| fault))
}

/// What follows the first `"board":`, if that is near the start.
fn after_board_key(text: &[u8]) -> Option<&[u8]> {
    let head = &text[..text.len().min(MAX_REMAINDER)];
    let key = head.windows(BOARD_KEY.len()).position(|window| window == BOARD_KEY.as_bytes())?;
    scanner::skip_blanks(&text[key + BOARD_KEY.len()..]).strip_prefix(b":")
}

/// Whether the text is to blame, and not the budget.
fn is_fault(error: &Error) -> bool {
    error.code.is_about_input() || matches!(error.code, Code::InvalidRequest | Code::Malformed)
}

fn unless_faulty<T>(result: Result<T>) -> Result<Option<T>> {
    result.map(Some).or_else(|error| if is_fault(&error) { Ok(None) } else { Err(error) })
}

/// Keeps one field more than the most, to show that there are too many.
struct Fields;

impl<'de> Visitor<'de> for Fields {
    type Value = Vec<(&'de str, &'de str)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(
        self,
        mut map: A,
    ) -> std::result::Result<Self::Value, A::Error> {
        let mut fields = Vec::new();
        while let Some((name, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            if fields.len() <= MAX_FIELDS {
                fields.push((name.get(), value.get()));
            }
        }
        Ok(fields)
    }
}

/// The text of a JSON string, or `None` for another kind of value.
pub fn string<'a>(value: &'a str, budget: &Budget) -> Result<Option<(Cow<'a, str>, Reservation)>> {
    let Some(inner) = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return Ok(None);
    };
    if !inner.contains('\\') {
        return Ok(Some((inner.into(), budget.reserve_nothing())));
    }
    // serde_json unescapes into a buffer of its own, and copies that.
    let mut memory = budget.reserve(2 * value.len())?;
    let text: String = serde_json::from_str(value).map_err(malformed)?;
    memory.shrink_to(text.len());
    Ok(Some((text.into(), memory)))
}

/// serde_json keeps a byte for each open bracket, so a body of nothing else needs as much again.
fn reserve_for_nesting(text: &[u8], budget: &Budget) -> Result<Reservation> {
    budget.spend(5 * text.len() as u64)?;
    budget.reserve(text.iter().filter(|byte| matches!(byte, b'[' | b'{')).count())
}

fn malformed(error: serde_json::Error) -> Error {
    Code::Malformed.because(format!("The body is not valid JSON: {error}. Correct it there."))
}
