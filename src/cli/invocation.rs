//! One operation, from a file or standard input to a file or standard output.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::Bytes;

use super::destination::Destination;
use super::failure::Failure;
use super::{extension, progress, signals};
use crate::api::{BatchFn, Input, Limits, Operation, Outbox, Stream};
use crate::budget::{Budget, Buffer, Memory, Supervisor, allocator};
use crate::config::{Resources, machine};
use crate::error::Error;
use crate::http;

pub struct Invocation {
    pub operation: Operation,
    pub options: Vec<(String, String)>,
    pub batch: Option<BatchFn>,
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
        let budget = self.budget();
        let input = Input {
            body: self.read_body(&budget)?,
            options: self.options.into(),
            may_have_lost_line_breaks: false,
            is_batch_line: false,
            // Only memory is limited. As the limit of a reply, it refuses a vast one at once.
            limits: Limits {
                max_body: usize::MAX,
                max_reply: self.resources.max_memory(),
                max_frames: u64::MAX,
            },
            budget: budget.clone(),
        };
        progress::show_during(budget.progress(), self.batch.is_some(), |bar| {
            let reply = match self.batch {
                Some(run) => run(input, counted_error_line),
                None => self.operation.run_fn()(input),
            }?;
            let mut write = |bytes: &[u8]| bar.suspend(|| destination.write(bytes));
            write(&reply.bytes)?;
            drop(reply.bytes);
            reply.rest.map_or(Ok(()), |stream| write_all(stream, write))
        })?;
        destination.finish()?;
        match FAILED_REQUESTS.load(Relaxed) {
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
        let has_cells_in_a_flag = self.batch.is_none()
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

static FAILED_REQUESTS: AtomicUsize = AtomicUsize::new(0);

fn counted_error_line(error: Error) -> String {
    FAILED_REQUESTS.fetch_add(1, Relaxed);
    http::error_line(error)
}

fn write_all(
    mut stream: Box<dyn Stream>,
    mut write: impl FnMut(&[u8]) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let outbox = Outbox::default();
    loop {
        let has_more = stream.compute(&outbox);
        outbox.take().iter().try_for_each(|piece| write(piece))?;
        if !has_more? {
            return Ok(());
        }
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
    fn lend_worker(&self, _: &Budget) -> Option<Box<dyn Send>> {
        self.0.fetch_update(Relaxed, Relaxed, |idle| idle.checked_sub(1)).ok()?;
        Some(Box::new(scopeguard::guard(self.0.clone(), |idle| _ = idle.fetch_add(1, Relaxed))))
    }
}
