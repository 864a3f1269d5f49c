//! One job's permit from the [`Pool`], and its time limit. Its budget asks here whether to go on.

use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::pool::Pool;
use super::problem;
use crate::budget::{Budget, Supervisor};
use crate::error::{Cause, Code, Error, Limit, Result};
use crate::lock::lock;

/// The processor time that a job may have without a permit, and without a worker. The slice is
/// twice what a short job needs, which may have had two threads when it was alone.
const FREE_TIME: Duration = Duration::from_millis(1);
const SLICE: Duration = Duration::from_millis(100);
const YIELD_INTERVAL: Duration = Duration::from_micros(250);
/// A stream keeps its permit while it waits this long for its reader.
const PROMPT_READER: Duration = Duration::from_millis(50);
/// How long a job has to notice its time limit, and to word the error itself.
const GRACE: Duration = Duration::from_millis(250);

pub struct Ticket {
    pool: Arc<Pool>,
    runtime: Handle,
    /// Cancelled when nobody wants the job's result any more.
    pub unwanted: CancellationToken,
    /// Locked while the job waits, which pauses all its threads.
    standing: Arc<Mutex<Standing>>,
}

struct Standing {
    /// With any workers that the job has borrowed.
    permit: Option<OwnedSemaphorePermit>,
    /// Each wait moves this on by its length.
    deadline: Instant,
    next_yield: Instant,
    /// Why a wait failed. It ends the job, so that no part of it waits again.
    refusal: Option<Error>,
    /// The thread's processor time at the first check, and at the first since the latest line.
    job_began: Option<Duration>,
    line_began: Option<Duration>,
}

impl Ticket {
    pub fn new(pool: Arc<Pool>) -> Self {
        let now = Instant::now();
        let (deadline, next_yield) = (now + pool.time_limit, now + YIELD_INTERVAL);
        let standing = Standing {
            permit: None,
            deadline,
            next_yield,
            refusal: None,
            job_began: None,
            line_began: None,
        };
        Self {
            runtime: Handle::current(),
            unwanted: CancellationToken::new(),
            standing: Arc::new(Mutex::new(standing)),
            pool,
        }
    }

    /// Resolves if the job misses its time limit, and takes its permit. So a job that never checks
    /// its budget costs one thread, and not the service.
    pub async fn overdue(&self, budget: &Budget) -> Error {
        let mut left = self.pool.time_limit + GRACE;
        loop {
            sleep(left).await;
            // While the job waits, it holds the lock and its clock stands still.
            left = GRACE;
            if let Ok(mut standing) = self.standing.try_lock() {
                left = (standing.deadline + GRACE).saturating_duration_since(Instant::now());
                if left.is_zero() {
                    standing.permit = None;
                    return self.out_of_time(budget);
                }
            }
        }
    }

    /// Gives up the permit, when the job has ended.
    pub fn release(&self) {
        lock(&self.standing).permit = None;
    }

    /// Notes that a stream has finished a line, so that its next has a new slice.
    pub fn end_line(&self) {
        let mut standing = lock(&self.standing);
        standing.line_began = None;
        standing.permit.take_if(|permit| is_of(permit, &self.pool.stream_lines));
    }

    /// Waits until a stream's reader has made `room`. A slow reader costs it its permit. If it may
    /// not wait, the job learns that when it next checks or writes, since it may be done already.
    pub fn wait_for_reader(&self, room: impl Future, budget: &Budget) {
        let (mut room, since) = (pin!(room), Instant::now());
        let is_prompt = self.block_on(async { timeout(PROMPT_READER, &mut room).await.is_ok() });
        let standing = &mut *lock(&self.standing);
        // That wait kept the permit, so it counts as computing if it held up another job.
        if self.pool.waiting() == 0 {
            standing.deadline += since.elapsed();
        }
        if !is_prompt.unwrap_or(false) {
            let waited =
                self.pool.queue(budget.held()).and_then(|_place| self.wait(standing, room));
            standing.refusal = standing.refusal.take().or(waited.err());
        }
    }

    pub fn check_for_a_refusal(&self) -> Result<()> {
        lock(&self.standing).refusal.clone().map_or(Ok(()), Err)
    }

