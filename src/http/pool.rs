//! Who gets a blocking thread, and when.
//!
//! A small body says nothing of its job's size, so the job is tried: first with a very small
//! allowance of work, then with a few milliseconds', and then in the queue for the workers. Each
//! lane has its own threads. Hundreds of heavy requests thus delay a light one by moments only.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::problem;
use super::tally::{Share, Tally};
use crate::budget::{Budget, Lender, Terms, Work};
use crate::error::{Code, Result};

/// The allowances of the lanes for small jobs.
const ALLOWANCES: [Work; 2] = [60_000, 3_000_000];

pub struct Pool {
    small_lanes: [Lane; 2],
    workers: Lane,
    lender: Lender,
    /// Long jobs that are admitted and not finished, and the most there may be.
    admitted: Tally,
    queue: usize,
    running: Tally,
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

/// A place among the long jobs, until it is dropped.
pub type Ticket = Share;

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
            admitted: Tally::default(),
            queue,
            running: Tally::default(),
            time_limit,
            overdue,
        }
    }

    /// The most threads that all lanes use together.
    pub fn threads(&self) -> usize {
        self.workers.threads + self.small_lanes.iter().map(|lane| lane.threads).sum::<usize>()
    }

    pub fn running(&self) -> usize {
        self.running.total()
    }

    pub fn waiting(&self) -> usize {
        self.admitted.total().saturating_sub(self.running())
    }

    /// A place among the long jobs, if there is one.
    pub fn admit(&self) -> Result<Ticket> {
        match self.admitted.add(1) {
            (place, ahead) if ahead < self.workers.threads + self.queue => Ok(place),
            _ => Err(Code::Overloaded.because(format!(
                "All workers are busy and {} jobs are waiting (--queue). Try again shortly.",
                self.queue
            ))),
        }
    }

    /// A place for a job that was admitted before, and has paused.
    pub fn readmit(&self) -> Ticket {
        self.admitted.add(1).0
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
            self.run((ticket, self.running.add(1), permit), budget, terms, job).await?;
        Ok((result, used + took))
    }

    /// First come, first served.
    async fn wait_for(&self, lane: &Lane) -> Result<OwnedSemaphorePermit> {
        tokio::select! {
            biased;
            Ok(permit) = lane.permits.clone().acquire_owned() => Ok(permit),
            () = self.overdue.cancelled() => Err(problem::stopping()),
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
        let outcome =
            self.overdue.run_until_cancelled(thread).await.ok_or_else(problem::stopping)?;
        guard.0 = None;
        outcome.unwrap_or_else(|_| Err(problem::bug()))
    }
}

struct CancelOnDrop<'a>(Option<&'a Budget>);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.inspect(|budget| budget.cancel());
    }
}

#[cfg(test)]
mod tests {
    use axum::response::IntoResponse;

    use super::*;
    use crate::budget::Memory;

    fn pool(queue: usize) -> Pool {
        Pool::new(1, queue, Duration::from_secs(60), CancellationToken::new())
    }

    #[tokio::test]
    async fn a_panic_is_a_500_and_frees_its_thread_and_memory() {
        let (pool, memory) = (pool(0), Arc::new(Memory::new(1 << 20, 1)));
        // Enough work for each lane in turn, and more panics than any lane has threads.
        for work in [0, 2 * ALLOWANCES[0], 2 * ALLOWANCES[1]].repeat(3) {
            let job = move |budget: &Budget| -> Result<()> {
                let _held = budget.reserve(1000)?;
                budget.spend(work)?;
                panic!("on purpose")
            };
            let error = pool.run_small(&Budget::new(memory.clone()), job).await.unwrap_err();
            assert_eq!(error.into_response().status(), 500);
            assert_eq!((pool.running(), pool.waiting(), memory.reserved()), (0, 0, 0));
        }
        let job = |budget: &Budget| budget.spend(2 * ALLOWANCES[1]);
        assert!(pool.run_small(&Budget::new(memory), job).await.is_ok());
    }

    #[tokio::test]
    async fn waiting_jobs_run_in_order_of_arrival() {
        let (pool, budget) = (pool(9), Budget::of(1 << 20));
        let (sender, order) = std::sync::mpsc::channel();
        let jobs = (0..10).map(|number| {
            let sender = sender.clone();
            let job = move |_: &Budget| Ok(sender.send(number).is_ok());
            Box::pin(pool.run_long(pool.admit().unwrap(), &budget, Duration::ZERO, job))
        });
        let mut jobs: Vec<_> = jobs.collect();
        assert!(pool.admit().is_err());
        let busy = pool.wait_for(&pool.workers).await.unwrap();
        for job in &mut jobs {
            assert!(futures_util::FutureExt::now_or_never(job).is_none());
        }
        drop(busy);
        for job in jobs {
            job.await.unwrap();
        }
        assert_eq!(Vec::from_iter(order.try_iter()), Vec::from_iter(0..10));
    }
}
