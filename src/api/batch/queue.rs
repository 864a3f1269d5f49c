//! The requests of a batch that are yet to be run, and the answers that are yet to be written.

use std::collections::BTreeMap;

use super::requests::{Position, Requests};
use crate::api::reply::{Encoding, Reply};
use crate::budget::Buffer;
use crate::error::{Error, Result};

/// The most bytes of answers that may wait for an earlier one. Beyond that, no request is begun.
pub const MAX_EARLY_BYTES: usize = 128 << 10;

/// Hands out a batch's requests to its threads, and writes their answers in order.
pub struct Queue<'a> {
    requests: &'a Requests,
    reply: &'a mut dyn Reply,
    /// The first request that nobody has taken.
    next: Option<Position>,
    /// The number of requests that have been taken.
    taken: usize,
    /// The number of answers that have been written.
    written: usize,
    /// The number of those that are errors.
    failures: u64,
    /// Answers that wait for an earlier one, by their index.
    early: BTreeMap<usize, Answered>,
    early_bytes: usize,
    /// The error that ends the whole batch. Its line is the first request that it left unanswered.
    stop: Option<Error>,
    /// The first request that lacked memory, which the batch's other requests may have held.
    crowded_out: Option<Task>,
    /// Whether requests run one at a time, as they do once one has been crowded out.
    pub is_serial: bool,
}

/// A request that a thread has taken.
pub struct Task {
    pub position: Position,
    /// The number of requests before it.
    index: usize,
    is_last: bool,
}

/// A request that has been run, and its answer.
struct Answered {
    task: Task,
    answer: Answer,
}

/// The answer to one request: a line of JSON, with its line end.
pub enum Answer {
    State(Buffer<u8>),
    Failure(String),
}

impl Answer {
    fn len(&self) -> usize {
        match self {
            Self::State(line) => line.len(),
            Self::Failure(line) => line.len(),
        }
    }
}

impl<'a> Queue<'a> {
    /// Makes the queue, and begins the reply.
    pub fn new(requests: &'a Requests, reply: &'a mut dyn Reply) -> Result<Self> {
        let next = requests.first();
        reply.begin(requests.encoding());
        if requests.encoding() == Encoding::JsonArray {
            reply.write_all(if next.is_some() { b"[\n" } else { b"[]\n" })?;
        }
        Ok(Self {
            requests,
            reply,
            next,
            taken: 0,
            written: 0,
            failures: 0,
            early: BTreeMap::new(),
            early_bytes: 0,
            stop: None,
            crowded_out: None,
            is_serial: false,
        })
    }

    /// Whether another request may be begun.
    fn is_open(&self) -> bool {
        self.stop.is_none() && self.crowded_out.is_none() && self.early_bytes < MAX_EARLY_BYTES
    }

    pub fn has_work_to_share(&self) -> bool {
        let has_two = self.next.as_ref().is_some_and(|next| next.span.end < self.requests.end());
        self.is_open() && !self.is_serial && has_two
    }

    /// Hands out the next request, unless there is none or it must wait.
    pub fn take(&mut self) -> Option<Task> {
        if !self.is_open() {
            return None;
        }
        let position = self.next.take()?;
        let index = self.taken;
        self.next = self.requests.after(&position);
        self.taken += 1;
        Some(Task { position, index, is_last: self.next.is_none() })
    }

    /// Writes an answer and any that waited for it, unless it must wait itself.
    pub fn answer(&mut self, task: Task, answer: Answer) {
        self.early_bytes += answer.len();
        self.early.insert(task.index, Answered { task, answer });
        while let Some(Answered { task, answer }) = self.early.remove(&self.written) {
            self.early_bytes -= answer.len();
            match self.write(&task, answer) {
                Ok(()) => self.written += 1,
                Err(error) => self.stop_at(task.position.number, error),
            }
        }
    }

    fn write(&mut self, task: &Task, answer: Answer) -> Result<()> {
        let ending = match self.requests.encoding() {
            Encoding::JsonArray if task.is_last => "\n]\n",
            Encoding::JsonArray => ",\n",
            _ => "\n",
        };
        match answer {
            Answer::State(mut line) => {
                line.truncate(line.len() - 1);
                line.extend(ending.as_bytes())?;
                self.reply.put(line)
            }
            Answer::Failure(line) => {
                self.failures += 1;
                self.reply.write_all([line.trim_end(), ending].concat().as_bytes())?;
                Ok(self.reply.flush()?)
            }
        }
    }

    /// Notes a request that lacked memory. The batch goes back to the first such, and runs it alone.
    pub fn crowd_out(&mut self, task: Task) {
        if self.crowded_out.as_ref().is_none_or(|other| other.index > task.index) {
            self.crowded_out = Some(task);
        }
    }

    /// Ends the batch with `error`, unless an earlier line has ended it.
    pub fn stop_at(&mut self, line: usize, error: Error) {
        if self.stop.as_ref().is_none_or(|earlier| earlier.batch_line > Some(line)) {
            self.stop = Some(error.in_batch_line(line));
        }
    }

    /// The number of requests that failed, or `None` if there are more to take. Call it only while
    /// no request is running.
    pub fn outcome(&mut self) -> Result<Option<u64>> {
        if let Some(task) = self.crowded_out.take() {
            // Forgetting the later answers frees their memory.
            self.early.clear();
            self.early_bytes = 0;
            if let Some(stop) = self.stop.clone() {
                self.stop_at(task.position.number, stop);
            }
            self.taken = task.index;
            self.next = Some(task.position);
            self.is_serial = true;
        }
        if let Some(error) = self.stop.take() {
            return Err(error);
        }
        Ok(if self.next.is_none() { Some(self.failures) } else { None })
    }
}
