//! One operation, from a file or standard input to a file or standard output.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;

use super::destination::Destination;
use super::failure::Failure;
use super::printer::Printer;
use super::source::{self, STANDARD_INPUT};
use super::workers::Workers;
use super::{extension, progress, signals, terminal};
use crate::api::{Delivery, Input, Limits, Operation, batch};
use crate::budget::{Budget, Memory, allocator};
use crate::config::{Resources, machine};
use crate::http;

/// An operation with the arguments that it was given.
pub struct Invocation {
    pub operation: Operation,
    /// The names and values of the flags that are options of the operation.
    pub options: Vec<(String, String)>,
    pub is_batch: bool,
    pub source: Option<PathBuf>,
    pub destination: Option<PathBuf>,
    pub resources: Resources,
}

impl Invocation {
    pub fn run(mut self) -> Result<(), Failure> {
        signals::exit_on_signal()
            .map_err(|error| Failure::Error(format!("cannot handle signals: {error}")))?;
        if let Some(path) = &self.destination {
            extension::add_options(path, self.operation, &mut self.options)?;
        }
        let mut destination = Destination::open(self.destination.as_deref())?;
        if destination.is_terminal {
            terminal::check_arguments(self.operation, &self.options)?;
        }
        let budget = self.budget();
        let input = Input {
            body: self.read_body(&budget)?,
            options: self.options.into(),
            delivery: Delivery::Intact,
            may_reply_npy: !self.destination.as_deref().is_some_and(extension::is_json),
            // Only memory is limited. Using that as the limit of a reply refuses a vast reply at once.
            // It does not apply to an array, which is not held in memory.
            limits: Limits {
                max_body: usize::MAX,
                max_reply: self.resources.max_memory(),
                max_frames: u64::MAX,
            },
            budget: budget.clone(),
        };
        let failures = progress::show_during(budget.progress(), self.is_batch, |bar| {
            let mut reply = Printer::new(&mut destination, bar);
            let outcome = if self.is_batch {
                batch::run(self.operation, input, http::error_line, &mut reply)
            } else {
                self.operation.run(input, &mut reply).map(|()| 0)
            };
            outcome.map_err(|error| reply.failure(error))
        })?;
        destination.finish()?;
        match failures {
            0 => Ok(()),
            count => Err(Failure::Error(format!(
                "{count} of the batch's requests failed. Their lines start with {{\"error\""
            ))),
        }
    }

    /// The budget of the whole command.
    fn budget(&self) -> Budget {
        allocator::tune(self.resources.max_memory(), machine::cpus());
        let budget = Budget::new(Arc::new(Memory::new(self.resources.max_memory(), 1)));
        budget.supervise(Arc::new(Workers::new(self.resources.workers())));
        budget
    }

    /// Reads the input, which stands for the body of a request.
    fn read_body(&self, budget: &Budget) -> Result<Bytes, Failure> {
        let has_cells_in_a_flag = !self.is_batch
            && self.options.iter().any(|(name, _)| name == "pattern" || name == "soup");
        match self.source.as_deref() {
            None if has_cells_in_a_flag => Ok(Bytes::new()),
            Some(_) if has_cells_in_a_flag => {
                Err(Failure::Usage("give only one of FILE, --pattern and --soup".into()))
            }
            None if io::stdin().is_terminal() => Err(Failure::Usage(
                "give a FILE, --pattern or --soup, or pipe a state in; to type one, give - as the FILE"
                    .into(),
            )),
            Some(path) => source::read(path, budget),
            None => source::read(Path::new(STANDARD_INPUT), budget),
        }
    }
}
