//! One request's time on the pool. At each check of its budget, the job asks whether it may go on.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::queue::{Seat, Usage};
use super::{Pool, lock};
use crate::budget::{Budget, Supervisor};
use crate::error::{Cause, Code, Limit, Result};
use crate::http::problem;

/// How long a job runs between looks at the queue. One that is done sooner never joins it.
const LOOK_INTERVAL: Duration = Duration::from_micros(250);

pub struct Turn {
    pub pool: Arc<Pool>,
    requested: Instant,
    clock: Mutex<Clock>,
    /// Apart from the clock, which a job keeps locked while it is parked.
    parked: Mutex<Option<Thread>>,
}

/// A stream is on a thread once for each line.
struct Clock {
    /// What counts against the time limit, up to `resumed`.
    computed: Duration,
    resumed: Instant,
    next_look: Instant,
    /// The processor time of earlier lines.
    earlier_lines: Duration,
    place: Option<Place>,
}

/// A job's entry in the queue.
struct Place {
    number: u64,
    /// The thread's processor time when it joined.
    joined_at: Duration,
    waited: Duration,
    has_worker: bool,
}

impl Turn {
    pub fn new(pool: Arc<Pool>) -> Self {
        let now = Instant::now();
        let clock = Clock {
            computed: Duration::ZERO,
            resumed: now,
            next_look: now,
            earlier_lines: Duration::ZERO,
            place: None,
        };
        Self { pool, requested: now, clock: Mutex::new(clock), parked: Mutex::new(None) }
    }

    /// Runs `job` on this thread, with a new slice.
    pub fn run<T>(&self, job: impl FnOnce() -> T) -> T {
        let mut clock = lock(&self.clock);
        clock.resumed = Instant::now();
        clock.next_look = clock.resumed + LOOK_INTERVAL;
        drop(clock);
        // The thread gives up the place, so that a worker is free only when its work has stopped.
        scopeguard::defer!(self.leave());
        job()
    }

    /// Lets a job that waits see that it was cancelled.
    pub fn unpark(&self) {
        lock(&self.parked).as_ref().inspect(|thread| thread.unpark());
    }

    fn leave(&self) {
        let clock = &mut *lock(&self.clock);
        clock.computed += clock.resumed.elapsed();
        if let Some(place) = clock.place.take() {
            clock.earlier_lines += processor_time().saturating_sub(place.joined_at);
            lock(&self.pool.queue).leave(place.number);
        }
    }

    /// Parks the thread until the job has a worker or the express lane.
    fn wait_for_a_seat(&self, clock: &mut Clock, budget: &Budget) -> Result<()> {
        let place = clock.place.get_or_insert_with(|| {
            self.pool.starters.retire();
            *lock(&self.parked) = Some(thread::current());
            let number = lock(&self.pool.queue).join(self.requested);
            Place { number, joined_at: processor_time(), waited: Duration::ZERO, has_worker: false }
        });
        let used = processor_time().saturating_sub(place.joined_at);
        let usage = Usage {
            processor_time: used,
            total_time: clock.earlier_lines + used,
            memory: budget.held(),
        };
        loop {
            let seat = lock(&self.pool.queue).report(place.number, usage);
            place.has_worker = seat == Seat::Worker;
            self.check_if_wanted(budget)?;
            let patience = self.pool.time_limit.saturating_sub(place.waited);
            match seat {
                Seat::Worker | Seat::Express => return Ok(()),
                Seat::NoPlace => return Err(self.pool.full()),
                Seat::NoMemory => return Err(self.pool.memory.full()),
                Seat::Waiting if patience.is_zero() => return Err(self.pool.waited_too_long()),
                Seat::Waiting => {
                    let parked = Instant::now();
                    thread::park_timeout(patience);
                    clock.computed += parked - clock.resumed;
                    clock.resumed = Instant::now();
                    place.waited += clock.resumed - parked;
                }
            }
        }
    }

    fn check_if_wanted(&self, budget: &Budget) -> Result<()> {
        budget.check_if_cancelled()?;
        if self.pool.is_stopping.load(Relaxed) { Err(problem::stopping()) } else { Ok(()) }
    }
}

impl Supervisor for Turn {
    fn check(&self, budget: &Budget) -> Result<()> {
        self.check_if_wanted(budget)?;
        let (clock, now) = (&mut *lock(&self.clock), Instant::now());
        if clock.computed + (now - clock.resumed) > self.pool.time_limit {
            let limit = humantime::format_duration(self.pool.time_limit);
            let error = Code::TimeLimit.because(format!("The job did not finish in {limit}."));
            let generation = budget.progress().generation();
            return Err(error.caused_by(Cause::Limit(Limit::Time { generation })));
        }
        if now >= clock.next_look && !clock.has_worker() {
            self.wait_for_a_seat(clock, budget)?;
            clock.next_look = Instant::now() + LOOK_INTERVAL;
        }
        Ok(())
    }

    /// Only to a job that has a worker itself, and so is never parked.
    fn lend_worker(&self, budget: &Budget) -> Option<Box<dyn Send>> {
        let clock = &mut *lock(&self.clock);
        if clock.place.is_none() {
            // A refusal stands, so the next check reports it.
            self.wait_for_a_seat(clock, budget).ok()?;
        }
        if !clock.has_worker() || !lock(&self.pool.queue).lend_worker() {
            return None;
        }
        Some(Box::new(scopeguard::guard(self.pool.clone(), |pool| {
            lock(&pool.queue).return_worker()
        })))
    }
}

impl Clock {
    fn has_worker(&self) -> bool {
        self.place.as_ref().is_some_and(|place| place.has_worker)
    }
}

/// A clock that runs only while this thread does, so that a busy machine shortens no slice.
#[cfg(unix)]
fn processor_time() -> Duration {
    use rustix::time::{ClockId, clock_gettime};
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

#[cfg(not(unix))]
fn processor_time() -> Duration {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed()
}
