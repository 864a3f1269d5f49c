//! One pool of memory for all requests. A job reserves before it allocates.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytesize::ByteSize;

use super::{Budget, allocator};
use crate::cost::{self, Work};
use crate::error::{Cause, Code, Error, Limit, Result};

/// Only jobs that hold less than this may use the last sixteenth of the pool, so large jobs cannot
/// starve small ones.
const SMALL_JOB: usize = 256 << 10;

#[derive(Default)]
pub struct Memory {
    limit: usize,
    workers: usize,
    reserved: AtomicUsize,
    /// What is reserved, and what was freed since the last trim: all that may still be resident.
    touched: AtomicUsize,
    pub(super) overdrafts: AtomicUsize,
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
        self.touched.store(self.reserved().min(self.large_job_limit()), Relaxed);
        allocator::trim();
    }

    /// Fails if one job could not hold `bytes` even on an idle server.
    pub fn could_hold(&self, bytes: usize) -> Result<()> {
        self.could_hold_beside(bytes, 0)
    }

    /// Fails if a part of a job could not hold `bytes` beside the `rest` of that job, even on an
    /// idle server.
    fn could_hold_beside(&self, bytes: usize, rest: usize) -> Result<()> {
        if bytes.saturating_add(rest) > self.limit_for(bytes) {
            return Err(self.never_fits());
        }
        Ok(())
    }

    /// Takes `more` for a job that will then have `held`.
    fn take(&self, more: usize, held: usize) -> Result<()> {
        let limit = self.limit_for(held);
        let add = |reserved: usize| reserved.checked_add(more).filter(|&all| all <= limit);
        self.reserved.fetch_update(Relaxed, Relaxed, add).map(drop).map_err(|_| self.full())
    }

    /// Makes way for `bytes` of fresh pages.
    fn touch(&self, bytes: usize) {
        if self.touched.fetch_add(bytes, Relaxed).saturating_add(bytes) > self.limit {
            self.trim();
        }
    }

    fn limit_for(&self, held: usize) -> usize {
        if held <= SMALL_JOB { self.limit } else { self.large_job_limit() }
    }

    fn large_job_limit(&self) -> usize {
        self.limit - self.limit / 16
    }

    fn never_fits(&self) -> Error {
        let detail = format!("The job needs more memory than {}.", ByteSize(self.limit as u64));
        Code::TooLarge.because(detail).caused_by(Cause::Limit(Limit::Memory))
    }

    pub fn full(&self) -> Error {
        let detail = format!("Other jobs are using the {} of memory.", ByteSize(self.limit as u64));
        Code::Overloaded.because(detail).caused_by(Cause::MemoryInUse)
    }
}

impl Budget {
    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        let mut reservation = self.reserve_nothing();
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// The bytes that the job has reserved.
    pub fn held(&self) -> usize {
        self.0.held.load(Relaxed)
    }

    /// The same as `held`, but a part of a job also counts what the whole job holds, such as the
    /// body of a batch. It does not count the other parts.
    pub fn held_by_whole_job(&self) -> usize {
        self.held() + self.held_outside_this_part()
    }

    fn held_outside_this_part(&self) -> usize {
        self.0.whole_job.as_ref().map_or(0, Budget::held)
    }

    pub fn reserve_nothing(&self) -> Reservation {
        Reservation { budget: self.clone(), bytes: 0 }
    }

    /// Whether `error` only refused a reservation, so that the job may go on with less memory.
    pub fn may_go_on_after(&self, error: &Error) -> bool {
        matches!(error.cause, Some(Cause::Limit(Limit::Memory) | Cause::MemoryInUse))
            && !self.0.was_stopped.load(Relaxed)
    }

    /// Whether the job could reserve `bytes` more just now, with an eighth to spare.
    pub fn has_room_for(&self, bytes: u128) -> bool {
        let memory = &self.0.memory;
        bytes <= (memory.large_job_limit().saturating_sub(memory.reserved()) / 9 * 8) as u128
    }

