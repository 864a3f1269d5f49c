//! How far a job has got.

use std::ops::RangeInclusive;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Default)]
pub struct Progress {
    /// The generations that the job is to run through, once its request is read. A batch counts the
    /// bytes of its body instead.
    plan: OnceLock<RangeInclusive<u64>>,
    furthest: AtomicU64,
}

impl Progress {
    pub fn plan(&self, generations: RangeInclusive<u64>) {
        self.plan.get_or_init(|| generations);
    }

    pub fn planned(&self) -> Option<&RangeInclusive<u64>> {
        self.plan.get()
    }

    pub fn reach(&self, generation: u64) {
        self.furthest.fetch_max(generation, Relaxed);
    }

    /// The generation reached. A look ahead past the end of the plan does not count.
    pub fn generation(&self) -> Option<u64> {
        let plan = self.plan.get()?;
        Some(self.furthest.load(Relaxed).clamp(*plan.start(), *plan.end()))
    }
}
