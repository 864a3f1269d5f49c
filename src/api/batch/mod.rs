//! Many requests as one job, with one answer for each, in order.
//!
//! Each request goes through its operation's own `run`, and any idle workers share them.

mod queue;
mod requests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use bytes::Bytes;

use super::operation::Operation;
use super::reply::options::{RawOption, ViewOptions};
use super::reply::{Reply, WholeReply};
use super::request::state_fields::SettingFields;
use super::request::{Body, Delivery, Input, Limits, Options};
use crate::budget::{Budget, Buffer, Supervisor};
use crate::error::{Cause, Code, Error, Result};
use crate::lock::lock;
use crate::{cost, format};
use queue::{Answer, MAX_EARLY_BYTES, Queue};
use requests::{Position, Requests};

/// A front end's function that words the line of a request that failed.
pub type ErrorLine = fn(Error) -> String;

/// Answers each request in the body of `input`, and returns how many of them failed.
pub fn run(
    operation: Operation,
    input: Input,
    error_line: ErrorLine,
    reply: &mut dyn Reply,
) -> Result<u64> {
    let Input { body, options, delivery, limits, budget, .. } = input;
    let budget = &budget;
    let shared = Shared { operation, options, limits };
    shared.check_options(budget)?;
    let Body::Bytes(body) = body else {
        return Err(Code::Internal.because("A batch must be given as bytes."));
    };
    let requests = &Requests::of(format::decode(body, limits.max_body, budget)?, budget)?;
    budget.progress().plan_count(requests.end() as u64);
    let _early_errors = budget.reserve(MAX_EARLY_BYTES)?;
    let batch = Batch {
        shared,
        requests,
        delivery,
        error_line,
        budget,
        supervisor: Arc::new(budget.clone()),
        queue: Mutex::new(Queue::new(requests, reply)?),
    };
    loop {
        budget.share(|| lock(&batch.queue).has_work_to_share(), || batch.run_a_round());
        if let Some(failures) = lock(&batch.queue).outcome()? {
            return Ok(failures);
        }
    }
}

/// What all the requests of a batch have in common.
struct Shared {
    operation: Operation,
    options: Options,
    limits: Limits,
}

impl Shared {
    /// The input of the request that has `body`.
    fn input(&self, body: Body, budget: &Budget) -> Input {
        Input {
            body,
            options: self.options.clone(),
            delivery: Delivery::InABatch,
            may_reply_npy: false,
            limits: self.limits,
            budget: budget.clone(),
        }
    }

    /// Refuses options that would make every request fail, so that they are one error and not many.
    fn check_options(&self, budget: &Budget) -> Result<()> {
        let no_fields = Body::Bytes(Bytes::from_static(b"{}"));
        let request = self.operation.read(self.input(no_fields, budget))?;
        match self.operation.check_types(&request) {
            // Each request may give what the options lack.
            Err(error) if matches!(error.cause, Some(Cause::MissingOption { .. })) => {}
            outcome => outcome?,
        }
        request.read_rule(request.deserialize::<SettingFields>()?.rule)?;
        let view: ViewOptions = request.deserialize()?;
        view.check_npy_is_possible(&request)?;
        request.read_window(view.window)?;
        request.deserialize::<RawOption>()?.check_file_is_possible(&request)
    }
}

/// A batch that is being run, as each of its threads sees it.
struct Batch<'a> {
    shared: Shared,
    requests: &'a Requests,
    /// How the whole body was sent.
    delivery: Delivery,
    error_line: ErrorLine,
    /// The budget of the whole batch.
    budget: &'a Budget,
    /// The same budget, as the one that can stop each request's own.
    supervisor: Arc<dyn Supervisor>,
    queue: Mutex<Queue<'a>>,
}

impl Batch<'_> {
    /// Runs requests until it has done a round's work. Returns whether more may be begun.
    fn run_a_round(&self) -> bool {
        let mut work = 0;
        while work < cost::batch::ROUND {
            let Some(task) = lock(&self.queue).take() else { return false };
            let budget = self.budget.dependant(self.supervisor.clone());
            budget.start_clock();
            let answer = self.answer(&task.position, &budget);
            self.budget.progress().reach(task.position.span.end as u64);
            let queue = &mut *lock(&self.queue);
            match answer {
                Ok(Some(answer)) => queue.answer(task, answer),
                Ok(None) => queue.crowd_out(task),
                Err(error) => queue.stop_at(task.position.number, error),
            }
            work += cost::batch::REQUEST + budget.spent();
        }
        true
    }

    /// The answer to one request, or `None` if it lacked memory and must be tried again alone. An
    /// error here is one that stops the batch.
    fn answer(&self, position: &Position, budget: &Budget) -> Result<Option<Answer>> {
        // A small request does too little work to be checked by its own budget.
        self.budget.spend(cost::batch::REQUEST)?;
        let mut error = match catch_unwind(AssertUnwindSafe(|| self.run_one(position, budget))) {
            Ok(Ok(state)) => return Ok(Some(Answer::State(state))),
            Ok(Err(error)) => error,
            Err(_) => Code::Internal.because("The request hit a bug in lifed. Report it."),
        };
        // What stopped this request may have stopped the whole batch.
        self.supervisor.check(budget)?;
        if matches!(error.cause, Some(Cause::MemoryInUse)) {
            // If the request ran alone, other jobs hold the memory. That is no fault of this line.
            return if lock(&self.queue).is_serial { Err(error) } else { Ok(None) };
        }
        let may_be_run_together =
            self.delivery == Delivery::AsAForm && position.span == (0..self.requests.end());
        if error.code == Code::Malformed && may_be_run_together {
            error = error.caused_by(Cause::Damaged);
        }
        Ok(Some(Answer::Failure((self.error_line)(error.in_batch_line(position.number)))))
    }

    fn run_one(&self, position: &Position, budget: &Budget) -> Result<Buffer<u8>> {
        let body = self.requests.body(position, budget)?;
        let mut reply = WholeReply::new(budget);
        self.shared.operation.run(self.shared.input(body, budget), &mut reply)?;
        // This makes room for the comma or the bracket of an array.
        reply.bytes.reserve_exact(2)?;
        Ok(reply.bytes)
    }
}
