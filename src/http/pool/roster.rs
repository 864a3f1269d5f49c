//! The jobs that have a place in the pool, and which of them have a worker.
//!
//! There is one rule: workers go to the oldest jobs that can use them. A stream that waits for its
//! reader cannot, so a younger job has its worker meanwhile, and gives it back when the stream is ready.

use std::collections::BTreeMap;

use tokio::sync::watch;

/// A job's number on the roster. Older jobs have lower numbers.
pub type JobNumber = u64;

/// The list of the jobs that have a place, from the oldest to the youngest.
pub struct Roster {
    workers: usize,
    entries: BTreeMap<JobNumber, Entry>,
    next_number: JobNumber,
    /// The workers that no job has or has borrowed.
    idle_workers: usize,
}

/// What the roster knows of one job.
pub struct Entry {
    pub is_waiting_for_reader: bool,
    /// The workers that the job uses besides its own.
    pub borrowed_workers: usize,
    /// The bytes that the job held when it asked for a place. It is 0 if the job took an idle worker.
    held_bytes: usize,
    /// Tells the job whether it has a worker.
    has_worker: watch::Sender<bool>,
}

impl Roster {
    pub fn new(workers: usize) -> Self {
        Self { workers, entries: BTreeMap::new(), next_number: 0, idle_workers: workers }
    }

    /// The number of jobs that have a place.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn idle_workers(&self) -> usize {
        self.idle_workers
    }

    /// The bytes held by each job that has no worker, from the oldest job to the youngest.
    pub fn bytes_of_waiting_jobs(&self) -> impl Iterator<Item = usize> {
        let waiting = self.entries.values().filter(|entry| !*entry.has_worker.borrow());
        waiting.map(|entry| entry.held_bytes)
    }

    /// Adds a job as the youngest.
    pub fn join(&mut self, held_bytes: usize, has_worker: watch::Sender<bool>) -> JobNumber {
        let number = self.next_number;
        self.next_number += 1;
        let entry =
            Entry { is_waiting_for_reader: false, borrowed_workers: 0, held_bytes, has_worker };
        self.entries.insert(number, entry);
        self.assign_workers();
        number
    }

    /// Changes a job's entry, unless the job has left.
    pub fn update(&mut self, number: JobNumber, change: impl FnOnce(&mut Entry)) {
        if let Some(entry) = self.entries.get_mut(&number) {
            change(entry);
            self.assign_workers();
        }
    }

    /// Removes a job, and passes its workers on.
    pub fn leave(&mut self, number: JobNumber) {
        self.entries.remove(&number);
        self.assign_workers();
    }

    /// Gives the workers to the oldest jobs that can use them, and tells each job that gains or
    /// loses one.
    fn assign_workers(&mut self) {
        self.idle_workers = self.workers;
        for entry in self.entries.values() {
            let gets_worker = self.idle_workers > 0 && !entry.is_waiting_for_reader;
            if gets_worker {
                self.idle_workers = self.idle_workers.saturating_sub(1 + entry.borrowed_workers);
            }
            if *entry.has_worker.borrow() != gets_worker {
                entry.has_worker.send_replace(gets_worker);
            }
        }
    }
}
