//! Which jobs may compute now.
//!
//! Workers go to jobs in order of arrival. A job that finds none free runs on its *slice*, a little
//! processor time in the express lane. If it outlasts that, it waits for a worker and goes on.
//!
//! The lane is as wide as there are workers. It serves first the jobs that have had the least, and
//! among equals the newest request, so that a burst of long jobs holds up no short one behind it.

use std::cmp::Reverse;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

/// Twice what a short job needs, which may also have had two threads when it was alone.
pub const SLICE: Duration = Duration::from_millis(120);
/// A request that has computed this much in all ranks behind those that have not. Only a
/// stream reaches the last.
const RANKS: [Duration; 3] =
    [Duration::from_millis(1), Duration::from_millis(8), Duration::from_millis(500)];
/// Each waiting job keeps a thread, so beyond this many the lowest ranks lose their slice.
pub const MAX_SLICES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    Worker,
    Express,
    Waiting,
    /// Too many jobs wait already.
    NoPlace,
    /// The jobs that wait hold too much memory already.
    NoMemory,
}

/// What a job has used so far.
#[derive(Clone, Copy, Default)]
pub struct Consumption {
    pub processor_time: Duration,
    /// With that of its stream's earlier lines.
    pub total_time: Duration,
    pub memory: usize,
}

struct Entry {
    number: u64,
    /// When its request came, which for a stream's later lines is long before they join.
    requested: Instant,
    /// `None` once its slice is spent.
    rank: Option<usize>,
    memory: usize,
    seat: Seat,
    thread: Thread,
}

pub struct Queue {
    workers: usize,
    max_waiting: usize,
    max_waiting_memory: usize,
    /// In the order of their requests.
    entries: Vec<Entry>,
    arrivals: u64,
    lent: usize,
}

impl Queue {
    pub fn new(workers: usize, max_waiting: usize, max_waiting_memory: usize) -> Self {
        Self { workers, max_waiting, max_waiting_memory, entries: Vec::new(), arrivals: 0, lent: 0 }
    }

    pub fn running(&self) -> usize {
        self.entries.iter().filter(|entry| entry.seat == Seat::Worker).count()
    }

    /// The jobs that have spent their slice, and wait for a worker.
    pub fn waiting(&self) -> usize {
        self.entries
            .iter()
            .filter(|entry| entry.rank.is_none() && entry.seat == Seat::Waiting)
            .count()
    }

    /// Whether there are more jobs than workers.
    pub fn is_crowded(&self) -> bool {
        self.entries.len() > self.workers
    }

    /// Whether one more long job would be refused.
    pub fn is_full(&self) -> bool {
        self.running() == self.workers && self.waiting() >= self.max_waiting
    }

    /// Adds the job on this thread, which is unparked whenever its seat changes. Returns its number.
    pub fn join(&mut self, requested: Instant) -> u64 {
        self.arrivals += 1;
        let (number, thread) = (self.arrivals, thread::current());
        let at = self.entries.partition_point(|entry| entry.requested <= requested);
        let entry =
            Entry { number, requested, rank: Some(0), memory: 0, seat: Seat::Waiting, thread };
        self.entries.insert(at, entry);
        self.assign_seats();
        number
    }

    pub fn leave(&mut self, number: u64) {
        self.entries.retain(|entry| entry.number != number);
        self.assign_seats();
    }

    /// Takes note of what a job has used, and says what it may do now.
    pub fn report(&mut self, number: u64, usage: Consumption) -> Seat {
        let at = self.entries.iter().position(|entry| entry.number == number);
        let at = at.expect("a job reports only between joining and leaving");
        let entry = &mut self.entries[at];
        let rank = RANKS.partition_point(|&time| time <= usage.total_time);
        let rank = entry.rank.and(Some(rank)).filter(|_| usage.processor_time < SLICE);
        entry.memory = usage.memory;
        if std::mem::replace(&mut entry.rank, rank) != rank {
            self.assign_seats();
        }
        self.entries[at].seat
    }

    /// A free worker goes to a job at once, so one that is left over is idle.
    pub fn lend_worker(&mut self) -> bool {
        let is_idle = self.running() + self.lent < self.workers;
        self.lent += usize::from(is_idle);
        is_idle
    }

    pub fn return_worker(&mut self) {
        self.lent -= 1;
        self.assign_seats();
    }

    pub fn unpark_all(&self) {
        self.entries.iter().for_each(|entry| entry.thread.unpark());
    }

    fn assign_seats(&mut self) {
        let idle_workers = self.workers - self.lent - self.running();
        self.unseated().take(idle_workers).for_each(|entry| entry.take(Seat::Worker));
        self.fill_the_express_lane();
        self.limit_the_waiting();
    }

    fn unseated(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.entries.iter_mut().filter(|entry| matches!(entry.seat, Seat::Express | Seat::Waiting))
    }

    fn fill_the_express_lane(&mut self) {
        let width = self.workers;
        let mut in_slice: Vec<_> = self.unseated().filter(|entry| entry.rank.is_some()).collect();
        // The last rank has the lines of long streams, which take turns.
        in_slice.sort_unstable_by_key(|entry| match entry.rank {
            Some(rank) if rank < RANKS.len() => {
                (rank, Some(Reverse(entry.requested)), entry.number)
            }
            _ => (RANKS.len(), None, entry.number),
        });
        for (place, entry) in in_slice.into_iter().enumerate() {
            entry.rank = entry.rank.filter(|_| place < MAX_SLICES);
            entry.take(if place < width.min(MAX_SLICES) { Seat::Express } else { Seat::Waiting });
        }
    }

