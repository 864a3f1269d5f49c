//! How far a job has got.

use std::ops::RangeInclusive;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A job's position in its run, for a progress bar and for the error at a time limit.
#[derive(Default)]
pub struct Progress {
    /// The generations that the job will run through, known once its request has been read. A batch
    /// counts the bytes of its body instead, and a run of many files counts those.
    plan: OnceLock<RangeInclusive<u64>>,
    /// The highest generation that the job has computed.
    furthest: AtomicU64,
}

impl Progress {
    /// Says which generations the job will run through. Only the first call has an effect.
    pub fn plan(&self, generations: RangeInclusive<u64>) {
        self.plan.get_or_init(|| generations);
    }

    pub fn planned(&self) -> Option<&RangeInclusive<u64>> {
        self.plan.get()
    }

    /// Notes that the job has computed `generation`.
    pub fn reach(&self, generation: u64) {
        self.furthest.fetch_max(generation, Relaxed);
    }

    /// The generation that the job has reached, or `None` if it has no plan yet. It is never past
    /// the end of the plan, though the job may have looked further ahead.
    pub fn generation(&self) -> Option<u64> {
        let plan = self.plan.get()?;
        Some(self.furthest.load(Relaxed).clamp(*plan.start(), *plan.end()))
    }
}
