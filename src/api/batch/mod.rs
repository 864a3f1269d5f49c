//! Many requests as one job, with one answer for each, in order.
//!
//! Each request goes through its operation's own `run`, and any idle workers share them.

mod queue;
mod requests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use super::reply::output;
use super::{Delivery, Encoding, Input, Operation, Reply, Request, WholeReply, state};
use crate::budget::{Budget, Buffer, Supervisor};
use crate::error::{Cause, Code, Error, Result};
use crate::lock::lock;
use crate::{cost, format};
use queue::{Answer, MAX_EARLY_BYTES, Queue};
use requests::{Place, Requests};

/// Words the line of a request that failed.
pub type ErrorLine = fn(Error) -> String;

/// Returns how many of the requests failed.
pub fn run(
    operation: Operation,
    mut input: Input,
    error_line: ErrorLine,
    reply: &mut dyn Reply,
) -> Result<u64> {
    let body = std::mem::take(&mut input.body);
    input.may_reply_npy = false;
    check_options(operation, &input)?;
    let budget = &input.budget;
    let requests = &Requests::of(format::decode(body, input.limits.max_body, budget)?, budget)?;
    budget.progress().plan(0..=requests.end() as u64);
    let _early_errors = budget.reserve(MAX_EARLY_BYTES)?;
    let (supervisor, queue) = (Arc::new(budget.clone()), Mutex::new(Queue::new(requests, reply)?));
    let batch = Batch { input: &input, requests, operation, error_line, supervisor, queue };
    loop {
        budget.share(|| lock(&batch.queue).has_work_to_share(), || batch.run_a_round());
        if let Some(failures) = lock(&batch.queue).outcome()? {
            return Ok(failures);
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
    if request.field("output").is_some_and(|output| output.text() == "npy") {
        output::check_npy(&request, false)?;
    }
    let is_raw = request.field("raw").is_some_and(|raw| raw.text() == "true");
    if is_raw { Err(no_raw().in_an_option()) } else { Ok(()) }
}

fn no_raw() -> Error {
    Code::InvalidRequest
        .because("`raw` does not go with a batch, whose reply is JSON. Remove it.")
        .caused_by(Cause::NeedsJson)
}

struct Batch<'a> {
    /// What all requests share.
    input: &'a Input,
    requests: &'a Requests,
    operation: Operation,
    error_line: ErrorLine,
    /// The batch's budget, which has the say over each request's own.
    supervisor: Arc<dyn Supervisor>,
    queue: Mutex<Queue<'a>>,
}

impl Batch<'_> {
    /// Says whether more requests may be begun.
    fn run_a_round(&self) -> bool {
        let mut work = 0;
        while work < cost::batch::ROUND {
            let Some(task) = lock(&self.queue).take() else { return false };
            let budget = self.input.budget.dependant(self.supervisor.clone());
            budget.start_clock();
            let answer = self.answer(&task.place, &budget);
            self.input.budget.progress().reach(task.place.span.end as u64);
            let queue = &mut *lock(&self.queue);
            match answer {
                Ok(Some(answer)) => queue.answer(task, answer),
                Ok(None) => queue.crowd_out(task),
                Err(error) => queue.stop_at(task.place.number, error),
            }
            work += cost::batch::REQUEST + budget.spent();
        }
        true
    }

    /// `None` if the request must be tried again alone. An error here is one that stops the batch.
    fn answer(&self, place: &Place, budget: &Budget) -> Result<Option<Answer>> {
        // A small request does too little work to be checked by its own budget.
        self.input.budget.spend(cost::batch::REQUEST)?;
        let mut error = match catch_unwind(AssertUnwindSafe(|| self.run_one(place, budget))) {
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
            self.input.delivery == Delivery::AsAForm && place.span == (0..self.requests.end());
        if error.code == Code::Malformed && may_be_run_together {
            error = error.caused_by(Cause::Damaged);
        }
        Ok(Some(Answer::Failure((self.error_line)(error.in_batch_line(place.number)))))
    }

    fn run_one(&self, place: &Place, budget: &Budget) -> Result<Buffer<u8>> {
        let input = Input {
            body: self.requests.body(place, budget)?,
            options: self.input.options.clone(),
            delivery: Delivery::InABatch,
            budget: budget.clone(),
            ..*self.input
        };
        let mut reply = WholeReply::new(budget);
        self.operation.run(input, &mut reply)?;
        if reply.encoding != Encoding::Json {
            return Err(no_raw().at("/raw"));
        }
        // Room for the comma or the bracket of an array.
        reply.bytes.reserve_exact(2).map(|()| reply.bytes)
    }
}
