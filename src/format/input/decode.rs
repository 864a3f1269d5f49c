//! Undoing what an input went through on its way here: gzip, and the encoding of its text.

use std::borrow::Cow;

use bytes::Bytes;
use encoding_rs::UTF_8;

use super::{foreign, gzip};
use crate::budget::{Budget, Buffer};
use crate::error::Result;
use crate::format::{npy, pbm};

/// Undoes gzip, up to `limit` bytes. Unless the result is an array or an image, it becomes UTF-8.
pub fn decode(mut bytes: Bytes, limit: usize, budget: &Budget) -> Result<Bytes> {
    // A .gz file may be compressed once more for the journey.
    for _ in 0..2 {
        if gzip::has_signature(&bytes) {
            bytes = Bytes::from_owner(gzip::decompress(&bytes, limit, budget)?);
        }
    }
    foreign::refuse(&bytes)?;
    if is_binary(&bytes) {
        return Ok(bytes);
    }
    // At worst, each byte becomes a replacement character.
    let longest_copy = if str::from_utf8(&bytes).is_ok() { 0 } else { 3 * bytes.len() };
    let memory = budget.reserve(longest_copy)?;
    let (text, _encoding, _had_errors) = UTF_8.decode(&bytes);
    Ok(match text {
        Cow::Borrowed(text) => bytes.slice_ref(text.as_bytes()),
        Cow::Owned(text) => Bytes::from_owner(Buffer::adopt(text.into_bytes(), memory)),
    })
}

/// Whether a file's bytes are not text, and so must reach their reader as they are.
pub fn is_binary(file: &[u8]) -> bool {
    npy::has_signature(file) || pbm::has_signature(file)
}
