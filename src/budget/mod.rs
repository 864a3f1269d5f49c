//! What one job may use: time, work, memory and threads.
//!
//! Code that loops calls [`Budget::spend`], code that allocates goes through [`Buffer`], [`Map`] or
//! [`Budget::reserve`], and all of it unwinds with `?` when the answer is no.

pub mod allocator;
mod buffer;
mod map;
mod memory;
mod progress;
mod sort;

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

pub use buffer::Buffer;
pub use map::Map;
pub use memory::{Memory, Reservation};
pub use progress::Progress;

use crate::cost::Work;
use crate::error::{Cause, Code, Limit, Result};

/// The flag and the clock are read once in this much work.
const POLL_INTERVAL: Work = 1 << 15;

/// Lends an idle worker until the token that it returns is dropped.
pub type Lender = Arc<dyn Fn() -> Option<Box<dyn Send>> + Send + Sync>;

/// The conditions of one stretch of a job on a thread.
#[derive(Clone, Default)]
pub struct Terms {
    pub allowance: Option<Work>,
    /// The job's time limit, and how much of it earlier stretches have used.
    pub time: Option<(Duration, Duration)>,
    pub lender: Option<Lender>,
}

/// A handle on one job's account. Clones share it.
#[derive(Clone)]
pub struct Budget(Arc<Account>);

struct Account {
    memory: Arc<Memory>,
    held: AtomicUsize,
    cancelled: AtomicBool,
    work: AtomicU64,
    progress: Progress,
    terms: Mutex<(Terms, Instant)>,
}

impl Budget {
    pub fn new(memory: Arc<Memory>) -> Self {
        Self(Arc::new(Account {
            memory,
            held: AtomicUsize::new(0),
            cancelled: AtomicBool::new(false),
            work: AtomicU64::new(0),
            progress: Progress::default(),
            terms: Mutex::new((Terms::default(), Instant::now())),
        }))
    }

    /// A budget with `bytes` of memory to itself and no other limit.
    #[cfg(any(test, feature = "_internals"))]
    pub fn of(bytes: usize) -> Self {
        Self::new(Arc::new(Memory::new(bytes, 1)))
    }

    /// Starts a stretch: the clock and the count of work begin again.
    pub fn begin(&self, terms: Terms) {
        self.0.work.store(0, Relaxed);
        *self.terms() = (terms, Instant::now());
    }

    pub fn progress(&self) -> &Progress {
        &self.0.progress
    }

    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Counts `work`, and fails if the job should stop.
    #[inline]
    pub fn spend(&self, work: Work) -> Result<()> {
        let before = self.0.work.fetch_add(work, Relaxed);
        if before % POLL_INTERVAL + work < POLL_INTERVAL { Ok(()) } else { self.poll() }
    }

    /// The work counted in this stretch.
    pub fn spent(&self) -> Work {
        self.0.work.load(Relaxed)
    }

    /// Claims an idle worker, for as long as the token lives.
    pub fn borrow_worker(&self) -> Option<Box<dyn Send>> {
        self.terms().0.lender.as_ref().and_then(|lend| lend())
    }

    #[cold]
    fn poll(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) {
            return Err(Code::Cancelled.because("The job was cancelled."));
        }
        let (terms, began) = &*self.terms();
        if terms.allowance.is_some_and(|allowance| self.spent() > allowance) {
            return Err(Code::AllowanceSpent.because("The job is not a small one."));
        }
        match terms.time {
            Some((limit, used)) if used + began.elapsed() > limit => {
                let detail =
                    format!("The job did not finish in {}.", humantime::format_duration(limit));
                let limit = Limit::Time { generation: self.progress().generation() };
                Err(Code::TimeLimit.because(detail).caused_by(Cause::Limit(limit)))
            }
            _ => Ok(()),
        }
    }

    fn terms(&self) -> std::sync::MutexGuard<'_, (Terms, Instant)> {
        self.0.terms.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
