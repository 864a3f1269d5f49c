//! Lending `--workers` to a job on the command line.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::budget::Supervisor;

/// The supervisor of a job on the command line. It never stops the job, and only lends it workers.
pub struct Workers {
    idle: Arc<AtomicUsize>,
}

impl Workers {
    /// The job's own thread is one of the `count` workers.
    pub fn new(count: usize) -> Self {
        Self { idle: Arc::new(AtomicUsize::new(count - 1)) }
    }
}

impl Supervisor for Workers {
    fn lend_worker(&self) -> Option<Box<dyn Send>> {
        self.idle.fetch_update(Relaxed, Relaxed, |idle| idle.checked_sub(1)).ok()?;
        let give_back_on_drop = scopeguard::guard(self.idle.clone(), |idle| {
            idle.fetch_add(1, Relaxed);
        });
        Some(Box::new(give_back_on_drop))
    }
}
