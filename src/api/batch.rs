//! Many requests as one job: JSON Lines in, and one line out for each, in order.
//!
//! Each line goes through its operation's own `run`. The batch is computed in pieces, so that it
//! holds little and waits for its reader, and within a piece any idle workers share the lines.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::thread;

use bytes::{Buf, Bytes};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::fields::Fields;
use super::source::Deferred;
use super::{Encoding, Input, Operation, Outbox, Reply, Stream, deserializer, state};
use crate::budget::{Budget, Buffer, Reservation, Supervisor};
use crate::cost::{self, Work};
use crate::error::{Cause, Code, Error, Result};
use crate::format::text;
use crate::lock::lock;

/// A piece ends when it has this many bytes of reply.
const PIECE: usize = 128 << 10;
/// A thread looks for idle workers, or gives its own back, after this much work.
const ROUND: Work = 1_000_000;

/// Words the line of a request that failed.
pub type ErrorLine = fn(Error) -> String;

/// Fails for what is wrong with the whole batch, which is what its options alone can show.
pub(super) fn start<T: DeserializeOwned>(
    mut input: Input,
    operation: Operation,
    error_line: ErrorLine,
) -> Result<Reply> {
    input.unwrap_body()?;
    check_options::<T>(&input, operation)?;
    let budget = input.budget.clone();
    budget.progress().plan(0..=input.body.len() as u64);
    let batch = Batch {
        operation,
        error_line,
        supervisor: Arc::new(budget.clone()),
        _piece: budget.reserve(PIECE)?,
        requests: Mutex::new(Requests { rest: input.body.clone(), ..Requests::default() }),
        input,
    };
    Ok(Reply {
        encoding: Encoding::JsonLines,
        bytes: Buffer::new(&budget),
        rest: Some(Box::new(batch)),
    })
}

