//! A total whose parts take themselves off again, however their holder ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(Default)]
pub struct Tally(Arc<AtomicUsize>);

impl Tally {
    pub fn total(&self) -> usize {
        self.0.load(Relaxed)
    }

    /// Returns the total before it, too.
    pub fn add(&self, amount: usize) -> (Share, usize) {
        (Share { total: self.0.clone(), amount }, self.0.fetch_add(amount, Relaxed))
    }
}

pub struct Share {
    total: Arc<AtomicUsize>,
    amount: usize,
}

impl Drop for Share {
    fn drop(&mut self) {
        self.total.fetch_sub(self.amount, Relaxed);
    }
}
