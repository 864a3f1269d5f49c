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

/// More fields than the API has. The rest of a longer object is only checked for syntax.
const MAX_FIELDS: usize = 64;
/// The scanner goes first only if the rest of the body is no longer than this.
const MAX_REMAINDER: usize = 4096;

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
            let board = match board::read(text, budget) {
                Ok((board, rest)) if scanner::is_blank(rest) => board,
                Err(error)
                    if !error.code.is_about_input() && error.code != Code::InvalidRequest =>
                {
                    return Err(error);
                }
                scanned => {
                    let _memory = reserve_for_nesting(text, budget)?;
                    serde_json::from_slice::<IgnoredAny>(text).map_err(malformed)?;
                    scanned?.0
                }
            };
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
        Ok(fields)
    }

    fn cut_out_board(text: &'a [u8], budget: &Budget) -> Result<Option<Self>> {
        const KEY: &[u8] = br#""board""#;
        let head = &text[..text.len().min(MAX_REMAINDER)];
        let Some(key) = head.windows(KEY.len()).position(|window| window == KEY) else {
            return Ok(None);
        };
        let Some(value) = scanner::skip_blanks(&text[key + KEY.len()..]).strip_prefix(b":") else {
            return Ok(None);
        };
        let (board, rest) = match board::read(value, budget) {
            Ok((board, rest)) if rest.len() + text.len() - value.len() <= MAX_REMAINDER => {
                (board, rest)
            }
            Err(error) if !error.code.is_about_input() && error.code != Code::InvalidRequest => {
                return Err(error);
            }
            _ => return Ok(None),
        };
        let before = &text[..text.len() - value.len()];
        let body = Self { text: [before, b"[]", rest].concat().into(), board: Some(board) };
        // The match may have been in a string or a nested object.
        let place = body.text[before.len()..].as_ptr();
        let is_the_field = body.fields(budget).is_ok_and(|fields| {
            fields.iter().any(|(name, value)| name.as_bytes() == KEY && value.as_ptr() == place)
        });
        Ok(is_the_field.then_some(body))
    }
}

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
            if fields.len() < MAX_FIELDS {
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
    let (mut depth, mut deepest, mut in_string, mut escaped) = (0usize, 0, false, false);
    for piece in text.chunks(1 << 16) {
        budget.spend(5 * piece.len() as u64)?;
        for byte in piece {
            match byte {
                _ if escaped => escaped = false,
                b'\\' => escaped = true,
                b'"' => in_string = !in_string,
                b'[' | b'{' if !in_string => depth += 1,
                b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
                _ => {}
            }
            deepest = deepest.max(depth);
        }
    }
    budget.reserve(deepest)
}

fn malformed(error: serde_json::Error) -> Error {
    Code::Malformed.because(format!("The body is not valid JSON: {error}. Correct it there."))
}
