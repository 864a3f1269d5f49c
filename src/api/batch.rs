//! Many requests as one job: JSON Lines in, and one line out for each, in order.
//!
//! Each line goes through its operation's own `run`, and any idle workers share the lines.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::thread;

use bytes::{Buf, Bytes};

use super::{Delivery, Encoding, Input, Operation, Reply, Request, WholeReply, state};
use crate::budget::{Budget, Buffer, Supervisor};
use crate::cost::{self, Work};
use crate::error::{Cause, Code, Error, Result};
use crate::format;
use crate::lock::lock;

/// No line is begun while the answers that wait for an earlier one have this many bytes.
const MAX_EARLY_BYTES: usize = 128 << 10;
/// A thread looks for idle workers, or gives its own back, after this much work.
const ROUND: Work = 1_000_000;

/// Words the line of a request that failed.
pub type ErrorLine = fn(Error) -> String;

/// Returns how many of the requests failed.
pub fn run(
    operation: Operation,
    mut input: Input,
    error_line: ErrorLine,
    reply: &mut dyn Reply,
) -> Result<u64> {
    input.body = format::decode(input.body, input.limits.max_body, &input.budget)?;
    check_options(operation, &input)?;
    input.budget.progress().plan(0..=input.body.len() as u64);
    let _early_errors = input.budget.reserve(MAX_EARLY_BYTES)?;
    reply.begin(Encoding::JsonLines);
    let queue = Queue { rest: input.body.clone(), ..Queue::default() };
    let (supervisor, queue) = (Arc::new(input.budget.clone()), Mutex::new((queue, reply)));
    let batch = Batch { input, operation, error_line, supervisor, queue };
    loop {
        batch.run_on_all_idle_workers();
        let (queue, _) = &mut *lock(&batch.queue);
        if let Some(line) = queue.crowded_out.take() {
            queue.go_back_to(line, &batch.input.body);
        }
        if let Some(error) = queue.stop.take() {
            return Err(error);
        } else if queue.rest.is_empty() {
            return Ok(queue.failures);
        }
    }
}

/// Fails for what is wrong with the whole batch, which is what its options alone can show.
fn check_options(operation: Operation, input: &Input) -> Result<()> {
    // This stands for the lines, which may give what the options lack.
    let body = if operation.field("generations").is_some() { r#"{"generations":0}"# } else { "{}" };
    let request = Request::deserialize(Input { body: body.into(), ..input.clone() }, operation)?;
    request.fields.iter().try_for_each(|field| (field.declaration.check)(&request))?;
    state::read_rule(&request)?;
    let is_raw = request.field("raw").is_some_and(|raw| raw.text() == "true");
    if is_raw { Err(no_raw().in_an_option()) } else { Ok(()) }
}

fn no_raw() -> Error {
    Code::InvalidRequest
        .because("`raw` does not go with a batch, whose reply is lines of JSON. Remove it.")
        .caused_by(Cause::NeedsJson)
}

struct Batch<'a> {
    /// The whole body, and what all requests share.
    input: Input,
    operation: Operation,
    error_line: ErrorLine,
    /// The batch's budget, which has the say over each request's own.
    supervisor: Arc<dyn Supervisor>,
    queue: Mutex<(Queue, &'a mut dyn Reply)>,
}

/// The lines that are yet to be run, and the answers that are yet to be written.
#[derive(Default)]
struct Queue {
    rest: Bytes,
    /// The lines before `rest`, blank ones too.
    lines_passed: usize,
    taken: usize,
    written: usize,
    failures: u64,
    /// Answers that wait for an earlier one, by their index and with their line's number.
    early: BTreeMap<usize, (usize, Answer)>,
    early_bytes: usize,
    /// Why the whole batch must end, at the first request that this left unanswered.
    stop: Option<Error>,
    /// The first request that lacked memory, which the batch's other requests may have held.
    crowded_out: Option<Line>,
    /// After that, requests run one at a time.
    is_serial: bool,
}

struct Line {
    index: usize,
    /// From 1, with blank lines.
    number: usize,
    text: Bytes,
    /// The length of the body from this line on.
    bytes_to_the_end: usize,
}

enum Answer {
    State(Buffer<u8>),
    Failure(String),
}

impl Batch<'_> {
    /// Returns when no line may be begun, and all that were have ended.
    fn run_on_all_idle_workers(&self) {
        thread::scope(|scope| {
            loop {
                while let Some(worker) = self.borrow_worker()
                    && thread::Builder::new().spawn_scoped(scope, || self.help(worker)).is_ok()
                {
                }
                if !self.run_a_round() {
                    break;
                }
            }
        });
    }

    fn borrow_worker(&self) -> Option<Box<dyn Send>> {
        let has_work_to_share = lock(&self.queue).0.has_several();
        has_work_to_share.then(|| self.input.budget.borrow_worker())?
    }

    /// Gives the worker back after each round, so that a job which waits for it gets it then.
    fn help(&self, mut worker: Box<dyn Send>) {
        while self.run_a_round() {
            drop(worker);
            let Some(again) = self.borrow_worker() else { return };
            worker = again;
        }
    }

    /// Says whether more lines may be begun.
    fn run_a_round(&self) -> bool {
        let mut work = 0;
        while work < ROUND {
            let Some(line) = lock(&self.queue).0.take() else { return false };
            let budget = self.input.budget.dependant(self.supervisor.clone());
            let answer = self.answer(&line, &budget);
            let (queue, reply) = &mut *lock(&self.queue);
            match answer {
                Ok(Some(answer)) => queue.write(line, answer, *reply),
                Ok(None) => queue.crowd_out(line),
                Err(error) => queue.stop_at(line.number, error),
            }
            self.input.budget.progress().reach((self.input.body.len() - queue.rest.len()) as u64);
            work += cost::batch::REQUEST + budget.spent();
        }
        true
    }

    /// `None` if the request must be tried again alone. An error here is one that stops the batch.
    fn answer(&self, line: &Line, budget: &Budget) -> Result<Option<Answer>> {
        let input = Input {
            body: line.text.clone(),
            options: self.input.options.clone(),
            delivery: Delivery::InABatch,
            limits: self.input.limits,
            budget: budget.clone(),
        };
        // A small request does too little work to be checked by its own budget.
        self.input.budget.spend(cost::batch::REQUEST)?;
        let mut reply = WholeReply::new(budget);
        let mut error =
            match catch_unwind(AssertUnwindSafe(|| self.operation.run(input, &mut reply))) {
                Ok(Ok(())) if reply.encoding == Encoding::Json => {
                    return Ok(Some(Answer::State(reply.bytes)));
                }
                Ok(Ok(())) => no_raw().at("/raw"),
                Ok(Err(error)) => error,
                Err(_) => Code::Internal.because("The request hit a bug in lifed. Report it."),
            };
        // What stopped this request may have stopped the whole batch.
        budget.check()?;
        if matches!(error.cause, Some(Cause::MemoryInUse)) && !lock(&self.queue).0.is_serial {
            return Ok(None);
        }
        let may_be_run_together =
            self.input.delivery == Delivery::AsAForm && line.text == self.input.body;
        if error.code == Code::Malformed && may_be_run_together {
            error = error.caused_by(Cause::Damaged);
        }
        Ok(Some(Answer::Failure((self.error_line)(error.in_batch_line(line.number)))))
    }
}

