//! Who may compute: a semaphore for long jobs, and one for short jobs.
//!
//! A request of 100 bytes can ask for years of work, so only running a job tells which kind it is.
//! Every job starts at once, and takes a permit when it checks its budget:
//!
//! ```text
//! if a worker is free:                  take that, and keep it to the end
//! if it has had under a millisecond:    go on without a permit
//! if it has had under a slice:          wait for a short permit
//! else:                                 wait for a worker
//! ```
//!
//! So a short job never waits for a long one. Each later line of a stream gets a slice too, under a
//! permit of their own, since new jobs would else queue behind endless streams.

use std::cell::Cell;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::budget::Memory;
use crate::error::{Code, Result};
use crate::lock::lock;

/// Each waiting job keeps a thread, so beyond this many that wait for a slice, jobs count as long.
const MAX_SHORT_WAITING: usize = 64;
/// Threads for the jobs that need no permit.
const SPARE_THREADS: usize = 8;

pub struct Pool {
    pub workers: Arc<Semaphore>,
    pub short_jobs: Arc<Semaphore>,
    pub stream_lines: Arc<Semaphore>,
    /// The places of the jobs that wait for a slice.
    pub short_queue: Semaphore,
    pub time_limit: Duration,
    /// Cancelling this gives up every job, now and from now on.
    pub stopping: CancellationToken,
    worker_count: usize,
    max_waiting: usize,
    waiting: Mutex<Waiting>,
    memory: Arc<Memory>,
}

/// The jobs that wait for a worker or for their reader.
#[derive(Default)]
struct Waiting {
    jobs: usize,
    bytes: usize,
}

impl Pool {
    pub fn new(
        workers: usize,
        max_waiting: usize,
        time_limit: Duration,
        memory: Arc<Memory>,
    ) -> Self {
        Self {
            workers: Semaphore::new(workers).into(),
            short_jobs: Semaphore::new(workers).into(),
            stream_lines: Semaphore::new(1).into(),
            short_queue: Semaphore::new(MAX_SHORT_WAITING),
            time_limit,
            stopping: CancellationToken::new(),
            worker_count: workers,
            max_waiting,
            waiting: Mutex::default(),
            memory,
        }
    }

    pub fn max_threads(&self) -> usize {
        2 * self.worker_count + self.max_waiting + MAX_SHORT_WAITING + SPARE_THREADS
    }

    /// The workers that jobs hold or have borrowed.
    pub fn running(&self) -> usize {
        self.worker_count - self.workers.available_permits()
    }

    /// Whether short jobs compute beside the workers.
    pub fn is_oversubscribed(&self) -> bool {
        self.short_jobs.available_permits() < self.worker_count
    }

    pub fn waiting(&self) -> usize {
        lock(&self.waiting).jobs
    }

    /// Fails if a long job would find neither a worker nor a place in the queue.
    pub fn check_for_a_place(&self) -> Result<()> {
        if self.workers.available_permits() > 0 { Ok(()) } else { self.queue(0).map(drop) }
    }

    /// A place in the queue, until it is dropped, for a job that holds `bytes`.
    pub fn queue(&self, bytes: usize) -> Result<impl Drop> {
        let mut waiting = lock(&self.waiting);
        if waiting.jobs == self.max_waiting {
            return Err(Code::Overloaded.because(format!(
                "The {} places for jobs that wait (--queue) are taken. Try again shortly.",
                self.max_waiting
            )));
        }
        // Waiting jobs must leave memory to those that run. The first may hold any, or a large job
        // could never wait at all.
        let bytes = if waiting.jobs == 0 { 0 } else { bytes };
        if waiting.bytes + bytes > self.memory.limit() / 4 {
            return Err(self.memory.full());
        }
        (waiting.jobs, waiting.bytes) = (waiting.jobs + 1, waiting.bytes + bytes);
        Ok(scopeguard::guard(&self.waiting, move |waiting| {
            let mut waiting = lock(waiting);
            (waiting.jobs, waiting.bytes) = (waiting.jobs - 1, waiting.bytes - bytes);
        }))
    }
}

/// Tells Linux that this thread computes, so that waking it does not interrupt one that serves
/// connections. That is worth a fifth of the rate of small requests.
#[allow(unsafe_code)]
pub fn mark_thread_as_computing() {
    thread_local!(static IS_MARKED: Cell<bool> = const { Cell::new(false) });
    if !IS_MARKED.replace(true) {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: it only reads the parameters. If it fails, the thread stays as it was.
        unsafe {
            libc::sched_setscheduler(0, libc::SCHED_BATCH, &libc::sched_param { sched_priority: 0 })
        };
    }
}