    /// The first in line may hold any memory, or a large job could never wait at all.
    fn limit_the_waiting(&mut self) {
        let (max_waiting, mut memory_left) = (self.max_waiting, self.max_waiting_memory);
        let mut waiting = 0;
        for entry in self.unseated().filter(|entry| entry.rank.is_none()) {
            let memory = if waiting == 0 { 0 } else { entry.memory };
            if waiting == max_waiting {
                entry.take(Seat::NoPlace);
            } else if memory > memory_left {
                entry.take(Seat::NoMemory);
            } else {
                entry.take(Seat::Waiting);
                (waiting, memory_left) = (waiting + 1, memory_left - memory);
            }
        }
    }
}

impl Entry {
    fn take(&mut self, seat: Seat) {
        if std::mem::replace(&mut self.seat, seat) != seat {
            self.thread.unpark();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Seat::*;
    use super::*;

    fn seats(queue: &Queue) -> Vec<Seat> {
        queue.entries.iter().map(|entry| entry.seat).collect()
    }

    /// A request that comes after all that are there.
    fn join(queue: &mut Queue) -> u64 {
        queue.join(Instant::now() + Duration::from_secs(queue.arrivals))
    }

    fn after(milliseconds: u64) -> Consumption {
        let time = Duration::from_millis(milliseconds);
        Consumption { processor_time: time, total_time: time, memory: 0 }
    }

    #[test]
    fn the_lane_serves_the_least_served_and_then_the_newest() {
        let mut queue = Queue::new(1, 9, 0);
        let jobs = [(); 4].map(|()| join(&mut queue));
        assert_eq!(seats(&queue), [Worker, Waiting, Waiting, Express]);
        assert!(queue.is_crowded());
        queue.report(jobs[3], after(20));
        assert_eq!(seats(&queue), [Worker, Waiting, Express, Waiting]);
        queue.report(jobs[2], after(90));
        queue.report(jobs[1], after(9));
        assert_eq!(seats(&queue), [Worker, Waiting, Waiting, Express]);
    }

    #[test]
    fn a_line_of_a_long_stream_has_a_slice_but_yields_to_new_requests() {
        let mut queue = Queue::new(1, 9, 0);
        let [_, request, line] = [(); 3].map(|()| join(&mut queue));
        queue.report(request, after(100));
        assert_eq!(queue.report(line, Consumption { total_time: 9 * SLICE, ..after(1) }), Waiting);
        queue.leave(request);
        assert_eq!(seats(&queue), [Worker, Express]);
    }

    #[test]
    fn a_line_of_a_young_stream_keeps_the_place_of_its_request() {
        let mut queue = Queue::new(1, 9, 0);
        let [_, older] = [(); 2].map(|()| join(&mut queue));
        let newer = join(&mut queue);
        let line = queue.join(Instant::now() + Duration::from_millis(1500));
        queue.report(older, after(10));
        queue.report(newer, after(10));
        assert_eq!(queue.report(line, Consumption { total_time: 2 * SLICE, ..after(1) }), Waiting);
        queue.leave(newer);
        assert_eq!(queue.report(line, after(10)), Express);
    }

    #[test]
    fn workers_and_places_go_by_arrival_whoever_spends_a_slice_first() {
        let mut queue = Queue::new(1, 2, 0);
        let jobs = [(); 4].map(|()| join(&mut queue));
        jobs.iter().rev().for_each(|&job| _ = queue.report(job, after(999)));
        assert_eq!(seats(&queue), [Worker, Waiting, Waiting, NoPlace]);
        assert!(queue.is_full());
        queue.leave(jobs[0]);
        assert_eq!(seats(&queue), [Worker, Waiting, NoPlace]);
        assert!(!queue.is_full());
    }

    #[test]
    fn threads_and_memory_that_wait_are_bounded() {
        let mut queue = Queue::new(1, 3, 100);
        (0..1 + 3 + MAX_SLICES + 5).for_each(|_| _ = join(&mut queue));
        assert_eq!(seats(&queue).into_iter().filter(|&seat| seat == NoPlace).count(), 5);

        let mut queue = Queue::new(1, 9, 100);
        for memory in [500, 500, 60, 60, 40] {
            let job = join(&mut queue);
            queue.report(job, Consumption { memory, ..after(999) });
        }
        assert_eq!(seats(&queue), [Worker, Waiting, Waiting, NoMemory, Waiting]);
    }

    #[test]
    fn only_an_idle_worker_is_lent_and_it_comes_back_to_a_job_that_waits() {
        let mut queue = Queue::new(2, 9, 0);
        join(&mut queue);
        assert!(queue.lend_worker() && !queue.lend_worker());
        join(&mut queue);
        assert_eq!(seats(&queue), [Worker, Express]);
        queue.return_worker();
        assert!(!queue.is_crowded());
        assert_eq!(seats(&queue), [Worker, Worker]);
        assert!(!queue.lend_worker());
    }
}
