//! One job's dealings with the [`Pool`]: its slice, its place and its time limit.
//!
//! The job's budget asks the ticket, many times a millisecond, whether the job may go on.

use std::cell::Cell;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use tokio::runtime::Handle;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::latch::Latch;
use super::places::{Pool, PoolPlace};
use super::tally::Share;
use crate::budget::{Budget, Supervisor};
use crate::error::{Code, Error, Result};
use crate::http::problem;
use crate::lock::lock;

/// How long a job computes before it asks the pool again. It is also the length of a new job's turn.
const QUANTUM: Duration = Duration::from_micros(250);
/// How long a job that is past its time limit may go without a check before it counts as hung.
const GRACE: Duration = Duration::from_millis(250);

/// A job's link to the pool. As the job's [`Supervisor`], it lets the job go on, pauses it or stops
/// it.
pub struct Ticket {
    pool: Arc<Pool>,
    runtime: Handle,
    /// Cancelled when nobody wants the job's result any more.
    pub unwanted: CancellationToken,
    /// Set when the pool can no longer refuse the job, so that a stream may send its status.
    pub admitted: Latch,
    /// The job's current state. It stays locked while the job waits, which pauses all the job's
    /// threads.
    standing: Mutex<Standing>,
    /// The job's part in the pool's count of all jobs.
    _in_all_jobs: Share,
}

/// The part of a ticket that changes as its job runs.
struct Standing {
    /// False while the job waits for a thread.
    has_started: bool,
    place: Option<PoolPlace>,
    /// The job's part in the pool's count of new jobs: 1 while it computes on its slice, else 0.
    in_new_jobs: Share,
    /// One of the pool's turns, while the job is new and has it.
    turn: Option<OwnedSemaphorePermit>,
    /// The processor time that the job's threads have used.
    processor_time: Duration,
    /// When the time limit is reached. Each wait postpones it by the length of that wait.
    deadline: Instant,
    /// When the job last checked its budget, or came back from a wait.
    last_check: Instant,
    /// Until this moment, a check lets the job go on without asking the pool.
    end_of_quantum: Instant,
    /// Why the job was refused. Every later check gives this error again.
    refusal: Option<Error>,
}

impl Ticket {
    pub fn new(pool: Arc<Pool>) -> Self {
        let now = Instant::now();
        let standing = Standing {
            has_started: false,
            place: None,
            in_new_jobs: pool.new_jobs.share(),
            turn: None,
            processor_time: Duration::ZERO,
            deadline: now + pool.time_limit,
            last_check: now,
            end_of_quantum: now,
            refusal: None,
        };
        let mut in_all_jobs = pool.jobs.share();
        in_all_jobs.resize(1);
        Self {
            pool,
            runtime: Handle::current(),
            unwanted: CancellationToken::new(),
            admitted: Latch::default(),
            standing: Mutex::new(standing),
            _in_all_jobs: in_all_jobs,
        }
    }

    /// Starts the job's clocks. Call this on the job's own thread.
    pub fn start(&self) {
        // This thread may have run other jobs, whose time must not count.
        processor_time_since_last_call();
        let mut standing = lock(&self.standing);
        standing.has_started = true;
        standing.deadline = Instant::now() + self.pool.time_limit;
    }

    /// Gives up the job's place, when the job has ended.
    pub fn release(&self) {
        lock(&self.standing).leave();
    }

    /// Stops the job, whose result nobody wants. Its place is given up at once, since nobody will
    /// notice any more if the job hangs.
    pub fn abandon(&self) {
        self.unwanted.cancel();
        // A job that holds the lock is checking or waiting, and so is not hung.
        if let Ok(mut standing) = self.standing.try_lock() {
            standing.leave();
        }
    }

    /// Resolves if the job is past its time limit and does not check its budget, which is a bug.
    /// The job then loses its place, so it costs one thread and not the service.
    pub async fn hung(&self, budget: &Budget) -> Error {
        let mut patience = self.pool.time_limit + GRACE;
        loop {
            sleep(patience).await;
            patience = GRACE;
            // A job that holds the lock is waiting, and its clock stands still.
            if let Ok(mut standing) = self.standing.try_lock()
                && standing.has_started
            {
                let due = standing.deadline.max(standing.last_check) + GRACE;
                patience = due.saturating_duration_since(Instant::now());
                if patience.is_zero() {
                    standing.leave();
                    return budget.out_of_time(self.pool.time_limit);
                }
            }
        }
    }

    /// Waits for a stream's reader, with no worker and with the clock stopped. The job needs a
    /// place for that, since it keeps its thread.
    pub fn wait_for_reader<T>(
        &self,
        reading: impl Future<Output = T>,
        budget: &Budget,
    ) -> Result<T> {
        let standing = &mut *lock(&self.standing);
        self.wait(standing, budget, async |place| {
            self.admitted.set();
            Ok(place.stand_aside_for(reading).await)
        })
    }