fn check_options<T: DeserializeOwned>(input: &Input, operation: Operation) -> Result<()> {
    #[derive(Deserialize)]
    struct Common {
        rule: Option<Deferred>,
        #[serde(default)]
        raw: bool,
    }
    // This stands for the lines, which may give what the options lack.
    let body = if operation.field("generations").is_some() { r#"{"generations":0}"# } else { "{}" };
    let fields = Fields::read(Input { body: body.into(), ..input.clone() }, operation)?;
    deserializer::deserialize::<T>(&fields)?;
    let Common { rule, raw } = deserializer::deserialize(&fields)?;
    state::read_rule(rule, &fields)?;
    if raw { Err(no_raw().in_an_option()) } else { Ok(()) }
}

fn no_raw() -> Error {
    Code::InvalidRequest
        .because("`raw` does not go with a batch, whose reply is lines of JSON. Remove it.")
        .caused_by(Cause::NeedsJson)
}

struct Batch {
    /// The whole body, and what all requests share.
    input: Input,
    operation: Operation,
    error_line: ErrorLine,
    /// The batch's budget, which has the say over each request's own.
    supervisor: Arc<dyn Supervisor>,
    requests: Mutex<Requests>,
    /// For the short lines in the outbox.
    _piece: Reservation,
}

#[derive(Default)]
struct Requests {
    rest: Bytes,
    /// The lines before `rest`, blank ones too.
    lines_passed: usize,
    taken: usize,
    posted: usize,
    /// Answers that wait for an earlier one, by their index.
    early: BTreeMap<usize, Answer>,
    bytes_in_piece: usize,
    /// Why the whole batch must end, at the first request that this left unanswered.
    stop: Option<Error>,
    /// The first request that lacked memory, which the batch's other requests may have held.
    crowded_out: Option<Request>,
    /// After that, requests run one at a time.
    is_serial: bool,
}

struct Request {
    index: usize,
    /// From 1.
    line: usize,
    text: Bytes,
    /// The length of the body from this line on.
    bytes_to_the_end: usize,
}

enum Answer {
    Reply(Buffer<u8>),
    Failure(String),
}

impl Stream for Batch {
    fn compute(&mut self, outbox: &Outbox) -> Result<bool> {
        let batch = &*self;
        lock(&batch.requests).bytes_in_piece = 0;
        thread::scope(|scope| {
            loop {
                while let Some(worker) = batch.borrow_worker() {
                    scope.spawn(move || batch.help(worker, outbox));
                }
                if !batch.run_a_round(outbox) {
                    break;
                }
            }
        });
        let mut requests = lock(&batch.requests);
        if let Some(request) = requests.crowded_out.take() {
            requests.go_back_to(request, &batch.input.body);
        }
        batch.input.budget.progress().reach((batch.input.body.len() - requests.rest.len()) as u64);
        requests.stop.take().map_or(Ok(!requests.rest.is_empty()), Err)
    }
}

impl Batch {
    fn borrow_worker(&self) -> Option<Box<dyn Send>> {
        let has_work_to_share = lock(&self.requests).has_several();
        has_work_to_share.then(|| self.input.budget.borrow_worker())?
    }

    /// Gives the worker back after each round, so that a job which waits for it gets it then.
    fn help(&self, mut worker: Box<dyn Send>, outbox: &Outbox) {
        while self.run_a_round(outbox) {
            drop(worker);
            let Some(again) = self.borrow_worker() else { return };
            worker = again;
        }
    }

    /// Says whether the piece has more requests.
    fn run_a_round(&self, outbox: &Outbox) -> bool {
        let mut work = 0;
        while work < ROUND {
            let Some(request) = lock(&self.requests).take(&self.input.budget) else { return false };
            let budget = self.input.budget.dependant(self.supervisor.clone());
            match self.answer(&request, &budget) {
                Ok(Some(answer)) => lock(&self.requests).post(request.index, answer, outbox),
                Ok(None) => lock(&self.requests).crowd_out(request),
                Err(error) => lock(&self.requests).stop_at(request.line, error),
            }
            work += cost::batch::REQUEST + budget.spent();
        }
        true
    }

    /// `None` if the request must be tried again alone. An error here is one that stops the batch.
    fn answer(&self, request: &Request, budget: &Budget) -> Result<Option<Answer>> {
        let input = Input {
            body: request.text.clone(),
            options: self.input.options.clone(),
            may_have_lost_line_breaks: false,
            is_batch_line: true,
            limits: self.input.limits,
            budget: budget.clone(),
        };
        // A small request does too little work to be checked by its own budget.
        self.input.budget.spend(cost::batch::REQUEST)?;
        let mut error = match catch_unwind(AssertUnwindSafe(|| self.operation.run_fn()(input))) {
            Ok(Ok(reply)) if reply.encoding == Encoding::Json => {
                return Ok(Some(Answer::Reply(reply.bytes)));
            }
            Ok(Ok(_)) => no_raw().at("/raw"),
            Ok(Err(error)) => error,
            Err(_) => Code::Internal.because("The request hit a bug in lifed. Report it."),
        };
        // What stopped this request may have stopped the whole batch.
        budget.check()?;
        if matches!(error.cause, Some(Cause::MemoryInUse)) && !lock(&self.requests).is_serial {
            return Ok(None);
        }
        let may_be_run_together =
            self.input.may_have_lost_line_breaks && request.text == self.input.body;
        if error.code == Code::Malformed && may_be_run_together {
            error = error.caused_by(Cause::Damaged);
        }
        Ok(Some(Answer::Failure((self.error_line)(error.in_batch_line(request.line)))))
    }
}

impl Requests {
    fn is_open(&self) -> bool {
        self.stop.is_none()
            && self.crowded_out.is_none()
            && self.bytes_in_piece < PIECE
            && !self.rest.is_empty()
    }

    fn has_several(&self) -> bool {
        self.is_open()
            && !self.is_serial
            && memchr::memchr(b'\n', &self.rest).is_some_and(|end| end + 1 < self.rest.len())
    }

    /// The next line that is not blank, without its line end.
    fn take(&mut self, budget: &Budget) -> Option<Request> {
        if !self.is_open() {
            return None;
        }
        let blanks = text::leading_blanks(&self.rest, budget);
        let blanks = blanks.map_err(|error| self.stop_at(self.lines_passed + 1, error)).ok()?;
        let start = memchr::memrchr(b'\n', &self.rest[..blanks]).map_or(0, |at| at + 1);
        let end =
            memchr::memchr(b'\n', &self.rest[blanks..]).map_or(self.rest.len(), |at| blanks + at);
        self.lines_passed += 1 + memchr::memchr_iter(b'\n', &self.rest[..start]).count();
        let (text, bytes_to_the_end) = (self.rest.slice(start..end), self.rest.len() - start);
        self.rest.advance(self.rest.len().min(end + 1));
        (blanks < end).then(|| {
            self.taken += 1;
            Request { index: self.taken - 1, line: self.lines_passed, text, bytes_to_the_end }
        })
    }

    fn post(&mut self, index: usize, answer: Answer, outbox: &Outbox) {
        self.bytes_in_piece += match &answer {
            Answer::Reply(line) => line.len(),
            Answer::Failure(line) => line.len(),
        };
        self.early.insert(index, answer);
        while let Some(answer) = self.early.remove(&self.posted) {
            match answer {
                Answer::Reply(line) => outbox.post(line),
                Answer::Failure(line) => outbox.post_copy(line.as_bytes()),
            }
            self.posted += 1;
        }
    }

    fn crowd_out(&mut self, request: Request) {
        if self.crowded_out.as_ref().is_none_or(|other| other.index > request.index) {
            self.crowded_out = Some(request);
        }
    }

    /// Forgets the answers after `request`, which frees their memory.
    fn go_back_to(&mut self, request: Request, body: &Bytes) {
        self.early.clear();
        self.rest = body.slice(body.len() - request.bytes_to_the_end..);
        (self.taken, self.lines_passed) = (request.index, request.line - 1);
        self.is_serial = true;
        self.stop = self.stop.take().map(|stop| {
            let line = stop.batch_line.map_or(request.line, |line| line.min(request.line));
            stop.in_batch_line(line)
        });
    }

    fn stop_at(&mut self, line: usize, error: Error) {
        if self.stop.as_ref().is_none_or(|earlier| earlier.batch_line > Some(line)) {
            self.stop = Some(error.in_batch_line(line));
        }
    }
}
