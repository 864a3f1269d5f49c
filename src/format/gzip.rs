//! gzip, in pieces, so that the size limit and the budget apply while it runs.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

use super::Sink;
use super::meter::Metered;
use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::{Cause, Code, Error, Result, body_too_large};

pub const ENCODER_BYTES: usize = 400 << 10;
const PIECE: usize = 16 << 10;

pub fn has_signature(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// Fails if there would be more than `limit` bytes.
pub fn decompress(bytes: &[u8], limit: usize, budget: &Budget) -> Result<Buffer<u8>> {
    let mut decoder =
        MultiGzDecoder::new(Metered { bytes, work_per_byte: cost::read::GZIP_INPUT_BYTE, budget });
    let (mut plain, mut piece) = (Buffer::new(budget), [0; PIECE]);
    loop {
        let length =
            decoder.read(&mut piece).map_err(|error| error.downcast().unwrap_or_else(broken))?;
        if length == 0 {
            return Ok(plain);
        }
        if plain.len() + length > limit {
            return Err(body_too_large(limit));
        }
        budget.spend(cost::read::GZIP_OUTPUT_BYTE * length as Work)?;
        plain.extend(&piece[..length])?;
    }
}

pub fn broken(fault: impl std::fmt::Display) -> Error {
    Code::Malformed
        .because(format!("The input is not valid gzip: {fault}."))
        .caused_by(Cause::Damaged)
}

pub fn compress(bytes: &[u8], budget: &Budget) -> Result<Buffer<u8>> {
    let _encoder_memory = budget.reserve(ENCODER_BYTES)?;
    let mut encoder = GzEncoder::new(Sink::new(usize::MAX, budget), Compression::fast());
    for piece in bytes.chunks(PIECE) {
        budget.spend(cost::write::GZIP_BYTE * piece.len() as Work)?;
        encoder.write_all(piece)?;
    }
    Ok(encoder.finish()?.finish())
}
