//! A job's claim on some of the pool of memory.

use std::sync::atomic::Ordering::Relaxed;

use super::account::Budget;
use super::allocator;
use crate::cost::{self, Work};
use crate::error::Result;

impl Budget {
    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        let mut reservation = self.reserve_nothing();
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    pub fn reserve_nothing(&self) -> Reservation {
        Reservation { budget: self.clone(), bytes: 0 }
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
        self.budget.0.memory.give_back(less);
        self.bytes -= less;
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}
