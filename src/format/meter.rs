//! The budget, for scans whose length the input decides: one line, blank run or number can be the
//! whole body.
//!
//! Predicates and iterators cannot return an error. So when the budget says stop, a scan just ends
//! early, and [`Meter::run`] discards the reader's result and returns the budget's error.

use std::cell::OnceCell;

use crate::budget::Budget;
use crate::cost::{self, Work};
use crate::error::{Error, Result};

/// Scans count their work in blocks of this many bytes. The caller's price covers less.
const BLOCK: usize = 1024;

pub struct Meter<'a> {
    pub budget: &'a Budget,
    stop: OnceCell<Error>,
}

impl Meter<'_> {
    pub fn run<T>(budget: &Budget, read: impl FnOnce(&Meter) -> Result<T>) -> Result<T> {
        let meter = Meter { budget, stop: OnceCell::new() };
        let result = read(&meter);
        meter.stop.into_inner().map_or(result, Err)
    }

    /// Counts `work`, and says whether to go on.
    pub fn allows(&self, work: Work) -> bool {
        !self.has_stopped() && self.budget.spend(work).map_err(|error| self.stop.set(error)).is_ok()
    }

    pub fn has_stopped(&self) -> bool {
        self.stop.get().is_some()
    }

    /// How many bytes at the start of `text` pass `test`.
    #[inline]
    pub fn span(&self, text: &[u8], test: impl FnMut(u8) -> bool) -> usize {
        self.count(text.iter(), test)
    }

    /// How many bytes at the end of `text` pass `test`.
    #[inline]
    pub fn span_back(&self, text: &[u8], test: impl FnMut(u8) -> bool) -> usize {
        self.count(text.iter().rev(), test)
    }

    /// Most scans are a few bytes long, so this does nothing to prepare for a long one.
    #[inline]
    fn count<'t>(
        &self,
        bytes: impl Iterator<Item = &'t u8>,
        mut test: impl FnMut(u8) -> bool,
    ) -> usize {
        let mut length = 0;
        for &byte in bytes {
            if !test(byte) {
                break;
            }
            length += 1;
            if length % BLOCK == 0 && !self.allows_block() {
                break;
            }
        }
        length
    }

    #[cold]
    fn allows_block(&self) -> bool {
        self.allows(cost::read::SCAN_BYTE * BLOCK as Work)
    }

    pub fn all(&self, text: &[u8], test: impl FnMut(u8) -> bool) -> bool {
        self.span(text, test) == text.len()
    }

    pub fn any(&self, text: &[u8], mut test: impl FnMut(u8) -> bool) -> bool {
        !self.all(text, |byte| !test(byte))
    }

    /// The place of the first `mark`. The search is fast enough to be paid for in one go.
    pub fn find(&self, text: &[u8], mark: u8) -> Option<usize> {
        let place = memchr::memchr(mark, text);
        let length = place.unwrap_or(text.len());
        let work = length as Work / cost::read::SEARCHED_BYTES_PER_UNIT;
        if length < BLOCK || self.allows(work) { place } else { None }
    }

    pub fn contains(&self, text: &[u8], mark: u8) -> bool {
        self.find(text, mark).is_some()
    }

    #[inline]
    pub fn trim_start<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        &text[self.span(text, |byte| byte.is_ascii_whitespace())..]
    }

    #[inline]
    pub fn trim_end<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        &text[..text.len() - self.span_back(text, |byte| byte.is_ascii_whitespace())]
    }

    #[inline]
    pub fn trim<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        if text.len() < BLOCK { text.trim_ascii() } else { self.trim_end(self.trim_start(text)) }
    }
}
