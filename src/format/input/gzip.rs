//! Undoing gzip a piece at a time, so that the size limit and the budget apply while it runs.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use crate::budget::{Budget, Buffer};
use crate::cost::Work;
use crate::error::{Cause, Code, Error, Result, body_too_large};

/// The bytes that are decompressed between two checks of the limit.
const PIECE: usize = 16 << 10;

pub fn has_signature(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// Decompresses `bytes`, unless the result would be longer than `limit`.
pub fn decompress(bytes: &[u8], limit: usize, budget: &Budget) -> Result<Buffer<u8>> {
    let mut decoder = MultiGzDecoder::new(Compressed { bytes, budget });
    let mut plain = Buffer::new(budget);
    let mut piece = [0; PIECE];
    loop {
        let length =
            decoder.read(&mut piece).map_err(|error| error.downcast().unwrap_or_else(broken))?;
        if length == 0 {
            return Ok(plain);
        }
        if plain.len() + length > limit {
            return Err(body_too_large(limit));
        }
        budget.spend(length as Work)?;
        plain.extend(&piece[..length])?;
    }
}

/// The error for input that is not valid gzip.
pub fn broken(fault: impl std::fmt::Display) -> Error {
    Code::Malformed
        .because(format!("The input is not valid gzip: {fault}."))
        .caused_by(Cause::Damaged)
}

/// The compressed bytes, as a reader that checks the budget. Empty blocks take long and give no
/// output, so it is not enough to check between pieces of output.
struct Compressed<'a> {
    bytes: &'a [u8],
    budget: &'a Budget,
}

impl Read for Compressed<'_> {
    fn read(&mut self, piece: &mut [u8]) -> io::Result<usize> {
        self.budget.check().map_err(io::Error::other)?;
        self.bytes.read(piece)
    }
}
