//! How far a job has got.

use std::ops::RangeInclusive;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A job's position in its run, for a progress bar and for the error at a time limit.
#[derive(Default)]
pub struct Progress {
    /// This is known once the job's request has been read.
    plan: OnceLock<Plan>,
    /// The highest position that the job has reached.
    furthest: AtomicU64,
}

struct Plan {
    positions: RangeInclusive<u64>,
    /// Whether the positions are generations. Other jobs count soups, files or the bytes of a batch.
    counts_generations: bool,
}

impl Progress {
    /// Says which generations the job will run through. Only the first plan has an effect.
    pub fn plan_generations(&self, generations: RangeInclusive<u64>) {
        self.plan.get_or_init(|| Plan { positions: generations, counts_generations: true });
    }

    /// Says that the job will count something else than generations, from 0 to `total`.
    pub fn plan_count(&self, total: u64) {
        self.plan.get_or_init(|| Plan { positions: 0..=total, counts_generations: false });
    }

    /// The positions that the job will go through.
    pub fn planned(&self) -> Option<&RangeInclusive<u64>> {
        self.plan.get().map(|plan| &plan.positions)
    }

    /// Notes that the job has got as far as `position`.
    pub fn reach(&self, position: u64) {
        self.furthest.fetch_max(position, Relaxed);
    }

    /// The position that the job has reached, or `None` if it has no plan yet. It is never past
    /// the end of the plan, though the job may have looked further ahead.
    pub fn position(&self) -> Option<u64> {
        let planned = self.planned()?;
        Some(self.furthest.load(Relaxed).clamp(*planned.start(), *planned.end()))
    }

    /// The position, if the job counts generations.
    pub fn generation(&self) -> Option<u64> {
        if self.plan.get()?.counts_generations { self.position() } else { None }
    }
}
