//! The memory that all requests share. A job reserves before it allocates.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytesize::ByteSize;

use super::allocator;
use crate::error::{Cause, Code, Error, Limit, Result};

/// The most bytes that a small job holds. Only small jobs may use the last sixteenth of memory,
/// so large jobs cannot starve them.
const SMALL_JOB: usize = 256 << 10;

/// The memory that all jobs reserve from.
#[derive(Default)]
pub struct Memory {
    limit: usize,
    pub(super) workers: usize,
    reserved: AtomicUsize,
    /// The bytes that may be resident: those that are reserved, and those freed since the last
    /// trim.
    pub(super) touched: AtomicUsize,
    /// The number of overdrafts that all jobs hold.
    pub(super) overdrafts: AtomicUsize,
    /// The number of jobs that wait for overdrafts to be given back.
    pub(super) demands: AtomicUsize,
}

impl Memory {
    pub fn new(limit: usize, workers: usize) -> Self {
        Self { limit, workers, ..Self::default() }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn reserved(&self) -> usize {
        self.reserved.load(Relaxed)
    }

    /// Gives the system the pages that were freed, and that the allocator has kept.
    pub fn trim(&self) {
        allocator::trim();
        // The count falls only now, so that no other job takes fresh pages before the old have gone.
        self.touched.store(self.reserved().min(self.large_job_limit()), Relaxed);
    }

    /// Fails if one job could not hold `bytes` even on an idle server.
    pub fn could_hold(&self, bytes: usize) -> Result<()> {
        self.could_hold_beside(bytes, 0)
    }

    /// Fails if a part of a job could not hold `bytes` beside the `rest` of that job, even on an
    /// idle server.
    pub(super) fn could_hold_beside(&self, bytes: usize, rest: usize) -> Result<()> {
        if bytes.saturating_add(rest) > self.limit_for(bytes) {
            return Err(self.never_fits());
        }
        Ok(())
    }

    /// Reserves `more` bytes for a job that will then hold `held` bytes in all.
    pub(super) fn take(&self, more: usize, held: usize) -> Result<()> {
        let limit = self.limit_for(held);
        let add_if_it_fits = |reserved: usize| {
            let total = reserved.checked_add(more)?;
            if total <= limit { Some(total) } else { None }
        };
        match self.reserved.fetch_update(Relaxed, Relaxed, add_if_it_fits) {
            Ok(_) => Ok(()),
            Err(_) => Err(self.full()),
        }
    }

    /// Returns `bytes` that a job took.
    pub(super) fn give_back(&self, bytes: usize) {
        self.reserved.fetch_sub(bytes, Relaxed);
    }

    /// Notes that `bytes` of fresh pages will be used. It trims first if the process could outgrow
    /// the limit.
    pub(super) fn touch(&self, bytes: usize) {
        // Trimming short of the limit leaves room for what jobs use and do not reserve, such as stacks.
        let most = self.large_job_limit() + self.limit / 64;
        if self.touched.fetch_add(bytes, Relaxed).saturating_add(bytes) > most {
            self.trim();
        }
    }

    /// How full the memory may get through a job that holds `held` bytes.
    fn limit_for(&self, held: usize) -> usize {
        if held <= SMALL_JOB { self.limit } else { self.large_job_limit() }
    }

    /// How full the memory may get through a job that is not small.
    pub(super) fn large_job_limit(&self) -> usize {
        self.limit - self.limit / 16
    }

    /// The error for a job that would not fit even if it ran alone.
    fn never_fits(&self) -> Error {
        let detail = format!("The job needs more memory than {}.", ByteSize(self.limit as u64));
        Code::TooLarge.because(detail).caused_by(Cause::Limit(Limit::Memory))
    }

    /// The error for a job that would fit if other jobs held less.
    pub fn full(&self) -> Error {
        let detail = format!("Other jobs are using the {} of memory.", ByteSize(self.limit as u64));
        Code::Overloaded.because(detail).caused_by(Cause::MemoryInUse)
    }
}
