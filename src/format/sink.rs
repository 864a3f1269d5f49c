//! A reply under construction, which refuses to grow past its limit.

use std::io;

use bytesize::ByteSize;

use crate::budget::{Budget, Buffer};
use crate::error::{Code, Error, Result};

pub struct Sink {
    bytes: Buffer<u8>,
    limit: usize,
}

impl Sink {
    pub fn new(limit: usize, budget: &Budget) -> Self {
        Self { bytes: Buffer::new(budget), limit }
    }

    pub fn budget(&self) -> &Budget {
        self.bytes.budget()
    }

    /// Fails unless `more` bytes would fit, so that a vast reply is refused before it is built.
    pub fn check(&self, more: u128) -> Result<()> {
        if more <= (self.limit - self.bytes.len()) as u128 { Ok(()) } else { Err(self.too_large()) }
    }

    /// Makes room for `more` bytes and for the figures that follow the cells.
    pub fn expect(&mut self, more: u128) -> Result<()> {
        self.check(more)?;
        self.bytes.reserve_exact(more as usize + 256)
    }

    #[inline]
    pub fn put(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        let text = text.as_ref();
        if text.len() > self.limit - self.bytes.len() {
            return Err(self.too_large());
        }
        self.bytes.extend(text)
    }

    /// Ends a line of a file. A file is always written into a JSON string, and this is the only
    /// character of it that needs an escape.
    pub fn end_line(&mut self) -> Result<()> {
        self.put(r"\n")
    }

    pub fn finish(self) -> Buffer<u8> {
        self.bytes
    }

    #[cold]
    fn too_large(&self) -> Error {
        Code::TooLarge.because(format!(
            "The reply would be larger than {} (--max-reply). Ask for a `window`, for \
             `output=macrocell` or `output=none`, or for a smaller picture.",
            ByteSize(self.limit as u64)
        ))
    }
}

/// For libraries that write. [`Error::from`] recovers the cause of a failure.
impl io::Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.put(bytes).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let unexpected =
            |error| Code::Internal.because(format!("Writing the reply failed: {error}."));
        error.downcast().unwrap_or_else(unexpected)
    }
}
