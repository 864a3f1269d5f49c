//! A job's claim on some of the shared memory.

use std::sync::atomic::Ordering::Relaxed;

use super::account::Budget;
use super::allocator;
use crate::cost::{self, Work};
use crate::error::Result;

impl Budget {
    /// Reserves `bytes` for the job. Call it before allocating them.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        let mut reservation = self.reserve_nothing();
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// An empty reservation, which can be resized later.
    pub fn reserve_nothing(&self) -> Reservation {
        Reservation { budget: self.clone(), bytes: 0 }
    }
}

/// Bytes that a job has reserved. They are given back when this is dropped.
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

    /// Grows or shrinks the reservation to `bytes`.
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
        // A small block grows by being copied, so all of its pages are fresh.
        let fresh = if self.bytes < allocator::LARGE_BLOCK { bytes } else { more };
        account.memory.touch(fresh);
        account.held.fetch_add(more, Relaxed);
        self.bytes = bytes;
        Ok(())
    }

    /// Gives back all that is reserved beyond `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) {
        if bytes >= self.bytes {
            return;
        }
        let less = self.bytes - bytes;
        self.budget.0.held.fetch_sub(less, Relaxed);
        self.budget.0.memory.give_back(less);
        self.bytes -= less;
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}
