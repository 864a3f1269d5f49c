//! Getting jobs onto blocking threads.
//!
//! Most jobs take less time than waking a thread does. So a few threads, the starters, take the
//! jobs one after another. A job that lasts keeps its thread, and a new starter takes over.

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::lock::lock;

/// It must not panic.
type Task = Box<dyn FnOnce() + Send>;

thread_local! {
    static IS_STARTER: Cell<bool> = const { Cell::new(false) };
}

pub struct Starters(Mutex<Backlog>);

struct Backlog {
    jobs: VecDeque<Task>,
    /// How many more threads may be starters.
    vacancies: usize,
}

impl Starters {
    pub fn new(count: usize) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Backlog { jobs: VecDeque::new(), vacancies: count })))
    }

    pub fn start(self: &Arc<Self>, job: Task) {
        let mut backlog = lock(&self.0);
        backlog.jobs.push_back(job);
        self.recruit(backlog);
    }

    /// Leaves this thread to the job that it is running.
    pub fn retire(self: &Arc<Self>) {
        if IS_STARTER.take() {
            let mut backlog = lock(&self.0);
            backlog.vacancies += 1;
            self.recruit(backlog);
        }
    }

    fn recruit(self: &Arc<Self>, mut backlog: MutexGuard<Backlog>) {
        if backlog.vacancies > 0 && !backlog.jobs.is_empty() {
            backlog.vacancies -= 1;
            drop(backlog);
            let starters = self.clone();
            tokio::task::spawn_blocking(move || starters.serve());
        }
    }

    fn serve(self: Arc<Self>) {
        IS_STARTER.set(true);
        while IS_STARTER.get() {
            let job = lock(&self.0).jobs.pop_front();
            job.map_or_else(|| self.retire(), |job| job());
        }
    }
}
