//! One operation, from a file or standard input to a file or standard output.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::Bytes;
use indicatif::ProgressBar;

use super::destination::Destination;
use super::failure::Failure;
use super::{extension, progress, signals, terminal};
use crate::api::{Delivery, Encoding, Input, Limits, Operation, Reply, batch};
use crate::budget::{Budget, Buffer, Memory, Supervisor, allocator};
use crate::config::{Resources, machine};
use crate::http;

pub struct Invocation {
    pub operation: Operation,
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
            // Only memory is limited. As the limit of a reply, it refuses a vast one at once.
            // An array is not held in memory, and so may be longer.
            limits: Limits {
                max_body: usize::MAX,
                max_reply: self.resources.max_memory(),
                max_frames: u64::MAX,
            },
            budget: budget.clone(),
        };
        let failures = progress::show_during(budget.progress(), self.is_batch, |bar| {
            let mut reply = Printer { destination: &mut destination, bar, refusal: None };
            let outcome = if self.is_batch {
                batch::run(self.operation, input, http::error_line, &mut reply)
            } else {
                self.operation.run(input, &mut reply).map(|()| 0)
            };
            outcome.map_err(|error| reply.refusal.unwrap_or_else(|| error.into()))
        })?;
        destination.finish()?;
        match failures {
            0 => Ok(()),
            count => Err(Failure::Error(format!(
                "{count} of the batch's requests failed. Their lines start with {{\"error\""
            ))),
        }
    }

    fn budget(&self) -> Budget {
        allocator::tune(self.resources.max_memory(), machine::cpus());
        let budget = Budget::new(Arc::new(Memory::new(self.resources.max_memory(), 1)));
        budget.supervise(Arc::new(IdleWorkers(Arc::new((self.resources.workers() - 1).into()))));
        budget
    }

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
            Some(path) if path != Path::new("-") => {
                let file =
                    File::open(path).map_err(|error| Failure::cannot("read", path, error))?;
                read_all(file, path, budget)
            }
            _ => read_all(io::stdin(), Path::new("standard input"), budget),
        }
    }
}

/// Writes a reply to its destination, and lifts the progress bar while it does.
struct Printer<'a> {
    destination: &'a mut Destination,
    bar: &'a ProgressBar,
    /// Why nothing may be written. The input can ask for binary output, as the arguments can.
    refusal: Option<Failure>,
}

impl Printer<'_> {
    fn writer(&mut self) -> io::Result<&mut (dyn Write + Send)> {
        if self.refusal.is_some() {
            return Err(io::ErrorKind::Unsupported.into());
        }
        Ok(self.destination.writer())
    }
}

impl Reply for Printer<'_> {
    fn begin(&mut self, encoding: Encoding) {
        if self.destination.is_terminal {
            self.refusal = terminal::check(encoding).err();
        }
    }

    fn is_unlimited(&self) -> bool {
        true
    }
}

impl Write for Printer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bar.suspend(|| self.writer()?.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer()?.flush()
    }
}

fn read_all(mut source: impl Read, name: &Path, budget: &Budget) -> Result<Bytes, Failure> {
    let (mut body, mut piece) = (Buffer::new(budget), vec![0; 1 << 16]);
    loop {
        match source.read(&mut piece).map_err(|error| Failure::cannot("read", name, error))? {
            0 => return Ok(Bytes::from_owner(body)),
            length => body.extend(&piece[..length])?,
        }
    }
}

/// All but the one that the job itself has.
struct IdleWorkers(Arc<AtomicUsize>);

impl Supervisor for IdleWorkers {
    fn lend_worker(&self) -> Option<Box<dyn Send>> {
        self.0.fetch_update(Relaxed, Relaxed, |idle| idle.checked_sub(1)).ok()?;
        Some(Box::new(scopeguard::guard(self.0.clone(), |idle| _ = idle.fetch_add(1, Relaxed))))
    }
}
