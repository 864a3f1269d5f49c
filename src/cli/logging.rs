//! The log on standard error.
//!
//! A thread writes it in batches. A request thus costs no system call, and a reader that stalls
//! loses lines instead of stopping the service.

use std::io::{self, BufWriter, Stderr, Write};
use std::sync::OnceLock;
use std::time::Duration;

use tracing_appender::non_blocking::{ErrorCounter, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

use crate::config::LogFormat;

const BATCH_TIME: Duration = Duration::from_millis(5);
const MAX_WAITING_LINES: usize = 10_000;

static DROPPED: OnceLock<ErrorCounter> = OnceLock::new();

/// Dropping the guard waits for the lines so far, but not for a reader that has stalled.
pub fn start(format: LogFormat) -> WorkerGuard {
    let batches = Batches { stderr: BufWriter::new(io::stderr()), reported_drops: 0 };
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(MAX_WAITING_LINES).finish(batches);
    DROPPED.get_or_init(|| writer.error_counter());

    let filter =
        EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy();
    let log = tracing_subscriber::fmt()
        .with_ansi(false)
        .with_env_filter(filter)
        .with_target(false)
        .with_writer(writer);
    match format {
        LogFormat::Text => log.init(),
        LogFormat::Json => log.json().flatten_event(true).init(),
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!(cause = panic.to_string(), "panic")));
    guard
}

struct Batches {
    stderr: BufWriter<Stderr>,
    reported_drops: usize,
}

impl Write for Batches {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.stderr.write(line)
    }

    /// The log's thread calls this whenever no line is waiting.
    fn flush(&mut self) -> io::Result<()> {
        self.stderr.flush()?;
        let drops = DROPPED.get().map_or(0, ErrorCounter::dropped_lines);
        let lost = drops - std::mem::replace(&mut self.reported_drops, drops);
        if lost > 0 {
            tracing::warn!(lost, "log lines were dropped, because standard error was not read");
        }
        std::thread::sleep(BATCH_TIME);
        Ok(())
    }
}
