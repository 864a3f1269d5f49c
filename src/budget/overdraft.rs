//! A cache may take more than its job's fair share of memory, until another job wants some.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::account::Budget;
use crate::error::Result;

/// A promise to shrink to the fair share soon after [`Budget::is_memory_wanted`].
pub struct Overdraft(Budget);

/// A job's wish for memory that overdrafts hold. It lasts until this is dropped.
pub struct Demand {
    budget: Budget,
    deadline: Instant,
}

impl Budget {
    /// How large a cache may grow that has `bytes` now. Beyond the fair share it needs an overdraft.
    pub fn room_for_cache(&self, bytes: usize) -> usize {
        let (limit, reserved) = (self.0.memory.limit(), self.0.memory.reserved());
        let all_but_an_eighth = (limit - limit / 8).saturating_sub(reserved.saturating_sub(bytes));
        self.fair_share().max(if self.is_memory_wanted() { 0 } else { all_but_an_eighth })
    }

    pub fn overdraft(&self) -> Overdraft {
        self.0.overdrafts.fetch_add(1, Relaxed);
        self.0.memory.overdrafts.fetch_add(1, Relaxed);
        Overdraft(self.clone())
    }

    pub fn is_memory_wanted(&self) -> bool {
        self.0.memory.demands.load(Relaxed) > 0
    }

    /// Calls in the overdrafts of other jobs, if `bytes` more do not fit beside them.
    pub fn demand(&self, bytes: usize) -> Option<Demand> {
        /// A slow rate for collecting garbage.
        const BYTES_PER_MILLISECOND: usize = 1 << 18;
        if !self.others_are_overdrawn() || self.has_room_for(bytes as u128) {
            return None;
        }
        self.0.memory.demands.fetch_add(1, Relaxed);
        let patience = 1000 + self.0.memory.limit() / BYTES_PER_MILLISECOND;
        let deadline = Instant::now() + Duration::from_millis(patience as u64);
        Some(Demand { budget: self.clone(), deadline })
    }

    /// Only a job with a supervisor has a thread of its own, which may sleep.
    pub(super) fn wait_for(&self, bytes: usize) -> Result<()> {
        let demand = self.0.supervisor.get().and_then(|_| self.demand(bytes));
        while let Some(pause) = demand.as_ref().and_then(Demand::pause) {
            self.check()?;
            std::thread::sleep(pause);
        }
        Ok(())
    }

    fn others_are_overdrawn(&self) -> bool {
        self.0.memory.overdrafts.load(Relaxed) > self.0.overdrafts.load(Relaxed)
    }
}

impl Demand {
    /// How long to sleep before asking again, or `None` once there is no more to wait for.
    pub fn pause(&self) -> Option<Duration> {
        let is_pending = self.budget.others_are_overdrawn() && Instant::now() < self.deadline;
        is_pending.then_some(Duration::from_millis(1))
    }
}

impl Drop for Overdraft {
    fn drop(&mut self) {
        self.0.0.overdrafts.fetch_sub(1, Relaxed);
        self.0.0.memory.overdrafts.fetch_sub(1, Relaxed);
    }
}

impl Drop for Demand {
    fn drop(&mut self) {
        self.budget.0.memory.demands.fetch_sub(1, Relaxed);
    }
}
