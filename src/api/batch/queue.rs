//! The requests of a batch that are yet to be run, and the answers that are yet to be written.

use std::collections::BTreeMap;

use super::requests::{Place, Requests};
use crate::api::{Encoding, Reply};
use crate::budget::Buffer;
use crate::error::{Error, Result};

/// No request is begun while the answers that wait for an earlier one have this many bytes.
pub const MAX_EARLY_BYTES: usize = 128 << 10;

pub struct Queue<'a> {
    requests: &'a Requests,
    reply: &'a mut dyn Reply,
    /// The first request that nobody has taken.
    next: Option<Place>,
    taken: usize,
    written: usize,
    failures: u64,
    /// Answers that wait for an earlier one, by their index.
    early: BTreeMap<usize, (Task, Answer)>,
    early_bytes: usize,
    /// Why the whole batch must end, at the first request that this left unanswered.
    stop: Option<Error>,
    /// The first request that lacked memory, which the batch's other requests may have held.
    crowded_out: Option<Task>,
    /// After that, requests run one at a time.
    pub is_serial: bool,
}

/// A request that a thread has taken.
pub struct Task {
    pub place: Place,
    index: usize,
    is_last: bool,
}

/// One line of JSON, with its line end.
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
    /// Begins the reply.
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

    fn is_open(&self) -> bool {
        self.stop.is_none() && self.crowded_out.is_none() && self.early_bytes < MAX_EARLY_BYTES
    }

    pub fn has_work_to_share(&self) -> bool {
        let has_two = self.next.as_ref().is_some_and(|next| next.span.end < self.requests.end());
        self.is_open() && !self.is_serial && has_two
    }

    pub fn take(&mut self) -> Option<Task> {
        let is_open = self.is_open();
        let place = self.next.take_if(|_| is_open)?;
        (self.next, self.taken) = (self.requests.after(&place), self.taken + 1);
        Some(Task { place, index: self.taken - 1, is_last: self.next.is_none() })
    }

    /// Writes an answer and any that waited for it, unless it must wait itself.
    pub fn answer(&mut self, task: Task, answer: Answer) {
        self.early_bytes += answer.len();
        self.early.insert(task.index, (task, answer));
        while let Some((task, answer)) = self.early.remove(&self.written) {
            self.early_bytes -= answer.len();
            match self.write(&task, answer) {
                Ok(()) => self.written += 1,
                Err(error) => self.stop_at(task.place.number, error),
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

    pub fn crowd_out(&mut self, task: Task) {
        if self.crowded_out.as_ref().is_none_or(|other| other.index > task.index) {
            self.crowded_out = Some(task);
        }
    }

    pub fn stop_at(&mut self, line: usize, error: Error) {
        if self.stop.as_ref().is_none_or(|earlier| earlier.batch_line > Some(line)) {
            self.stop = Some(error.in_batch_line(line));
        }
    }

    /// When no request is running: how many failed, or `None` if there are more to take.
    pub fn outcome(&mut self) -> Result<Option<u64>> {
        if let Some(task) = self.crowded_out.take() {
            // Forgetting the later answers frees their memory.
            (self.early, self.early_bytes) = Default::default();
            if let Some(stop) = self.stop.clone() {
                self.stop_at(task.place.number, stop);
            }
            (self.taken, self.next, self.is_serial) = (task.index, Some(task.place), true);
        }
        self.stop.take().map_or(Ok(self.next.is_none().then_some(self.failures)), Err)
    }
}
