//! A running total that cannot drift: each part of it is subtracted again when its holder is dropped.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The sum of all living [`Share`]s.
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

/// One holder's part of a [`Tally`].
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

    /// Sets this share to `amount`, and changes the total to match.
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
