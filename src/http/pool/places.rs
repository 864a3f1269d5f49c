//! The pool itself, which gives places to jobs or refuses them.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{Semaphore, watch};
use tokio_util::sync::CancellationToken;

use super::roster::{JobNumber, Roster};
use super::tally::Tally;
use crate::budget::Memory;
use crate::config::Config;
use crate::error::{Code, Result};
use crate::lock::lock;

/// The processor time that a job may have without a worker, while few jobs are new.
const LONGEST_SLICE: Duration = Duration::from_millis(100);
/// The slice while there are more jobs than threads.
const SHORTEST_SLICE: Duration = Duration::from_millis(1);
/// The most that the slices of all new jobs add up to, for each worker. This bounds the cost of
/// telling long jobs from short ones, however fast they arrive.
const ALL_SLICES_PER_WORKER: Duration = Duration::from_secs(1);
/// The threads that are left for new jobs when every place is taken.
const SPARE_THREADS: usize = 72;

/// The workers and the queue, which all jobs share.
pub struct Pool {
    pub time_limit: Duration,
    /// Cancelled at the end of shutdown. That stops every job, including any that starts later.
    pub stopping: CancellationToken,
    /// Counts all jobs, including those that wait for a thread.
    pub jobs: Tally,
    /// Counts the jobs that are computing on their slice, without a worker.
    pub new_jobs: Tally,
    /// The turns that new jobs take, one for each worker. The kernel shares the processor equally
    /// among threads, so a crowd of new jobs would otherwise starve those that serve connections.
    pub turns: Arc<Semaphore>,
    workers: usize,
    /// The value of `--queue`. There are this many more places than workers.
    queue: usize,
    roster: Mutex<Roster>,
    memory: Arc<Memory>,
}

impl Pool {
    pub fn new(config: &Config, memory: Arc<Memory>) -> Self {
        let workers = config.resources.workers();
        Self {
            time_limit: config.time_limit,
            stopping: CancellationToken::new(),
            jobs: Tally::default(),
            new_jobs: Tally::default(),
            turns: Arc::new(Semaphore::new(workers)),
            workers,
            queue: config.queue as usize,
            roster: Mutex::new(Roster::new(workers)),
            memory,
        }
    }

    /// The size of the blocking pool. Every job keeps its thread while it waits.
    pub fn max_threads(&self) -> usize {
        self.workers + self.queue + SPARE_THREADS
    }

    /// The processor time after which a job counts as long.
    pub fn slice(&self) -> Duration {
        if self.jobs.total() > self.max_threads() {
            return SHORTEST_SLICE;
        }
        let all_slices = ALL_SLICES_PER_WORKER * self.workers as u32;
        let new_jobs = self.new_jobs.total().max(1) as u32;
        (all_slices / new_jobs).clamp(SHORTEST_SLICE, LONGEST_SLICE)
    }

    /// The number of workers that jobs have or have borrowed.
    pub fn busy_workers(&self) -> usize {
        self.workers - lock(&self.roster).idle_workers()
    }

    /// The number of jobs that have a place and no worker.
    pub fn waiting_jobs(&self) -> usize {
        lock(&self.roster).bytes_of_waiting_jobs().count()
    }

    /// Fails if every place is taken.
    pub fn check_for_a_place(&self) -> Result<()> {
        self.check_for_a_place_in(&lock(&self.roster))
    }

    /// Gives a place to a job that holds `bytes` of memory, or refuses the job.
    pub fn take_place(self: &Arc<Self>, bytes: usize) -> Result<PoolPlace> {
        let mut roster = lock(&self.roster);
        self.check_for_a_place_in(&roster)?;
        if roster.idle_workers() == 0 {
            // Waiting jobs must leave memory to those that run. The first job in the queue may hold
            // any amount, since a large job could otherwise never wait at all.
            let held_by_each = roster.bytes_of_waiting_jobs().chain([bytes]);
            let held_behind_the_first: usize = held_by_each.skip(1).sum();
            if held_behind_the_first > self.memory.limit() / 4 {
                return Err(self.memory.full());
            }
        }
        Ok(PoolPlace::new(self.clone(), &mut roster, bytes))
    }

    /// Gives a job a place only if a worker comes with it.
    pub fn take_idle_worker(self: &Arc<Self>) -> Option<PoolPlace> {
        let mut roster = lock(&self.roster);
        if roster.idle_workers() == 0 || self.is_full(&roster) {
            return None;
        }
        Some(PoolPlace::new(self.clone(), &mut roster, 0))
    }

    /// Whether every place is taken.
    fn is_full(&self, roster: &Roster) -> bool {
        roster.len() == self.workers + self.queue
    }

    fn check_for_a_place_in(&self, roster: &Roster) -> Result<()> {
        if self.is_full(roster) {
            return Err(Code::Overloaded.because(format!(
                "The {} places for jobs that wait (--queue) are taken. Try again shortly.",
                self.queue
            )));
        }
        Ok(())
    }
}

/// A job's place in the pool, with or without a worker. The job keeps its place until it ends,
/// so it cannot be refused later.
pub struct PoolPlace {
    pool: Arc<Pool>,
    number: JobNumber,
    has_worker: watch::Receiver<bool>,
}

impl PoolPlace {
    fn new(pool: Arc<Pool>, roster: &mut Roster, bytes: usize) -> Self {
        let (sender, has_worker) = watch::channel(false);
        let number = roster.join(bytes, sender);
        Self { pool, number, has_worker }
    }

    pub fn has_worker(&self) -> bool {
        *self.has_worker.borrow()
    }

    /// Resolves when the job has a worker.
    pub async fn wait_for_worker(&mut self) {
        _ = self.has_worker.wait_for(|&has_worker| has_worker).await;
    }

    /// Lets other jobs have this job's workers until `reading` resolves.
    pub async fn stand_aside_for<T>(&self, reading: impl Future<Output = T>) -> T {
        lock(&self.pool.roster).update(self.number, |entry| entry.is_waiting_for_reader = true);
        let outcome = reading.await;
        lock(&self.pool.roster).update(self.number, |entry| entry.is_waiting_for_reader = false);
        outcome
    }

    /// Lends the job an idle worker, until the returned token is dropped.
    pub fn borrow_worker(&self) -> Option<Box<dyn Send>> {
        let mut roster = lock(&self.pool.roster);
        if roster.idle_workers() == 0 {
            return None;
        }
        let number = self.number;
        roster.update(number, |entry| entry.borrowed_workers += 1);
        let give_back_on_drop = scopeguard::guard(self.pool.clone(), move |pool| {
            lock(&pool.roster).update(number, |entry| entry.borrowed_workers -= 1);
        });
        Some(Box::new(give_back_on_drop))
    }
}

impl Drop for PoolPlace {
    fn drop(&mut self) {
        lock(&self.pool.roster).leave(self.number);
    }
}
