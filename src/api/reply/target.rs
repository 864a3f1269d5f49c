//! Where an operation writes: to a client, a file, or memory.

use std::io::{self, Write};

use crate::budget::{Budget, Buffer};
use crate::error::Result;

/// What the bytes of a reply are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Json,
    /// Lines of JSON, each of which is to be sent as soon as it is written.
    Frames,
    /// A batch's answers, one on each line.
    JsonLines,
    /// A batch's answers as an array. Each element but the last is written with its comma, so
    /// an error can take the place of the next.
    JsonArray,
    Npy,
    Text,
    Csv,
    Pbm,
    Png,
    Gif,
}

impl Encoding {
    /// Whether the start of such a reply is sent before its end is computed.
    pub fn is_stream(self) -> bool {
        matches!(self, Self::Frames | Self::JsonLines | Self::JsonArray)
    }
}

/// Where an operation writes its reply. Each front end has its own.
pub trait Reply: Write + Send {
    /// Says what the bytes will be. An error before this is the whole reply.
    fn begin(&mut self, encoding: Encoding);

    /// Whether its bytes go straight to a file or a pipe, so that an array may have any length.
    fn is_unlimited(&self) -> bool {
        false
    }

    /// Writes and flushes a whole reply, or a line of a stream. A large one need not be copied.
    fn put(&mut self, bytes: Buffer<u8>) -> Result<()> {
        self.write_all(&bytes)?;
        Ok(self.flush()?)
    }
}

/// A reply that is kept in memory.
pub struct WholeReply {
    pub encoding: Encoding,
    pub bytes: Buffer<u8>,
}

impl WholeReply {
    pub fn new(budget: &Budget) -> Self {
        Self { encoding: Encoding::Json, bytes: Buffer::new(budget) }
    }
}

impl Reply for WholeReply {
    fn begin(&mut self, encoding: Encoding) {
        self.encoding = encoding;
    }

    fn put(&mut self, bytes: Buffer<u8>) -> Result<()> {
        if !self.bytes.is_empty() {
            return self.bytes.extend(&bytes);
        }
        self.bytes = bytes;
        Ok(())
    }
}

impl Write for WholeReply {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.extend(bytes).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
