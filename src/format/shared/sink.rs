//! A reply under construction, which refuses to grow past its limit.

use std::io;

use bytesize::ByteSize;

use crate::budget::{Budget, Buffer};
use crate::error::{Cause, Code, Error, Limit, Result};

/// The bytes of a reply so far, and the most that it may have.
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
    pub fn reserve(&mut self, more: u128) -> Result<()> {
        self.check(more)?;
        self.bytes.reserve_exact(more as usize + 256)
    }

    /// Appends `text`.
    #[inline]
    pub fn put(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        let text = text.as_ref();
        if text.len() > self.limit - self.bytes.len() {
            return Err(self.too_large());
        }
        self.bytes.extend(text)
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Adds `more` bytes for the caller to fill, and returns all from `start` on.
    pub fn extend_from(&mut self, start: usize, more: usize) -> Result<&mut [u8]> {
        self.check(more as u128)?;
        self.bytes.extend_with(0, more)?;
        Ok(&mut self.bytes[start..])
    }

    /// The bytes from `start` on.
    pub fn since(&self, start: usize) -> &[u8] {
        &self.bytes[start..]
    }

    pub fn finish(self) -> Buffer<u8> {
        self.bytes
    }

    #[cold]
    fn too_large(&self) -> Error {
        let detail = format!("The reply would be larger than {}.", ByteSize(self.limit as u64));
        Code::TooLarge.because(detail).caused_by(Cause::Limit(Limit::Reply))
    }
}

/// Lets a library write to a sink. [`Error::from`] recovers the cause of a failure.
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
        error.downcast().unwrap_or_else(|error| {
            let is_closed = error.kind() == io::ErrorKind::BrokenPipe;
            let code = if is_closed { Code::Cancelled } else { Code::Internal };
            code.because(format!("Writing the reply failed: {error}."))
        })
    }
}
