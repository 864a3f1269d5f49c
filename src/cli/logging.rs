//! The log on standard error. A thread writes it, so a reader that stalls loses lines instead of
//! stopping the service.

use std::io;

use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

use crate::config::LogFormat;

/// The most lines that may wait to be written. Further ones are lost.
const MAX_WAITING_LINES: usize = 10_000;

/// Starts the log. Dropping the returned guard waits until the lines so far are written, unless
/// their reader has stalled.
pub fn start(format: LogFormat) -> WorkerGuard {
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(MAX_WAITING_LINES)
        .finish(io::BufWriter::new(io::stderr()));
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
