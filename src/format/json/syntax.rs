//! Checking JSON syntax with serde_json, in ways that the budget can stop.

use std::io::{self, BufReader};
use std::ops::Range;

use serde::Deserializer as _;
use serde::de::IgnoredAny;
use serde_json::Deserializer;
use serde_json::de::{IoRead, Read};

use super::string;
use crate::budget::{Budget, Reservation};
use crate::cost::{self, Work};
use crate::error::{Cause, Code, Error, Result};
use crate::format::meter::Metered;

/// The longest slice that serde_json is given. It reads a slice much faster than a stream, but
/// cannot be stopped meanwhile.
const SHORT: usize = 4096;

/// The length of the value at the start of `text`, or `None` if it is broken.
pub fn value_length(text: &[u8], budget: &Budget) -> Result<Option<usize>> {
    let head = &text[..text.len().min(SHORT)];
    match first_length(Deserializer::from_slice(head))? {
        // A number that fills the head may go on.
        Some(length) if length < SHORT => {
            budget.spend(cost::read::JSON_BYTE * length as Work).map(|()| Some(length))
        }
        _ if text.starts_with(b"\"") => string_length(text, budget),
        _ => {
            let (stream, _memory) = stream(text, budget)?;
            first_length(stream)
        }
    }
}

fn string_length(text: &[u8], budget: &Budget) -> Result<Option<usize>> {
    let mut passed = 0;
    for piece in string::pieces(&text[1..], budget) {
        let piece = piece?;
        match first_length(Deserializer::from_slice(&piece))? {
            // It ended at the quote that was added, so the string goes on.
            Some(length) if length == piece.len() => passed += length - 2,
            length => return Ok(length.map(|length| passed + length)),
        }
    }
    Ok(None)
}

fn first_length<'a>(deserializer: Deserializer<impl Read<'a>>) -> Result<Option<usize>> {
    let mut values = deserializer.into_iter::<IgnoredAny>();
    match values.next() {
        Some(Ok(_)) => Ok(Some(values.byte_offset())),
        Some(Err(error)) if error.is_io() => Err(io::Error::from(error).into()),
        _ => Ok(None),
    }
}

/// The error for a body whose syntax is broken, or the budget's error if it stops the search.
pub fn fault(text: &[u8], budget: &Budget) -> Error {
    let judged = if text.len() <= SHORT {
        // This names a trailing comma as such, but may copy a key, so it suits only short bodies.
        let mut slice = Deserializer::from_slice(text);
        slice.deserialize_any(IgnoredAny).and_then(|_| slice.end())
    } else {
        match stream(text, budget) {
            Ok((mut stream, _memory)) => {
                stream.deserialize_ignored_any(IgnoredAny).and_then(|_| stream.end())
            }
            Err(error) => return error,
        }
    };
    match judged {
        Err(error) if error.is_io() => io::Error::from(error).into(),
        Err(error) if error.to_string().starts_with("trailing characters") => {
            malformed(error).caused_by(Cause::SeveralValues)
        }
        Err(error) => malformed(error),
        Ok(()) => Code::Internal.because("The input is valid JSON, but could not be read."),
    }
}

/// A deserializer that counts its work, and the memory for its stack: a byte for each open bracket.
fn stream<'a>(
    text: &'a [u8],
    budget: &'a Budget,
) -> Result<(Deserializer<IoRead<BufReader<Metered<'a>>>>, Reservation)> {
    let mut brackets = 0;
    for block in text.chunks(1 << 16) {
        budget.spend(block.len() as Work / cost::read::SEARCHED_BYTES_PER_UNIT)?;
        brackets +=
            b"[{".iter().map(|&mark| memchr::memchr_iter(mark, block).count()).sum::<usize>();
    }
    let bytes =
        BufReader::new(Metered { bytes: text, work_per_byte: cost::read::JSON_BYTE, budget });
    Ok((Deserializer::from_reader(bytes), budget.reserve(brackets)?))
}

/// A part of the body as text. serde_json does not check the encoding of what it only passes.
pub fn utf8<'a>(text: &'a [u8], part: &Range<usize>) -> Result<&'a str> {
    str::from_utf8(&text[part.clone()]).map_err(|error| {
        let before = &text[..part.start + error.valid_up_to()];
        let line = 1 + memchr::memchr_iter(b'\n', before).count();
        let column = 1 + before.len() - memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
        malformed(format_args!("invalid UTF-8 at line {line} column {column}"))
    })
}

pub fn malformed(fault: impl std::fmt::Display) -> Error {
    Code::Malformed.because(format!("The input is not valid JSON: {fault}. Correct it there."))
}