    /// How much a job should use for what it could do without, such as a cache: an equal part
    /// for each worker, or half of what other jobs have left if that is more.
    pub fn fair_share(&self) -> usize {
        let memory = &self.0.memory;
        let others = memory.reserved().saturating_sub(self.0.held.load(Relaxed));
        (memory.limit / (memory.workers + 1)).max((memory.limit - others) / 2)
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
        let held = account.held.load(Relaxed).saturating_add(more);
        account.memory.could_hold_beside(held, self.budget.held_outside_this_part())?;
        self.budget.spend(more as Work / cost::memory::RESERVED_BYTES_PER_UNIT)?;
        if account.memory.take(more, held).is_err() {
            self.budget.wait_for(more)?;
            account.memory.take(more, held)?;
        }
        // A small block grows by being copied, and its old pages stay.
        account.memory.touch(if self.bytes < allocator::LARGE_BLOCK { bytes } else { more });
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

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::budget::{Buffer, Map};

    const MIB: usize = 1 << 20;

    fn refusal(budget: &Budget, bytes: usize) -> Option<Code> {
        budget.reserve(bytes).err().map(|error| error.code)
    }

    #[test]
    fn what_never_fits_is_told_from_what_does_not_fit_now() {
        let memory = Arc::new(Memory::new(16 * MIB, 1));
        let [first, second] = [(); 2].map(|()| Budget::new(memory.clone()));
        let held = first.reserve(10 * MIB).unwrap();
        assert_eq!(refusal(&first, 10 * MIB), Some(Code::TooLarge));
        assert_eq!(refusal(&second, 10 * MIB), Some(Code::Overloaded));
        assert_eq!(refusal(&second, usize::MAX), Some(Code::TooLarge));
        drop(held);
        assert_eq!(refusal(&second, 10 * MIB), None);
        assert_eq!(memory.reserved(), 0);
    }

    #[test]
    fn large_jobs_leave_room_for_small_ones() {
        let memory = Arc::new(Memory::new(16 * MIB, 1));
        let [first, second] = [(); 2].map(|()| Budget::new(memory.clone()));
        let _all_it_can = first.reserve(15 * MIB).unwrap();
        assert_eq!(refusal(&second, MIB / 2), Some(Code::Overloaded));
        assert_eq!(refusal(&second, 1024), None);
    }

    #[test]
    fn a_block_that_is_copied_leaves_its_old_pages_resident() {
        let memory = Arc::new(Memory::new(16 * MIB, 1));
        let mut block = Budget::new(memory.clone()).reserve(2 * MIB).unwrap();
        for (bytes, resident) in [(4 * MIB, 6 * MIB), (5 * MIB, 7 * MIB)] {
            block.resize(bytes).unwrap();
            assert_eq!(memory.touched.load(Relaxed), resident);
        }
    }

    #[test]
    fn a_fair_share_shrinks_as_other_jobs_grow() {
        let memory = Arc::new(Memory::new(16 * MIB, 7));
        let [first, second] = [(); 2].map(|()| Budget::new(memory.clone()));
        let _held = first.reserve(14 * MIB).unwrap();
        assert_eq!([first.fair_share(), second.fair_share()], [8 * MIB, 2 * MIB]);
    }

    #[test]
    fn collections_reserve_at_least_what_they_allocate() {
        let memory = Arc::new(Memory::new(16 * MIB, 1));
        let budget = Budget::new(memory.clone());
        let (mut buffer, mut map) = (Buffer::new(&budget), Map::new(&budget));
        for number in 0..50_000_u64 {
            buffer.push(number).unwrap();
            map.insert(number, number).unwrap();
            // A table also has a few control bytes that do not depend on its size.
            assert!(memory.reserved() + 64 >= size_of_val(&*buffer) + map.allocation_size());
        }
        drop((buffer, map));
        assert_eq!(memory.reserved(), 0);
    }
}
