//! One job's account of its work and its memory.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::memory::Memory;
use super::progress::Progress;
use crate::cost::Work;
use crate::error::{Cause, Error, Limit, Result};

/// A job is checked once in this much work.
const CHECK_INTERVAL: Work = 1 << 15;

/// A front end's say over a running job.
pub trait Supervisor: Send + Sync {
    /// Stops the job with an error, or pauses it by not returning yet.
    fn check(&self, _: &Budget) -> Result<()> {
        Ok(())
    }

    /// Lends an idle worker until the token is dropped.
    fn lend_worker(&self) -> Option<Box<dyn Send>> {
        None
    }
}

/// A handle on one job's account. Clones share it.
#[derive(Clone)]
pub struct Budget(pub(super) Arc<Account>);

pub(super) struct Account {
    pub memory: Arc<Memory>,
    /// The budget of the whole job, if this one is for a part of it.
    whole_job: Option<Budget>,
    pub held: AtomicUsize,
    pub overdrafts: AtomicUsize,
    /// A check has failed, perhaps in the middle of a change that cannot be resumed.
    was_stopped: AtomicBool,
    work: AtomicU64,
    progress: Progress,
    pub supervisor: OnceLock<Arc<dyn Supervisor>>,
}

impl Budget {
    pub fn new(memory: Arc<Memory>) -> Self {
        Self::within(None, memory)
    }

    fn within(whole_job: Option<Budget>, memory: Arc<Memory>) -> Self {
        Self(Arc::new(Account {
            memory,
            whole_job,
            held: AtomicUsize::new(0),
            overdrafts: AtomicUsize::new(0),
            was_stopped: AtomicBool::new(false),
            work: AtomicU64::new(0),
            progress: Progress::default(),
            supervisor: OnceLock::new(),
        }))
    }

    /// Puts the job under a front end's rules, for good.
    pub fn supervise(&self, supervisor: Arc<dyn Supervisor>) {
        self.0.supervisor.get_or_init(|| supervisor);
    }

    /// A budget for one part of a job, with its own progress and count of work.
    pub fn dependant(&self, supervisor: Arc<dyn Supervisor>) -> Self {
        let budget = Self::within(Some(self.clone()), self.0.memory.clone());
        budget.supervise(supervisor);
        budget
    }

    pub fn progress(&self) -> &Progress {
        &self.0.progress
    }

    /// Counts `work`, and fails if the job should stop.
    #[inline]
    pub fn spend(&self, work: Work) -> Result<()> {
        let before = self.0.work.fetch_add(work, Relaxed);
        if before % CHECK_INTERVAL + work < CHECK_INTERVAL { Ok(()) } else { self.check() }
    }

    /// Claims an idle worker, for as long as the token lives.
    pub fn borrow_worker(&self) -> Option<Box<dyn Send>> {
        self.0.supervisor.get()?.lend_worker()
    }

    pub fn spent(&self) -> Work {
        self.0.work.load(Relaxed)
    }

    /// Fails if the job should stop.
    #[cold]
    pub fn check(&self) -> Result<()> {
        Supervisor::check(self, self).inspect_err(|_| self.0.was_stopped.store(true, Relaxed))
    }
}

impl Budget {
    /// The bytes that the job has reserved.
    pub fn held(&self) -> usize {
        self.0.held.load(Relaxed)
    }

    /// The same as `held`, but a part of a job also counts what the whole job holds, such as the
    /// body of a batch. It does not count the other parts.
    pub fn held_by_whole_job(&self) -> usize {
        self.held() + self.held_outside_this_part()
    }

    pub(super) fn held_outside_this_part(&self) -> usize {
        self.0.whole_job.as_ref().map_or(0, Budget::held)
    }

    /// Whether `error` only refused a reservation, so that the job may go on with less memory.
    pub fn may_go_on_after(&self, error: &Error) -> bool {
        matches!(error.cause, Some(Cause::Limit(Limit::Memory) | Cause::MemoryInUse))
            && !self.0.was_stopped.load(Relaxed)
    }

    /// Whether the job could reserve `bytes` more just now, with an eighth to spare.
    pub fn has_room_for(&self, bytes: u128) -> bool {
        let memory = &self.0.memory;
        bytes <= (memory.large_job_limit().saturating_sub(memory.reserved()) / 9 * 8) as u128
    }

    /// How much a job should use for what it could do without, such as a cache: an equal part
    /// for each worker, or half of what other jobs have left if that is more.
    pub fn fair_share(&self) -> usize {
        let memory = &self.0.memory;
        let others = memory.reserved().saturating_sub(self.0.held.load(Relaxed));
        (memory.limit() / (memory.workers + 1)).max((memory.limit() - others) / 2)
    }
}

/// A part of a job stops, pauses and borrows as the whole does.
impl Supervisor for Budget {
    fn check(&self, part: &Budget) -> Result<()> {
        self.0.supervisor.get().map_or(Ok(()), |supervisor| supervisor.check(part))
    }

    fn lend_worker(&self) -> Option<Box<dyn Send>> {
        self.borrow_worker()
    }
}

/// For tests, benchmarks and fuzz targets.
#[cfg(any(test, feature = "_internals"))]
impl Budget {
    /// A budget with `bytes` of memory to itself and no other limit.
    pub fn of(bytes: usize) -> Self {
        Self::new(Arc::new(Memory::new(bytes, 1)))
    }

    /// Cancels the job once it has spent `allowance`.
    pub fn allowing(self, allowance: Work) -> Self {
        struct Allowance(Work);

        impl Supervisor for Allowance {
            fn check(&self, budget: &Budget) -> Result<()> {
                let cancelled = || crate::error::Code::Cancelled.because("The job was cancelled.");
                (budget.spent() <= self.0).then_some(()).ok_or_else(cancelled)
            }
        }
        self.supervise(Arc::new(Allowance(allowance)));
        self
    }
}