impl Answer {
    fn len(&self) -> usize {
        match self {
            Self::State(line) => line.len(),
            Self::Failure(line) => line.len(),
        }
    }
}

impl Queue {
    fn is_open(&self) -> bool {
        self.stop.is_none()
            && self.crowded_out.is_none()
            && self.early_bytes < MAX_EARLY_BYTES
            && !self.rest.is_empty()
    }

    fn has_several(&self) -> bool {
        self.is_open()
            && !self.is_serial
            && memchr::memchr(b'\n', &self.rest).is_some_and(|end| end + 1 < self.rest.len())
    }

    /// The next line that is not blank, without its line end.
    fn take(&mut self) -> Option<Line> {
        if !self.is_open() {
            return None;
        }
        let blanks = self.rest.len() - self.rest.trim_ascii_start().len();
        let start = memchr::memrchr(b'\n', &self.rest[..blanks]).map_or(0, |at| at + 1);
        let end =
            memchr::memchr(b'\n', &self.rest[blanks..]).map_or(self.rest.len(), |at| blanks + at);
        self.lines_passed += 1 + memchr::memchr_iter(b'\n', &self.rest[..start]).count();
        let (text, bytes_to_the_end) = (self.rest.slice(start..end), self.rest.len() - start);
        self.rest.advance(self.rest.len().min(end + 1));
        (blanks < end).then(|| {
            self.taken += 1;
            Line { index: self.taken - 1, number: self.lines_passed, text, bytes_to_the_end }
        })
    }

    /// Writes the answer to `line` and any that waited for it, unless it must wait itself.
    fn write(&mut self, line: Line, answer: Answer, reply: &mut dyn Reply) {
        self.early_bytes += answer.len();
        self.early.insert(line.index, (line.number, answer));
        while let Some((number, answer)) = self.early.remove(&self.written) {
            self.early_bytes -= answer.len();
            let outcome = match answer {
                Answer::State(state) => reply.put(state),
                Answer::Failure(error) => {
                    self.failures += 1;
                    reply
                        .write_all(error.as_bytes())
                        .and_then(|()| reply.flush())
                        .map_err(Error::from)
                }
            };
            match outcome {
                Ok(()) => self.written += 1,
                Err(error) => self.stop_at(number + 1, error),
            }
        }
    }

    fn crowd_out(&mut self, line: Line) {
        if self.crowded_out.as_ref().is_none_or(|other| other.index > line.index) {
            self.crowded_out = Some(line);
        }
    }

    /// Forgets the answers after `line`, which frees their memory.
    fn go_back_to(&mut self, line: Line, body: &Bytes) {
        (self.early, self.early_bytes) = Default::default();
        self.rest = body.slice(body.len() - line.bytes_to_the_end..);
        (self.taken, self.lines_passed) = (line.index, line.number - 1);
        self.is_serial = true;
        if let Some(stop) = self.stop.clone() {
            self.stop_at(line.number, stop);
        }
    }

    fn stop_at(&mut self, line: usize, error: Error) {
        if self.stop.as_ref().is_none_or(|earlier| earlier.batch_line > Some(line)) {
            self.stop = Some(error.in_batch_line(line));
        }
    }
}
