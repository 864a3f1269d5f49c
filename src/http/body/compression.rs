//! Compressing a reply with gzip. The job does it, since it can take longer than the engine did.

use std::io::Write;

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, header};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::budget::{Budget, Buffer, Reservation};
use crate::cost::{self, Work};
use crate::error::Result;

/// The number of bytes that are compressed between two checks of the budget.
pub const PIECE: usize = 32 << 10;
/// The memory of an encoder's tables.
const ENCODER_BYTES: usize = 400 << 10;

/// Whether the `Accept-Encoding` headers allow gzip, by its name or else by `*`.
pub fn accepts_gzip(headers: &HeaderMap) -> bool {
    let mut accepts_any = false;
    let lists = headers.get_all(header::ACCEPT_ENCODING).iter().flat_map(HeaderValue::to_str);
    for entry in lists.flat_map(|list| list.split(',')) {
        let entry = entry.to_ascii_lowercase();
        let (coding, weight) = entry.split_once(';').unwrap_or((&entry, "q=1"));
        let weight = weight.trim().trim_start_matches("q=");
        let is_accepted = weight.parse::<f32>().is_ok_and(|weight| weight > 0.0);
        match coding.trim() {
            "gzip" | "x-gzip" => return is_accepted,
            "*" => accepts_any = is_accepted,
            _ => {}
        }
    }
    accepts_any
}

/// Removes an `Accept-Encoding` that does not allow gzip, so that the reply is sent plain. The
/// compression layers of the pages and of `/metrics` would otherwise answer some with a 406.
pub fn with_a_plain_accept_encoding(mut request: Request) -> Request {
    if !accepts_gzip(request.headers()) {
        request.headers_mut().remove(header::ACCEPT_ENCODING);
    }
    request
}

/// A gzip encoder, whose memory is reserved from a job's budget.
pub struct Encoder {
    gzip: GzEncoder<Vec<u8>>,
    _memory: Reservation,
}

impl Encoder {
    pub fn new(budget: &Budget) -> Result<Self> {
        let memory = budget.reserve(ENCODER_BYTES)?;
        Ok(Self { gzip: GzEncoder::new(Vec::new(), Compression::fast()), _memory: memory })
    }

    /// Compresses `piece`, and returns any output that is ready.
    pub fn compress(&mut self, piece: &[u8]) -> Result<Vec<u8>> {
        self.gzip.write_all(piece)?;
        Ok(std::mem::take(self.gzip.get_mut()))
    }

    /// Returns the output that a decoder still needs to get all the pieces so far.
    pub fn flush(&mut self) -> Result<Vec<u8>> {
        self.gzip.flush()?;
        Ok(std::mem::take(self.gzip.get_mut()))
    }

    /// Returns the last of the output.
    pub fn finish(self) -> Result<Vec<u8>> {
        Ok(self.gzip.finish()?)
    }
}

/// The work of compressing `piece`.
pub fn work(piece: &[u8]) -> Work {
    cost::write::GZIP_BYTE * piece.len() as Work
}

/// Compresses a whole reply.
pub fn compress(reply: &[u8], budget: &Budget) -> Result<Buffer<u8>> {
    let mut encoder = Encoder::new(budget)?;
    let mut compressed = Buffer::new(budget);
    for piece in reply.chunks(PIECE) {
        budget.spend(work(piece))?;
        compressed.extend(&encoder.compress(piece)?)?;
    }
    compressed.extend(&encoder.finish()?)?;
    Ok(compressed)
}
