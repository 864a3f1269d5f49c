//! Who gets a blocking thread, and when.
//!
//! A small body says nothing of its job's size, so the job is tried: first with a very small
//! allowance of work, then with a few milliseconds', and then in the queue for the workers. Each
//! lane has its own threads. Hundreds of heavy requests thus delay a light one by moments only.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::problem;
use crate::budget::{Budget, Lender, Terms, Work};
use crate::error::{Code, Error, Result};

/// The allowances of the lanes for small jobs.
const ALLOWANCES: [Work; 2] = [60_000, 3_000_000];

pub struct Pool {
    small_lanes: [Lane; 2],
    workers: Lane,
    lender: Lender,
    /// Long jobs that are admitted and not finished, and the most there may be.
    admitted: Arc<AtomicUsize>,
    queue: usize,
    running: Arc<AtomicUsize>,
    time_limit: Duration,
    overdue: CancellationToken,
}

struct Lane {
    threads: usize,
    permits: Arc<Semaphore>,
}

impl Lane {
    fn new(threads: usize) -> Self {
        Self { threads, permits: Arc::new(Semaphore::new(threads)) }
    }
}

/// One of a count, until it is dropped.
pub struct Ticket(Arc<AtomicUsize>);

impl Ticket {
    /// Returns the count before it, too.
    fn take(count: &Arc<AtomicUsize>) -> (Self, usize) {
        (Self(count.clone()), count.fetch_add(1, Relaxed))
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl Pool {
    pub fn new(
        workers: usize,
        queue: usize,
        time_limit: Duration,
        overdue: CancellationToken,
    ) -> Self {
        let small_lanes = [Lane::new(workers.max(2)), Lane::new(workers.div_ceil(2))];
        let workers = Lane::new(workers);
        // A released permit goes to a waiting job first, so only idle workers are ever lent.
        let permits = workers.permits.clone();
        let lender: Lender =
            Arc::new(move || Some(Box::new(permits.clone().try_acquire_owned().ok()?)));
        Self {
            small_lanes,
            workers,
            lender,
            admitted: Arc::default(),
            queue,
            running: Arc::default(),
            time_limit,
            overdue,
        }
    }

    /// The most threads that all lanes use together.
    pub fn threads(&self) -> usize {
        self.workers.threads + self.small_lanes.iter().map(|lane| lane.threads).sum::<usize>()
    }

    pub fn running(&self) -> usize {
        self.running.load(Relaxed)
    }

    pub fn waiting(&self) -> usize {
        self.admitted.load(Relaxed).saturating_sub(self.running())
    }

    /// A place among the long jobs, if there is one.
    pub fn admit(&self) -> Result<Ticket> {
        match Ticket::take(&self.admitted) {
            (ticket, ahead) if ahead < self.workers.threads + self.queue => Ok(ticket),
            _ => Err(Code::Overloaded.because(format!(
                "All workers are busy and {} jobs are waiting (--queue). Try again shortly.",
                self.queue
            ))),
        }
    }

    /// A place for a job that was admitted before, and has paused.
    pub fn readmit(&self) -> Ticket {
        Ticket::take(&self.admitted).0
    }

    /// Runs a job that can start again from nothing. Returns its result and the time that it took.
    pub async fn run_small<T: Send + 'static>(
        &self,
        budget: &Budget,
        job: impl FnOnce(&Budget) -> Result<T> + Clone + Send + 'static,
    ) -> Result<(T, Duration)> {
        for (lane, allowance) in self.small_lanes.iter().zip(ALLOWANCES) {
            let permit = self.wait_for(lane).await?;
            let time = Some((self.time_limit, Duration::ZERO));
            let terms = Terms { allowance: Some(allowance), time, lender: None };
            match self.run(permit, budget, terms, job.clone()).await {
                Err(error) if error.code == Code::AllowanceSpent => {}
                outcome => return outcome,
            }
        }
        self.run_long(self.admit()?, budget, Duration::ZERO, job).await
    }

    /// Runs a job that has `used` some of its time. Returns its result and all the time it has used.
    pub async fn run_long<T: Send + 'static>(
        &self,
        ticket: Ticket,
        budget: &Budget,
        used: Duration,
        job: impl FnOnce(&Budget) -> Result<T> + Send + 'static,
    ) -> Result<(T, Duration)> {
        let permit = self.wait_for(&self.workers).await?;
        let terms = Terms {
            allowance: None,
            time: Some((self.time_limit, used)),
            lender: Some(self.lender.clone()),
        };
        let (result, took) =
            self.run((ticket, Ticket::take(&self.running), permit), budget, terms, job).await?;
        Ok((result, used + took))
    }

    /// First come, first served.
    async fn wait_for(&self, lane: &Lane) -> Result<OwnedSemaphorePermit> {
        tokio::select! {
            biased;
            Ok(permit) = lane.permits.clone().acquire_owned() => Ok(permit),
            () = self.overdue.cancelled() => Err(stopping()),
            () = async { sleep(self.time_limit).await } => Err(Code::Overloaded.because(format!(
                "No worker was free for {} (--time-limit). Try again shortly.",
                humantime::format_duration(self.time_limit)
            ))),
        }
    }

    async fn run<T: Send + 'static>(
        &self,
        place: impl Send + 'static,
        budget: &Budget,
        terms: Terms,
        job: impl FnOnce(&Budget) -> Result<T> + Send + 'static,
    ) -> Result<(T, Duration)> {
        // When the client leaves, hyper drops this future.
        let mut guard = CancelOnDrop(Some(budget));
        let budget = budget.clone();
        let thread = tokio::task::spawn_blocking(move || {
            // The thread holds the place, so that it is free only when the work has really stopped.
            let (_place, began) = (place, Instant::now());
            budget.begin(terms);
            Ok((job(&budget)?, began.elapsed()))
        });
        let outcome = self.overdue.run_until_cancelled(thread).await.ok_or_else(stopping)?;
        guard.0 = None;
        outcome.unwrap_or_else(|_| Err(problem::bug()))
    }
}

pub fn stopping() -> Error {
    Code::Overloaded.because("The server is shutting down. Try again shortly.")
}

struct CancelOnDrop<'a>(Option<&'a Budget>);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.inspect(|budget| budget.cancel());
    }
}
