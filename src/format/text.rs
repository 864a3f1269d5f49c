//! From the encodings that editors and shells save to plain bytes.

use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::{Cause, Code, Result};

pub fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

/// The text as UTF-8, if it is UTF-16 with a byte order mark.
pub fn from_utf16(bytes: &[u8], budget: &Budget) -> Result<Option<Buffer<u8>>> {
    const BATCH: usize = 1024;
    let unit = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return Ok(None),
    };
    let (units, odd) = bytes[2..].as_chunks();
    if !odd.is_empty() {
        let detail = "The input starts as UTF-16 but ends in half a character.";
        return Err(Code::Malformed.because(detail).caused_by(Cause::Damaged));
    }
    let mut text = Buffer::new(budget);
    text.reserve_exact(units.len())?;
    for (at, character) in char::decode_utf16(units.iter().map(|&pair| unit(pair))).enumerate() {
        if at % BATCH == 0 {
            budget.spend(cost::read::UTF16_CHARACTER * BATCH as Work)?;
        }
        let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
        text.extend(character.encode_utf8(&mut [0; 4]).as_bytes())?;
    }
    Ok(Some(text))
}
