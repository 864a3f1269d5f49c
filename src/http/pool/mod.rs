//! The blocking pool. Every job gets a thread from the [`starters`], and the [`queue`] says when it may compute.

mod queue;
mod starters;
mod turn;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use scopeguard::ScopeGuard;
use tokio::sync::oneshot;

use super::problem;
use crate::budget::{Budget, Memory};
use crate::error::{Code, Error, Result};
use crate::lock::lock;
use queue::{MAX_SLICES, Queue};
use starters::Starters;
use turn::Turn;

/// Beyond one for each worker, since the system may leave a starter without a processor.
const SPARE_STARTERS: usize = 1;

pub struct Pool {
    starters: Arc<Starters>,
    queue: Mutex<Queue>,
    workers: usize,
    max_waiting: usize,
    time_limit: Duration,
    memory: Arc<Memory>,
    is_stopping: AtomicBool,
}

impl Pool {
    pub fn new(
        workers: usize,
        max_waiting: usize,
        time_limit: Duration,
        memory: Arc<Memory>,
    ) -> Self {
        // Jobs that wait keep what they have computed, but must leave memory to those that run.
        let queue = Mutex::new(Queue::new(workers, max_waiting, memory.limit() / 4));
        Self {
            starters: Starters::new(workers + SPARE_STARTERS),
            queue,
            workers,
            max_waiting,
            time_limit,
            memory,
            is_stopping: AtomicBool::new(false),
        }
    }

    pub fn max_threads(&self) -> usize {
        2 * self.workers + SPARE_STARTERS + self.max_waiting + MAX_SLICES
    }

    pub fn running(&self) -> usize {
        lock(&self.queue).running()
    }

    pub fn waiting(&self) -> usize {
        lock(&self.queue).waiting()
    }

    /// Fails if a long job would find no place.
    pub fn check_for_a_place(&self) -> Result<()> {
        if lock(&self.queue).is_full() { Err(self.full()) } else { Ok(()) }
    }

    /// Gives up every job, now and from now on.
    pub fn stop(&self) {
        self.is_stopping.store(true, Relaxed);
        lock(&self.queue).unpark_all();
    }

    /// Puts `budget` under the pool's rules. From now on only the pool's threads may spend from it.
    pub fn enrol(self: &Arc<Self>, budget: Budget) -> Runner {
        let turn = Arc::new(Turn::new(self.clone()));
        budget.supervise(turn.clone());
        Runner { turn, budget }
    }

    fn full(&self) -> Error {
        Code::Overloaded.because(format!(
            "All workers are busy and {} jobs are waiting (--queue). Try again shortly.",
            self.max_waiting
        ))
    }

    fn waited_too_long(&self) -> Error {
        Code::Overloaded.because(format!(
            "No worker was free for {} (--time-limit). Try again shortly.",
            humantime::format_duration(self.time_limit)
        ))
    }
}

/// Runs the jobs of one request: its only one, or a stream's lines, which share a time limit.
pub struct Runner {
    turn: Arc<Turn>,
    budget: Budget,
}

impl Runner {
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run_on_a_thread(job, |_| false).await
    }

    /// `piece` gives the rest of its stream, if there is any.
    pub async fn run_piece<T: Send + 'static>(
        &self,
        piece: impl FnOnce() -> Result<Option<T>> + Send + 'static,
    ) -> Result<Option<T>> {
        self.run_on_a_thread(piece, |rest| matches!(rest, Ok(Some(_)))).await
    }

    async fn run_on_a_thread<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T> + Send + 'static,
        has_more: fn(&Result<T>) -> bool,
    ) -> Result<T> {
        // When the client leaves, hyper drops this future.
        let unfinished = scopeguard::guard(self, |runner| {
            runner.budget.cancel();
            runner.turn.unpark();
        });
        let (turn, (sender, outcome)) = (self.turn.clone(), oneshot::channel());
        self.turn.pool.starters.start(Box::new(move || {
            // A panic drops the sender.
            _ = catch_unwind(AssertUnwindSafe(move || sender.send(turn.run(job, has_more))));
        }));
        let outcome = outcome.await;
        ScopeGuard::into_inner(unfinished);
        outcome.unwrap_or_else(|_| Err(problem::bug()))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use futures_util::FutureExt;

    use super::*;

    fn pool() -> Arc<Pool> {
        Arc::new(Pool::new(1, 1, Duration::from_secs(60), Arc::new(Memory::new(1 << 20, 1))))
    }

    fn work_until_seated(pool: &Pool, budget: &Budget) -> Result<()> {
        while pool.running() == 0 {
            budget.spend(1 << 20)?;
        }
        Ok(())
    }

    #[tokio::test]
    async fn a_panic_is_an_internal_error_and_frees_its_worker_and_memory() {
        let pool = pool();
        for _ in 0..2 {
            let (own_pool, budget) = (pool.clone(), Budget::new(pool.memory.clone()));
            let runner = pool.enrol(budget.clone());
            let job = move || -> Result<()> {
                let _held = budget.reserve(1000)?;
                work_until_seated(&own_pool, &budget)?;
                panic!("on purpose")
            };
            assert_eq!(runner.run(job).await.unwrap_err().code, Code::Internal);
            assert_eq!((pool.running(), pool.memory.reserved()), (0, 0));
        }
    }

    #[tokio::test]
    async fn an_abandoned_job_keeps_its_worker_until_it_stops() {
        let (pool, budget) = (pool(), Budget::of(1 << 20));
        let (runner, own_pool, own_budget) =
            (pool.enrol(budget.clone()), pool.clone(), budget.clone());
        // A job that waits for its test is deaf to its budget.
        let (tell, told) = mpsc::sync_channel(0);
        let mut waiter = Box::pin(runner.run(move || {
            work_until_seated(&own_pool, &own_budget)?;
            Ok([tell.send("seated"), tell.send("released")])
        }));
        assert!((&mut waiter).now_or_never().is_none());
        assert_eq!(told.recv(), Ok("seated"));
        drop(waiter);
        assert_eq!(budget.check_if_cancelled().unwrap_err().code, Code::Cancelled);
        assert_eq!((pool.running(), told.recv()), (1, Ok("released")));
    }
}
