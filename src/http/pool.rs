//! Who gets a blocking thread, and when.
//!
//! A small body says nothing of its job's size, so the job is tried: first with a very small
//! allowance of work, then with a few milliseconds', and then in the queue for the workers. Each
//! lane has threads that the later ones cannot take. Hundreds of heavy requests thus delay a light
//! one by moments only.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::problem;
use super::tally::{Share, Tally};
use crate::budget::{Budget, Lender, Terms};
use crate::cost::Work;
use crate::error::{Code, Result};

/// The allowances of the lanes before the queue.
const TINY: Work = 60_000;
const SMALL: Work = 3_000_000;

pub struct Pool {
    small_lane: Lane,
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
        let small_lane = Lane::new(workers.div_ceil(2));
        let workers = Lane::new(workers);
        // A released permit goes to a waiting job first, so only idle workers are ever lent.
        let permits = workers.permits.clone();
        let lender: Lender =
            Arc::new(move || Some(Box::new(permits.clone().try_acquire_owned().ok()?)));
        Self {
            small_lane,
            workers,
            lender,
            admitted: Tally::default(),
            queue,
            running: Tally::default(),
            time_limit,
            overdue,
        }
    }

    /// The size of the blocking pool. Tiny jobs need no permit: they get the threads that are left.
    pub fn threads(&self) -> usize {
        self.workers.threads + self.small_lane.threads + self.workers.threads.max(2)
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
        let is_spent = |outcome: &Result<_>| {
            outcome.as_ref().is_err_and(|error| error.code == Code::AllowanceSpent)
        };
        let time = Some((self.time_limit, Duration::ZERO));
        let terms = |allowance| Terms { allowance: Some(allowance), time, lender: None };
        let outcome = on_thread((), budget, terms(TINY), job.clone()).await;
        if !is_spent(&outcome) {
            return outcome;
        }
        // Boxed, because a large future would cost every tiny job its allocation and copying.
        Box::pin(async {
            // With a worker idle, a second try could only waste its allowance.
            if self.admitted.total() >= self.workers.threads {
                let outcome =
                    self.run_in(&self.small_lane, || (), budget, terms(SMALL), job.clone()).await;
                if !is_spent(&outcome) {
                    return outcome;
                }
            }
            self.run_long(self.admit()?, budget, Duration::ZERO, job).await
        })
        .await
    }

    /// Runs a job that has `used` some of its time. Returns its result and all the time it has used.
    pub async fn run_long<T: Send + 'static>(
        &self,
        ticket: Ticket,
        budget: &Budget,
        used: Duration,
        job: impl FnOnce(&Budget) -> Result<T> + Send + 'static,
    ) -> Result<(T, Duration)> {
        let terms = Terms {
            allowance: None,
            time: Some((self.time_limit, used)),
            lender: Some(self.lender.clone()),
        };
        let place = || (ticket, self.running.add(1));
        let (result, took) = self.run_in(&self.workers, place, budget, terms, job).await?;
        Ok((result, used + took))
    }

    /// Waits for a thread of `lane`, first come first served, and only then takes its `place`.
    async fn run_in<T: Send + 'static, P: Send + 'static>(
        &self,
        lane: &Lane,
        place: impl FnOnce() -> P,
        budget: &Budget,
        terms: Terms,
        job: impl FnOnce(&Budget) -> Result<T> + Send + 'static,
    ) -> Result<(T, Duration)> {
        let run = async {
            let permit = timeout(self.time_limit, lane.permits.clone().acquire_owned()).await;
            let permit = permit.map_err(|_| {
                Code::Overloaded.because(format!(
                    "No worker was free for {} (--time-limit). Try again shortly.",
                    humantime::format_duration(self.time_limit)
                ))
            })?;
            on_thread((place(), permit), budget, terms, job).await
        };
        self.overdue.run_until_cancelled(run).await.unwrap_or_else(|| Err(problem::stopping()))
    }
}

async fn on_thread<T: Send + 'static>(
    place: impl Send + 'static,
    budget: &Budget,
    terms: Terms,
    job: impl FnOnce(&Budget) -> Result<T> + Send + 'static,
) -> Result<(T, Duration)> {
    // When the client leaves, hyper drops this future.
    let unfinished = scopeguard::guard(budget, Budget::cancel);
    let budget = budget.clone();
    let outcome = tokio::task::spawn_blocking(move || {
        // The thread holds the place, so that it is free only when the work has really stopped.
        let (_place, began) = (place, Instant::now());
        budget.begin(terms);
        Ok((job(&budget)?, began.elapsed()))
    })
    .await;
    scopeguard::ScopeGuard::into_inner(unfinished);
    outcome.unwrap_or_else(|_| Err(problem::bug()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Memory;

    fn pool(queue: usize) -> Pool {
        Pool::new(1, queue, Duration::from_secs(60), CancellationToken::new())
    }

    #[tokio::test]
    async fn a_panic_is_a_500_and_frees_its_thread_and_memory() {
        let (pool, memory) = (pool(1), Arc::new(Memory::new(1 << 20, 1)));
        // Enough work for each lane in turn, and more panics than any lane has threads.
        for work in [0, 2 * TINY, 2 * SMALL].repeat(3) {
            let job = move |budget: &Budget| -> Result<()> {
                let _held = budget.reserve(1000)?;
                budget.spend(work)?;
                panic!("on purpose")
            };
            // With no other job admitted, the small lane would be skipped.
            let other = pool.admit().unwrap();
            let error = pool.run_small(&Budget::new(memory.clone()), job).await.unwrap_err();
            drop(other);
            assert_eq!(error.code, Code::Internal);
            assert_eq!((pool.running(), pool.waiting(), memory.reserved()), (0, 0, 0));
        }
        let job = |budget: &Budget| budget.spend(2 * SMALL);
        assert!(pool.run_small(&Budget::new(memory), job).await.is_ok());
    }

    #[tokio::test]
    async fn an_abandoned_job_keeps_its_worker_until_it_stops() {
        let (pool, budget) = (pool(1), Budget::of(1 << 20));
        let (release, released) = std::sync::mpsc::channel::<()>();
        let job = move |_: &Budget| Ok(released.recv());
        let waiter = pool.run_long(pool.admit().unwrap(), &budget, Duration::ZERO, job);
        assert!(futures_util::FutureExt::now_or_never(waiter).is_none());
        assert_eq!(budget.spend(SMALL).unwrap_err().code, Code::Cancelled);
        assert_eq!((pool.running(), pool.workers.permits.available_permits()), (1, 0));
        drop(release);
        let _worker = pool.workers.permits.acquire().await.unwrap();
        assert_eq!(pool.running(), 0);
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
        let busy = pool.workers.permits.try_acquire().unwrap();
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
