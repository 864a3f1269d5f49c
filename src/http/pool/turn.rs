//! One request's time on the pool. At each check of its budget, the job asks whether it may go on.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::Pool;
use super::queue::{Consumption, Seat};
use crate::budget::{Budget, Supervisor};
use crate::error::{Cause, Code, Limit, Result};
use crate::http::problem;
use crate::lock::lock;

/// How long a job runs between looks at the queue. One that is done sooner never joins it.
const LOOK_INTERVAL: Duration = Duration::from_micros(250);
/// How long a stream's worker waits for its reader at most. Nor does it wait longer than it worked.
const LONGEST_REST: Duration = Duration::from_millis(250);

pub struct Turn {
    pub pool: Arc<Pool>,
    requested: Instant,
    clock: Mutex<Clock>,
    /// Apart from the clock, which a job keeps locked while it is parked.
    parked: Mutex<Option<Thread>>,
    /// The ticket of a stream that keeps its worker between two pieces, and until when.
    resting: Mutex<Option<(Ticket, Instant)>>,
}

/// A stream is on a thread once for each line.
struct Clock {
    /// What counts against the time limit, up to `resumed`.
    computed: Duration,
    resumed: Instant,
    next_look: Instant,
    /// The processor time of earlier lines.
    earlier_lines: Duration,
    ticket: Option<Ticket>,
}

/// A job's entry in the queue.
struct Ticket {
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
            ticket: None,
        };
        Self {
            pool,
            requested: now,
            clock: Mutex::new(clock),
            parked: Mutex::default(),
            resting: Mutex::default(),
        }
    }

    /// Runs `job` on this thread, with a new slice or the worker that the last job kept.
    pub fn run<T>(self: &Arc<Self>, job: impl FnOnce() -> T, has_more: fn(&T) -> bool) -> T {
        let mut clock = lock(&self.clock);
        clock.resumed = Instant::now();
        clock.next_look = clock.resumed + LOOK_INTERVAL;
        if let Some((ticket, _)) = lock(&self.resting).take() {
            self.pool.starters.retire();
            clock.ticket = Some(Ticket { joined_at: processor_time(), ..ticket });
        }
        drop(clock);
        // The thread gives up the ticket, so that a worker is free only when its work has stopped.
        let mut is_to_go_on = scopeguard::guard(false, |is_to_go_on| self.leave(is_to_go_on));
        let outcome = job();
        *is_to_go_on = has_more(&outcome);
        outcome
    }

    /// Lets a job that waits see that it was cancelled.
    pub fn unpark(&self) {
        lock(&self.parked).as_ref().inspect(|thread| thread.unpark());
    }

    fn leave(self: &Arc<Self>, is_to_go_on: bool) {
        let clock = &mut *lock(&self.clock);
        let worked = clock.resumed.elapsed();
        clock.computed += worked;
        let Some(ticket) = clock.ticket.take() else { return };
        clock.earlier_lines += processor_time().saturating_sub(ticket.joined_at);
        if is_to_go_on && ticket.has_worker {
            self.clone().rest(ticket, Instant::now() + worked.min(LONGEST_REST));
        } else {
            lock(&self.pool.queue).leave(ticket.number);
        }
    }

    /// Keeps the worker for a stream's next piece, or a later job would take it after each.
    fn rest(self: Arc<Self>, ticket: Ticket, until: Instant) {
        *lock(&self.resting) = Some((ticket, until));
        tokio::spawn(async move {
            tokio::time::sleep_until(until.into()).await;
            if let Some((ticket, _)) = lock(&self.resting).take_if(|rest| rest.1 <= until) {
                lock(&self.pool.queue).leave(ticket.number);
            }
        });
    }

    /// Parks the thread until the job has a worker or the express lane.
    fn wait_for_a_seat(&self, clock: &mut Clock, budget: &Budget) -> Result<()> {
        let ticket = clock.ticket.get_or_insert_with(|| {
            self.pool.starters.retire();
            *lock(&self.parked) = Some(thread::current());
            let number = lock(&self.pool.queue).join(self.requested);
            Ticket {
                number,
                joined_at: processor_time(),
                waited: Duration::ZERO,
                has_worker: false,
            }
        });
        let used = processor_time().saturating_sub(ticket.joined_at);
        let usage = Consumption {
            processor_time: used,
            total_time: clock.earlier_lines + used,
            memory: budget.held(),
        };
        loop {
            let seat = lock(&self.pool.queue).report(ticket.number, usage);
            ticket.has_worker = seat == Seat::Worker;
            self.check_if_wanted(budget)?;
            let patience = self.pool.time_limit.saturating_sub(ticket.waited);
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
                    ticket.waited += clock.resumed - parked;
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
        if now >= clock.next_look {
            if !clock.has_worker() {
                self.wait_for_a_seat(clock, budget)?;
            }
            // Else the threads that read and answer requests wait milliseconds for a processor.
            if lock(&self.pool.queue).is_crowded() {
                thread::yield_now();
            }
            clock.next_look = Instant::now() + LOOK_INTERVAL;
        }
        Ok(())
    }

    /// Only to a job that has a worker itself, and so is never parked.
    fn lend_worker(&self, budget: &Budget) -> Option<Box<dyn Send>> {
        let clock = &mut *lock(&self.clock);
        if clock.ticket.is_none() {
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
        self.ticket.as_ref().is_some_and(|ticket| ticket.has_worker)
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
