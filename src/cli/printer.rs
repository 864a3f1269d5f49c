//! The command line's [`Reply`].

use std::io::{self, Write};

use indicatif::ProgressBar;

use super::destination::Destination;
use super::failure::Failure;
use super::terminal;
use crate::api::{Encoding, Reply};
use crate::error::Error;

/// Writes a reply to its destination, and hides the progress bar while it does.
pub struct Printer<'a> {
    destination: &'a mut Destination,
    bar: &'a ProgressBar,
    /// Why nothing may be written: the input has asked for binary output, and the destination is a
    /// terminal.
    refusal: Option<Failure>,
}

impl<'a> Printer<'a> {
    pub fn new(destination: &'a mut Destination, bar: &'a ProgressBar) -> Self {
        Self { destination, bar, refusal: None }
    }

    /// The failure of a job that ended with `error` while it had this printer.
    pub fn failure(self, error: Error) -> Failure {
        self.refusal.unwrap_or_else(|| error.into())
    }

    fn writer(&mut self) -> io::Result<&mut (dyn Write + Send)> {
        if self.refusal.is_some() {
            return Err(io::ErrorKind::Unsupported.into());
        }
        Ok(self.destination.writer())
    }
}

impl Reply for Printer<'_> {
    fn begin(&mut self, encoding: Encoding) {
        if self.destination.is_terminal {
            self.refusal = terminal::check(encoding).err();
        }
    }

    fn is_unlimited(&self) -> bool {
        true
    }
}

impl Write for Printer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bar.suspend(|| self.writer()?.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer()?.flush()
    }
}