    /// Waits for a permit: one of `slices` if there is a place in their queue, and else a worker.
    fn wait_for_permit(
        &self,
        standing: &mut Standing,
        slices: Option<&Arc<Semaphore>>,
        budget: &Budget,
    ) -> Result<()> {
        let short = slices.zip(self.pool.short_queue.try_acquire().ok());
        let _place = short.is_none().then(|| self.pool.queue(budget.held())).transpose()?;
        let semaphore = short.as_ref().map_or(&self.pool.workers, |short| short.0).clone();
        let permit = async { timeout(self.pool.time_limit, semaphore.acquire_owned()).await };
        let Ok(Ok(permit)) = self.wait(standing, permit)? else {
            return Err(Code::Overloaded.because(format!(
                "No worker was free for {} (--time-limit). Try again shortly.",
                humantime::format_duration(self.pool.time_limit)
            )));
        };
        standing.permit = Some(permit);
        Ok(())
    }

    /// Waits with no permit, and with the clock stopped.
    fn wait<T>(&self, standing: &mut Standing, event: impl Future<Output = T>) -> Result<T> {
        let since = Instant::now();
        standing.permit = None;
        let outcome = self.block_on(event);
        standing.deadline += since.elapsed();
        outcome
    }

    fn block_on<T>(&self, event: impl Future<Output = T>) -> Result<T> {
        let event =
            self.pool.stopping.run_until_cancelled(self.unwanted.run_until_cancelled(event));
        self.runtime.block_on(event).flatten().ok_or_else(problem::stopping)
    }

    /// Says whether the job has a worker, after it has taken any that is free.
    fn has_worker(&self, standing: &mut Standing) -> bool {
        let workers = &self.pool.workers;
        standing.holds(workers)
            || workers.clone().try_acquire_owned().map(|free| standing.permit = Some(free)).is_ok()
    }

    fn out_of_time(&self, budget: &Budget) -> Error {
        let limit = humantime::format_duration(self.pool.time_limit);
        let error = Code::TimeLimit.because(format!("The job did not finish in {limit}."));
        error.caused_by(Cause::Limit(Limit::Time { generation: budget.progress().generation() }))
    }
}

impl Supervisor for Ticket {
    fn check(&self, budget: &Budget) -> Result<()> {
        let (standing, now) = (&mut *lock(&self.standing), Instant::now());
        // Else the threads that serve connections wait milliseconds for a processor.
        if now > standing.next_yield && self.pool.is_oversubscribed() {
            thread::yield_now();
            standing.next_yield = Instant::now() + YIELD_INTERVAL;
        }
        if self.unwanted.is_cancelled() || self.pool.stopping.is_cancelled() {
            return Err(problem::stopping());
        } else if let Some(refusal) = &standing.refusal {
            return Err(refusal.clone());
        } else if now > standing.deadline {
            return Err(self.out_of_time(budget));
        } else if self.has_worker(standing) {
            return Ok(());
        }
        let now = processor_time();
        let [job, line] = [&mut standing.job_began, &mut standing.line_began]
            .map(|began| now.saturating_sub(*began.get_or_insert(now)));
        let slices = match () {
            _ if job < FREE_TIME => return Ok(()),
            _ if job < SLICE => Some(&self.pool.short_jobs),
            _ if line < SLICE => Some(&self.pool.stream_lines),
            _ => None,
        };
        if slices.is_some_and(|slices| standing.holds(slices)) {
            return Ok(());
        }
        let waited = self.wait_for_permit(standing, slices, budget);
        waited.inspect_err(|refusal| standing.refusal = Some(refusal.clone()))
    }

    fn lend_worker(&self) -> Option<Box<dyn Send>> {
        let standing = &mut *lock(&self.standing);
        let idle = self.has_worker(standing).then(|| self.pool.workers.clone().try_acquire_owned());
        standing.permit.as_mut()?.merge(idle?.ok()?);
        Some(Box::new(scopeguard::guard(self.standing.clone(), |standing| {
            let permit = &mut lock(&standing).permit;
            drop(permit.as_mut().filter(|all| all.num_permits() > 1).and_then(|all| all.split(1)));
        })))
    }
}

impl Standing {
    fn holds(&self, semaphore: &Arc<Semaphore>) -> bool {
        self.permit.as_ref().is_some_and(|permit| is_of(permit, semaphore))
    }
}

fn is_of(permit: &OwnedSemaphorePermit, semaphore: &Arc<Semaphore>) -> bool {
    Arc::ptr_eq(permit.semaphore(), semaphore)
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
