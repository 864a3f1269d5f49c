//! One job's account of its work and its memory.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::memory::Memory;
use super::progress::Progress;
use crate::cost::Work;
use crate::error::{Cause, Code, Error, Limit, Result};

/// The work that a job may do between two checks of whether it should stop.
const CHECK_INTERVAL: Work = 1 << 15;

/// A front end's control over a running job: it can stop the job, pause it, and lend it workers.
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

/// A handle on one job's account of work and memory. Its clones share the account.
#[derive(Clone)]
pub struct Budget(pub(super) Arc<Account>);

/// What one job, or one part of a job, has used so far.
pub(super) struct Account {
    pub memory: Arc<Memory>,
    /// The budget of the whole job, if this one is for a part of it.
    whole_job: Option<Budget>,
    /// The bytes that this account has reserved.
    pub held: AtomicUsize,
    /// The number of overdrafts that this account holds.
    pub overdrafts: AtomicUsize,
    /// Whether a check has failed. The job may then be in the middle of a change that cannot be
    /// resumed.
    was_stopped: AtomicBool,
    work: AtomicU64,
    progress: Progress,
    /// How long the job may run once its clock has started. The server sets none, since its clocks
    /// stop while a job waits, and so its supervisor keeps them.
    time_limit: Option<Duration>,
    clock_started: OnceLock<Instant>,
    pub supervisor: OnceLock<Arc<dyn Supervisor>>,
}

impl Budget {
    /// The budget of a new job, which reserves from `memory`. It has no supervisor yet.
    pub fn new(memory: Arc<Memory>) -> Self {
        Self::with_time_limit(memory, None)
    }

    /// The budget of a new job with a time limit, which counts from [`Self::start_clock`]. Each
    /// part of the job has the same limit, and a clock of its own.
    pub fn with_time_limit(memory: Arc<Memory>, time_limit: Option<Duration>) -> Self {
        Self::within(None, memory, time_limit)
    }

    fn within(
        whole_job: Option<Budget>,
        memory: Arc<Memory>,
        time_limit: Option<Duration>,
    ) -> Self {
        Self(Arc::new(Account {
            memory,
            whole_job,
            held: AtomicUsize::new(0),
            overdrafts: AtomicUsize::new(0),
            was_stopped: AtomicBool::new(false),
            work: AtomicU64::new(0),
            progress: Progress::default(),
            time_limit,
            clock_started: OnceLock::new(),
            supervisor: OnceLock::new(),
        }))
    }

    /// Gives the job its supervisor. Only the first call has an effect.
    pub fn supervise(&self, supervisor: Arc<dyn Supervisor>) {
        self.0.supervisor.get_or_init(|| supervisor);
    }

    /// A budget for one part of this job, such as a request of a batch. It has its own progress and
    /// its own count of work.
    pub fn dependant(&self, supervisor: Arc<dyn Supervisor>) -> Self {
        let budget = Self::within(Some(self.clone()), self.0.memory.clone(), self.0.time_limit);
        budget.supervise(supervisor);
        budget
    }

    /// Starts the clock for the time limit, if there is one.
    pub fn start_clock(&self) {
        if self.0.time_limit.is_some() {
            self.0.clock_started.get_or_init(Instant::now);
        }
    }

    /// The error for a job that has run for `limit`. It says which generation the job had reached.
    pub fn out_of_time(&self, limit: Duration) -> Error {
        let limit = humantime::format_duration(limit);
        let generation = self.progress().generation();
        Code::TimeLimit
            .because(format!("The job did not finish in {limit}."))
            .caused_by(Cause::Limit(Limit::Time { generation }))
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

    /// The work that has been counted so far.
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

    /// The bytes that this part of a job has reserved, plus those that the job itself has, such as
    /// the body of a batch. Other parts do not count.
    pub fn held_by_whole_job(&self) -> usize {
        self.held() + self.held_outside_this_part()
    }

    /// The bytes that the job itself has reserved if this budget is for a part of it, and else 0.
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
        let free = memory.large_job_limit().saturating_sub(memory.reserved());
        bytes <= (free / 9 * 8) as u128
    }

    /// The bytes that the job should use at most for things it could do without, such as a cache.
    /// It is an equal part of the memory for each worker, or half of what other jobs have left free
    /// if that is more.
    pub fn fair_share(&self) -> usize {
        let memory = &self.0.memory;
        let others = memory.reserved().saturating_sub(self.0.held.load(Relaxed));
        let equal_part = memory.limit() / (memory.workers + 1);
        let half_of_the_rest = (memory.limit() - others) / 2;
        equal_part.max(half_of_the_rest)
    }
}

/// A job's budget can supervise the parts of that job. They then stop, pause and borrow workers as
/// the job does.
impl Supervisor for Budget {
    fn check(&self, part: &Budget) -> Result<()> {
        if let Some(limit) = self.0.time_limit
            && let Some(started) = self.0.clock_started.get()
            && started.elapsed() > limit
        {
            return Err(part.out_of_time(limit));
        }
        match self.0.supervisor.get() {
            Some(supervisor) => supervisor.check(part),
            None => Ok(()),
        }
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
                if budget.spent() > self.0 {
                    return Err(Code::Cancelled.because("The job was cancelled."));
                }
                Ok(())
            }
        }
        self.supervise(Arc::new(Allowance(allowance)));
        self
    }
}
