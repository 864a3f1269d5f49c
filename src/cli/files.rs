//! One operation on many files, with a line of JSON for each, in order.
//!
//! Idle workers take further files, and their lines wait until the earlier ones have been printed.
//! A file that lacks memory because of other files is run again alone. So the output does not depend
//! on the number of workers.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use bytes::Bytes;

use super::{failure, source};
use crate::api::{Encoding, Input, Operation, Reply, WholeReply};
use crate::budget::{Budget, Buffer};
use crate::error::{Cause, Code, Result};
use crate::lock::lock;

/// The JSON reply for one file, or the reason why it has none.
type FileOutcome = Result<Buffer<u8>>;

/// The files of one command, and how to run each.
pub struct Files<'a> {
    pub operation: Operation,
    pub paths: &'a [PathBuf],
    /// Makes the operation's input from a file's content and its budget.
    pub make_input: &'a (dyn Fn(Bytes, &Budget) -> Input + Sync),
    /// The budget of the whole command. Each file gets a dependant of it.
    pub budget: &'a Budget,
}

impl Files<'_> {
    /// Prints a line for each file, and returns how many of the files failed.
    pub fn run(&self, reply: &mut dyn Reply) -> Result<u64> {
        self.budget.progress().plan_count(self.paths.len() as u64);
        let printout = Mutex::new(Printout::new(self.paths, reply, self.budget));
        // A pipe could not be run again, so it must not have to compete for memory.
        let may_share = !self.paths.iter().any(|path| source::can_be_read_only_once(path));
        loop {
            if may_share {
                self.budget
                    .share(|| lock(&printout).has_files_to_share(), || self.run_next(&printout));
            }
            // Now no file is running, so the first one that has no line yet can run alone.
            let mut printout = lock(&printout);
            if let Some(error) = printout.write_error.take() {
                return Err(error.into());
            }
            if printout.printed == self.paths.len() {
                return Ok(printout.failures);
            }
            let index = printout.take_again();
            printout.add(index, self.run_one(&self.paths[index]));
        }
    }

    /// Runs the next file, perhaps beside others. Returns false if no file may be begun now.
    fn run_next(&self, printout: &Mutex<Printout>) -> bool {
        let Some(index) = lock(printout).take() else { return false };
        match self.run_one(&self.paths[index]) {
            Err(error) if matches!(error.cause, Some(Cause::MemoryInUse)) => {
                lock(printout).is_crowded = true;
            }
            outcome => lock(printout).add(index, outcome),
        }
        true
    }

    fn run_one(&self, path: &Path) -> FileOutcome {
        let budget = self.budget.dependant(Arc::new(self.budget.clone()));
        let input = (self.make_input)(source::read(path, &budget)?, &budget);
        let mut reply = WholeReply::new(&budget);
        budget.start_clock();
        match catch_unwind(AssertUnwindSafe(|| self.operation.run(input, &mut reply))) {
            Ok(outcome) => outcome?,
            Err(_panic) => {
                return Err(Code::Internal.because("The file hit a bug in lifed. Report it."));
            }
        }
        if reply.encoding != Encoding::Json {
            let detail = "The file has `raw`, but its line must be JSON. Give --raw false.";
            return Err(Code::InvalidRequest.because(detail).at("/raw"));
        }
        Ok(reply.bytes)
    }
}

/// The output so far, and the files that are yet to be begun.
struct Printout<'a> {
    paths: &'a [PathBuf],
    reply: &'a mut dyn Reply,
    budget: &'a Budget,
    /// The number of files that have been begun.
    taken: usize,
    /// The number of files whose lines have been printed.
    printed: usize,
    failures: u64,
    /// The outcomes that wait for an earlier file, by the index of their own file.
    waiting: BTreeMap<usize, FileOutcome>,
    waiting_bytes: usize,
    /// No file is begun while the outcomes that wait hold more memory than this.
    max_waiting_bytes: usize,
    /// Whether a file has lacked memory that other files held.
    is_crowded: bool,
    write_error: Option<io::Error>,
}

impl<'a> Printout<'a> {
    fn new(paths: &'a [PathBuf], reply: &'a mut dyn Reply, budget: &'a Budget) -> Self {
        reply.begin(Encoding::JsonLines);
        Self {
            paths,
            reply,
            budget,
            taken: 0,
            printed: 0,
            failures: 0,
            waiting: BTreeMap::new(),
            waiting_bytes: 0,
            max_waiting_bytes: budget.fair_share() / 16,
            is_crowded: false,
            write_error: None,
        }
    }

    fn may_begin_a_file(&self) -> bool {
        self.taken < self.paths.len()
            && self.waiting_bytes <= self.max_waiting_bytes
            && !self.is_crowded
            && self.write_error.is_none()
    }

    fn has_files_to_share(&self) -> bool {
        self.may_begin_a_file() && self.paths.len() - self.taken >= 2
    }

    /// The index of the next file to run, if one may be begun.
    fn take(&mut self) -> Option<usize> {
        if !self.may_begin_a_file() {
            return None;
        }
        self.taken += 1;
        Some(self.taken - 1)
    }

    /// The index of the first file that has no line yet. The outcomes of any later files are
    /// forgotten, which frees their memory.
    fn take_again(&mut self) -> usize {
        self.waiting.clear();
        self.waiting_bytes = 0;
        self.is_crowded = false;
        self.taken = self.printed + 1;
        self.printed
    }

    /// Adds the outcome of a file, and prints each line whose turn has come.
    fn add(&mut self, index: usize, outcome: FileOutcome) {
        self.waiting_bytes += outcome.as_ref().map_or(0, Buffer::bytes);
        self.waiting.insert(index, outcome);
        while let Some(outcome) = self.waiting.remove(&self.printed) {
            self.waiting_bytes -= outcome.as_ref().map_or(0, Buffer::bytes);
            if let Err(error) = self.print(outcome) {
                self.write_error = Some(error);
                return;
            }
            self.printed += 1;
            self.budget.progress().reach(self.printed as u64);
        }
    }

    fn print(&mut self, outcome: FileOutcome) -> io::Result<()> {
        let path = &self.paths[self.printed];
        match outcome {
            Ok(state) => write_with_path(self.reply, path, &state),
            Err(error) => {
                self.failures += 1;
                write_with_path(self.reply, path, failure::error_line(error).as_bytes())
            }
        }
    }
}

/// Writes a `line` that is a JSON object, with `path` added as its first field.
fn write_with_path(output: &mut dyn Write, path: &Path, line: &[u8]) -> io::Result<()> {
    let name = serde_json::to_string(&path.to_string_lossy())?;
    let after_the_brace = &line[1..];
    output.write_all(format!("{{\"file\":{name},").as_bytes())?;
    output.write_all(after_the_brace)?;
    output.flush()
}