    /// Returns when the job may compute: at once if it has a worker, at its next turn if it is still
    /// new, and else when it gets a worker.
    fn wait_until_it_may_compute(&self, standing: &mut Standing, budget: &Budget) -> Result<()> {
        if self.try_for_a_worker(standing) {
            standing.stop_being_new();
            return Ok(());
        }
        standing.in_new_jobs.resize(1);
        standing.processor_time += processor_time_since_last_call();
        if !self.admitted.is_set() {
            // The time that went to other new jobs is not on this job's clock.
            let time_left = self.pool.time_limit.saturating_sub(standing.processor_time);
            standing.deadline = Instant::now() + time_left;
        }
        // The first turn needs no wait, so that a small board never stands behind a crowd.
        if standing.processor_time < QUANTUM {
            return Ok(());
        }
        if standing.processor_time < self.pool.slice() {
            self.wait_for_the_next_turn(standing);
            return Ok(());
        }
        self.wait(standing, budget, async |place| {
            let worker = self.unwanted.run_until_cancelled(self.wait_for_worker(place));
            match self.pool.stopping.run_until_cancelled(worker).await.flatten() {
                Some(outcome) => outcome,
                None => Err(problem::stopping()),
            }
        })
    }

    /// Passes the job's turn on, and waits behind the other new jobs with the clock stopped.
    fn wait_for_the_next_turn(&self, standing: &mut Standing) {
        let since = Instant::now();
        standing.turn = None;
        standing.turn = self.runtime.block_on(self.pool.turns.clone().acquire_owned()).ok();
        standing.resume_after_a_wait(since);
    }

    /// Says whether the job has a worker, after it has taken any that is idle.
    fn try_for_a_worker(&self, standing: &mut Standing) -> bool {
        if standing.place.is_none() {
            standing.place = self.pool.take_idle_worker();
        }
        let has_worker = standing.place.as_ref().is_some_and(PoolPlace::has_worker);
        if has_worker {
            self.admitted.set();
        }
        has_worker
    }

    /// Resolves when the job has a worker. Only a job that is not yet admitted gives up waiting.
    async fn wait_for_worker(&self, place: &mut PoolPlace) -> Result<()> {
        if self.admitted.is_set() {
            place.wait_for_worker().await;
        } else if timeout(self.pool.time_limit, place.wait_for_worker()).await.is_err() {
            return Err(Code::Overloaded.because(format!(
                "No worker was free for {} (--time-limit). Try again shortly.",
                humantime::format_duration(self.pool.time_limit)
            )));
        }
        self.admitted.set();
        Ok(())
    }

    /// Takes a place if the job has none, and waits there for `event` with the clock stopped.
    fn wait<T>(
        &self,
        standing: &mut Standing,
        budget: &Budget,
        event: impl AsyncFnOnce(&mut PoolPlace) -> Result<T>,
    ) -> Result<T> {
        standing.check_for_a_refusal()?;
        standing.stop_being_new();
        let since = Instant::now();
        let place = match standing.place.take() {
            Some(place) => Ok(place),
            None => self.pool.take_place(budget.held_by_whole_job()),
        };
        let outcome = place.and_then(|place| {
            let place = standing.place.insert(place);
            self.runtime.block_on(event(place))
        });
        standing.resume_after_a_wait(since);
        if !self.admitted.is_set() {
            standing.refusal = outcome.as_ref().err().cloned();
        }
        outcome
    }
}

impl Supervisor for Ticket {
    fn check(&self, budget: &Budget) -> Result<()> {
        let standing = &mut *lock(&self.standing);
        let now = Instant::now();
        standing.last_check = now;
        standing.check_for_a_refusal()?;
        // Nobody reads the error of an unwanted job, so it needs none of its own.
        if self.unwanted.is_cancelled() || self.pool.stopping.is_cancelled() {
            return Err(problem::stopping());
        }
        if now > standing.deadline {
            return Err(budget.out_of_time(self.pool.time_limit));
        }
        if now < standing.end_of_quantum {
            return Ok(());
        }
        // While new jobs run, there may be more busy threads than processors. The jobs must then
        // yield, or the threads that serve connections would wait for milliseconds.
        let has_asked_before = standing.place.is_some() || standing.in_new_jobs.amount() > 0;
        if has_asked_before && self.pool.new_jobs.total() > 0 {
            thread::yield_now();
        }
        self.wait_until_it_may_compute(standing, budget)?;
        standing.end_of_quantum = Instant::now() + QUANTUM;
        Ok(())
    }

    fn lend_worker(&self) -> Option<Box<dyn Send>> {
        let standing = &mut *lock(&self.standing);
        if !self.try_for_a_worker(standing) {
            return None;
        }
        standing.place.as_ref()?.borrow_worker()
    }
}

impl Standing {
    /// Fails if the job was refused earlier.
    fn check_for_a_refusal(&self) -> Result<()> {
        match &self.refusal {
            Some(refusal) => Err(refusal.clone()),
            None => Ok(()),
        }
    }

    /// Postpones the deadline by the length of a wait that began at `since`.
    fn resume_after_a_wait(&mut self, since: Instant) {
        self.deadline += since.elapsed();
        self.last_check = Instant::now();
    }

    /// Gives up the job's turn, and no longer counts the job as new.
    fn stop_being_new(&mut self) {
        self.turn = None;
        self.in_new_jobs.resize(0);
    }

    /// Gives up all that the job has of the pool.
    fn leave(&mut self) {
        self.place = None;
        self.stop_being_new();
    }
}

/// The processor time that this thread has used since it last called this function. Unlike the
/// wall clock, it does not shorten a slice when the machine is busy.
fn processor_time_since_last_call() -> Duration {
    thread_local!(static AT_LAST_CALL: Cell<Duration> = const { Cell::new(Duration::ZERO) });
    let now = ThreadTime::now().as_duration();
    now.saturating_sub(AT_LAST_CALL.replace(now))
}
