//! One pool of memory for all requests. A job reserves before it allocates.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytesize::ByteSize;

use super::Budget;
use crate::error::{Code, Error, Result};

/// Only jobs that hold less than this may use the last sixteenth of the pool, so large jobs cannot
/// starve small ones.
const SMALL_JOB: usize = 256 << 10;

pub struct Memory {
    limit: usize,
    workers: usize,
    reserved: AtomicUsize,
}

impl Memory {
    pub fn new(limit: usize, workers: usize) -> Self {
        Self { limit, workers, reserved: AtomicUsize::new(0) }
    }

    pub fn reserved(&self) -> usize {
        self.reserved.load(Relaxed)
    }

    fn large_job_limit(&self) -> usize {
        self.limit - self.limit / 16
    }

    fn never_fits(&self) -> Error {
        Code::TooLarge.because(format!(
            "The job needs more memory than the server's {} (--max-memory). Use a smaller grid or \
             fewer generations, or ask for less with `output` or `window`.",
            ByteSize(self.limit as u64)
        ))
    }

    fn full(&self) -> Error {
        Code::Overloaded.because(format!(
            "Other requests are using the server's {} of memory (--max-memory). Try again shortly.",
            ByteSize(self.limit as u64)
        ))
    }
}

impl Budget {
    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        let mut reservation = self.reserve_nothing();
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    pub fn reserve_nothing(&self) -> Reservation {
        Reservation { budget: self.clone(), bytes: 0 }
    }

    /// Checks that a body of `bytes` in all may wait for a worker. Waiting bodies get at most half
    /// of the pool, or running jobs would have no room to finish. One body alone may be larger.
    pub fn admit_body(&self, bytes: usize) -> Result<()> {
        let memory = &self.0.memory;
        let others = memory.reserved().saturating_sub(self.0.held.load(Relaxed));
        if bytes > memory.large_job_limit() {
            Err(memory.never_fits())
        } else if others > memory.limit / 8 && others + bytes > memory.limit / 2 {
            Err(memory.full())
        } else {
            Ok(())
        }
    }

    /// How much a job should use for what it could do without, such as a cache.
    pub fn fair_share(&self) -> usize {
        self.0.memory.limit / (self.0.memory.workers + 1)
    }
}

/// Bytes taken from the pool until this is dropped.
pub struct Reservation {
    budget: Budget,
    bytes: usize,
}

impl Reservation {
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn resize(&mut self, bytes: usize) -> Result<()> {
        let Some(more) = bytes.checked_sub(self.bytes) else {
            self.shrink_to(bytes);
            return Ok(());
        };
        let account = &self.budget.0;
        let memory = &account.memory;
        let held = account.held.load(Relaxed).saturating_add(more);
        let limit = if held <= SMALL_JOB { memory.limit } else { memory.large_job_limit() };
        if held > limit {
            return Err(memory.never_fits());
        }
        // Fresh memory takes time to touch. Counting that also keeps large jobs out of small lanes.
        self.budget.spend(more as u64 / 16)?;
        let take = |reserved: usize| reserved.checked_add(more).filter(|&all| all <= limit);
        memory.reserved.fetch_update(Relaxed, Relaxed, take).map_err(|_| memory.full())?;
        account.held.fetch_add(more, Relaxed);
        self.bytes = bytes;
        Ok(())
    }

    pub fn shrink_to(&mut self, bytes: usize) {
        let less = self.bytes.saturating_sub(bytes);
        self.budget.0.held.fetch_sub(less, Relaxed);
        self.budget.0.memory.reserved.fetch_sub(less, Relaxed);
        self.bytes -= less;
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}
