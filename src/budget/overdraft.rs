//! A cache may take more than its job's fair share of memory, until another job wants some.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::account::Budget;
use crate::error::Result;

/// A job's permission to hold more than its fair share of memory. In return, the job shrinks to
/// that share soon after [`Budget::is_memory_wanted`] turns true.
pub struct Overdraft {
    budget: Budget,
}

/// A job's request that other jobs give back their overdrafts. It stands until it is dropped.
pub struct Demand {
    budget: Budget,
    deadline: Instant,
}

impl Budget {
    /// The size to which a cache may grow, if it has `bytes` now. To grow beyond the fair share, it
    /// needs an overdraft.
    pub fn room_for_cache(&self, bytes: usize) -> usize {
        if self.is_memory_wanted() {
            return self.fair_share();
        }
        let limit = self.0.memory.limit();
        let reserved_for_the_rest = self.0.memory.reserved().saturating_sub(bytes);
        let all_but_an_eighth = (limit - limit / 8).saturating_sub(reserved_for_the_rest);
        self.fair_share().max(all_but_an_eighth)
    }

    /// Takes an overdraft, which lasts until it is dropped.
    pub fn overdraft(&self) -> Overdraft {
        self.0.overdrafts.fetch_add(1, Relaxed);
        self.0.memory.overdrafts.fetch_add(1, Relaxed);
        Overdraft { budget: self.clone() }
    }

    /// Whether some job is waiting for overdrafts to be given back.
    pub fn is_memory_wanted(&self) -> bool {
        self.0.memory.demands.load(Relaxed) > 0
    }

    /// Asks other jobs to give back their overdrafts. Returns `None` if they have none, or if
    /// `bytes` more fit anyway.
    pub fn demand(&self, bytes: usize) -> Option<Demand> {
        /// A cautious estimate of how fast a cache shrinks.
        const BYTES_PER_MILLISECOND: usize = 1 << 18;
        if !self.others_are_overdrawn() || self.has_room_for(bytes as u128) {
            return None;
        }
        self.0.memory.demands.fetch_add(1, Relaxed);
        let milliseconds = 1000 + self.0.memory.limit() / BYTES_PER_MILLISECOND;
        let deadline = Instant::now() + Duration::from_millis(milliseconds as u64);
        Some(Demand { budget: self.clone(), deadline })
    }

    /// Sleeps while other jobs give back their overdrafts, to make room for `bytes`. A job with no
    /// supervisor does not wait, since it has no thread of its own yet.
    pub(super) fn wait_for(&self, bytes: usize) -> Result<()> {
        if self.0.supervisor.get().is_none() {
            return Ok(());
        }
        let demand = self.demand(bytes);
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
        if is_pending { Some(Duration::from_millis(1)) } else { None }
    }
}

impl Drop for Overdraft {
    fn drop(&mut self) {
        let account = &self.budget.0;
        account.overdrafts.fetch_sub(1, Relaxed);
        account.memory.overdrafts.fetch_sub(1, Relaxed);
    }
}

impl Drop for Demand {
    fn drop(&mut self) {
        self.budget.0.memory.demands.fetch_sub(1, Relaxed);
    }
}
