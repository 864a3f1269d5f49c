//! A total whose parts take themselves off again, however their holder ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(Default)]
pub struct Tally(Arc<AtomicUsize>);

impl Tally {
    pub fn total(&self) -> usize {
        self.0.load(Relaxed)
    }

    /// A new part of the total, which starts at 0.
    pub fn share(&self) -> Share {
        Share { total: self.0.clone(), amount: 0 }
    }
}

pub struct Share {
    total: Arc<AtomicUsize>,
    amount: usize,
}

impl Share {
    pub fn amount(&self) -> usize {
        self.amount
    }

    /// The sum of all other shares.
    pub fn others(&self) -> usize {
        self.total.load(Relaxed) - self.amount
    }

    pub fn resize(&mut self, amount: usize) {
        if amount != self.amount {
            self.total.fetch_add(amount.wrapping_sub(self.amount), Relaxed);
            self.amount = amount;
        }
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.resize(0);
    }
}
