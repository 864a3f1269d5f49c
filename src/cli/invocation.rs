//! One operation, from files or standard input to a file or standard output.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;

use super::destination::Destination;
use super::failure::{self, Failure};
use super::files::Files;
use super::printer::Printer;
use super::progress::{self, Counting};
use super::source::{self, STANDARD_INPUT};
use super::workers::Workers;
use super::{extension, signals, terminal};
use crate::api::{Body, Delivery, Input, Limits, Operation, Reply, WholeReply, batch};
use crate::budget::{Budget, Memory, allocator};
use crate::config::{Resources, machine};
use crate::error;

/// An operation with the arguments that it was given.
pub struct Invocation {
    pub operation: Operation,
    /// The names and values of the flags that are options of the operation.
    pub options: Vec<(String, String)>,
    pub mode: Mode,
    /// The input files. There are several only in [`Mode::Files`].
    pub sources: Vec<PathBuf>,
    pub destination: Option<PathBuf>,
    pub time_limit: Option<Duration>,
    pub resources: Resources,
}

/// How the input is divided into requests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The input is one request, and the output is its reply.
    Single,
    /// The input is a batch of requests.
    Batch,
    /// Each file is a request, and gets a line that names it.
    Files,
}

impl Invocation {
    pub fn run(mut self) -> Result<(), Failure> {
        signals::exit_on_signal()
            .map_err(|error| Failure::Error(format!("cannot handle signals: {error}")))?;
        if let Some(path) = &self.destination {
            extension::add_options(path, self.operation, &mut self.options)?;
        }
        let destination = Destination::open(self.destination.as_deref())?;
        if destination.is_terminal && self.mode != Mode::Files {
            terminal::check_arguments(self.operation, &self.options)?;
        }
        self.choose_sources()?;
        match self.mode {
            Mode::Single => self.run_single(destination),
            Mode::Batch => self.run_batch(destination),
            Mode::Files => self.run_files(destination),
        }
    }

    /// Checks that the cells come from one place. If no place is named, it is standard input.
    fn choose_sources(&mut self) -> Result<(), Failure> {
        let has_cells_in_a_flag = self.mode != Mode::Batch
            && self
                .options
                .iter()
                .any(|(name, _)| matches!(&**name, "pattern" | "soup" | "hashsoup"));
        if has_cells_in_a_flag {
            if !self.sources.is_empty() {
                return Err(Failure::Usage(
                    "give only one of FILE, --pattern, --soup and --hashsoup".into(),
                ));
            }
            if self.mode == Mode::Files {
                return Err(Failure::Usage(
                    "--with-filename needs a FILE, and not --pattern, --soup or --hashsoup".into(),
                ));
            }
        } else if self.sources.is_empty() && self.operation.takes_cells() {
            if io::stdin().is_terminal() {
                return Err(Failure::Usage(
                    "give a FILE, --pattern or --soup, or pipe a state in; to type one, give - as \
                     the FILE"
                        .into(),
                ));
            }
            self.sources.push(STANDARD_INPUT.into());
        }
        if self.sources.iter().filter(|path| source::is_standard_input(path)).count() > 1 {
            return Err(Failure::Usage("give - only once, since it is standard input".into()));
        }
        Ok(())
    }

    fn run_single(&self, mut destination: Destination) -> Result<(), Failure> {
        let budget = self.budget();
        let input = self.read_input(&budget)?;
        budget.start_clock();
        let counting = if self.operation == Operation::Census {
            Counting::Soups
        } else {
            Counting::Generations
        };
        print(&mut destination, &budget, counting, |reply| self.operation.run(input, reply))?;
        destination.finish()
    }

    fn run_batch(&self, mut destination: Destination) -> Result<(), Failure> {
        let budget = self.budget();
        let input = self.read_input(&budget)?;
        let failures = print(&mut destination, &budget, Counting::Batch, |reply| {
            batch::run(self.operation, input, failure::batch_error_line, reply)
        })?;
        destination.finish()?;
        if failures > 0 {
            return Err(Failure::Error(format!(
                "{failures} of the batch's requests failed. Their lines start with {{\"error\""
            )));
        }
        Ok(())
    }

    fn run_files(&self, mut destination: Destination) -> Result<(), Failure> {
        let budget = self.budget();
        let limits = self.limits();
        self.check_flags_for_files(&budget)?;
        let make_input = |body, budget: &Budget| self.input(body, limits, budget);
        let files = Files {
            operation: self.operation,
            paths: &self.sources,
            make_input: &make_input,
            budget: &budget,
        };
        let failures = print(&mut destination, &budget, Counting::Files, |reply| files.run(reply))?;
        destination.finish()?;
        if failures > 0 {
            return Err(Failure::Error(format!(
                "{failures} of the files failed. Their lines have the field \"error\""
            )));
        }
        Ok(())
    }

    /// Refuses flags that would make every file fail, so that they are one error and not many.
    fn check_flags_for_files(&self, budget: &Budget) -> Result<(), Failure> {
        if extension::names_a_format(&self.options) {
            return Err(Failure::Usage(
                "the output for several files, or with --with-filename, is lines of JSON. So it \
                 cannot be --raw or an array, and a name for -o should end in .jsonl"
                    .into(),
            ));
        }
        // The flags are those of a batch, and a batch of no requests does nothing but check them.
        let budget = budget.dependant(Arc::new(budget.clone()));
        let no_requests = self.input(Bytes::new(), self.limits(), &budget);
        batch::run(
            self.operation,
            no_requests,
            failure::error_line,
            &mut WholeReply::new(&budget),
        )?;
        Ok(())
    }

    /// The budget of the whole command.
    fn budget(&self) -> Budget {
        let max_memory = self.resources.max_memory();
        allocator::tune(max_memory, machine::cpus());
        let budget = Budget::with_time_limit(Arc::new(Memory::new(max_memory, 1)), self.time_limit);
        budget.supervise(Arc::new(Workers::new(self.resources.workers())));
        budget
    }

    /// The limits on each request. A reply is built in memory, so one that is larger than
    /// `--max-memory` is refused at once. An array is written as it is computed, and so has no
    /// limit.
    fn limits(&self) -> Limits {
        Limits {
            max_body: usize::MAX,
            max_reply: self.resources.max_memory(),
            max_frames: u64::MAX,
        }
    }

    /// The input for a command that reads at most one file.
    fn read_input(&self, budget: &Budget) -> error::Result<Input> {
        let body = match self.sources.first() {
            Some(path) => source::read(path, budget)?,
            None => Bytes::new(),
        };
        Ok(self.input(body, self.limits(), budget))
    }

    fn input(&self, body: Bytes, limits: Limits, budget: &Budget) -> Input {
        let must_be_json =
            self.mode == Mode::Files || self.destination.as_deref().is_some_and(extension::is_json);
        Input {
            body: Body::Bytes(body),
            options: self.options.as_slice().into(),
            delivery: Delivery::Intact,
            may_reply_npy: !must_be_json,
            limits,
            budget: budget.clone(),
        }
    }
}

/// Runs a `job` that writes to `destination`, and shows its progress meanwhile.
fn print<T>(
    destination: &mut Destination,
    budget: &Budget,
    counting: Counting,
    job: impl FnOnce(&mut dyn Reply) -> error::Result<T>,
) -> Result<T, Failure> {
    progress::show_during(budget.progress(), counting, |bar| {
        let mut printer = Printer::new(destination, bar);
        job(&mut printer).map_err(|error| printer.failure(error))
    })
}
