//! The log on standard error.
//!
//! A thread writes it in batches. A request thus costs no system call, and a reader that stalls
//! loses lines instead of stopping the service.

use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

use crate::config::LogFormat;

const BATCH_TIME: Duration = Duration::from_millis(5);
const MOST_UNWRITTEN: usize = 2 << 20;

static BACKLOG: Mutex<Backlog> = Mutex::new(Backlog { lines: Vec::new(), lost: 0, is_busy: false });
/// Tells of a change in `is_busy`.
static CHANGE: Condvar = Condvar::new();

struct Backlog {
    lines: Vec<u8>,
    lost: u64,
    /// Whether any line is waiting or being written.
    is_busy: bool,
}

pub fn start(format: LogFormat) {
    let filter =
        EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy();
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_target(false);
    let log = log.with_writer(|| Line);
    match format {
        LogFormat::Text => log.init(),
        LogFormat::Json => log.json().flatten_event(true).init(),
    }
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(cause = panic.to_string(), "panic");
        flush();
    }));
    thread::spawn(write_batches);
}

/// Waits for the lines so far, but not for a reader that has stalled.
pub fn flush() {
    drop(CHANGE.wait_timeout_while(backlog(), Duration::from_secs(1), |backlog| backlog.is_busy));
}

fn backlog() -> MutexGuard<'static, Backlog> {
    BACKLOG.lock().unwrap_or_else(PoisonError::into_inner)
}

fn write_batches() {
    loop {
        let waiting = CHANGE.wait_while(backlog(), |backlog| !backlog.is_busy);
        let mut waiting = waiting.unwrap_or_else(PoisonError::into_inner);
        let (lines, lost) = (std::mem::take(&mut waiting.lines), std::mem::take(&mut waiting.lost));
        if lines.is_empty() {
            waiting.is_busy = false;
            CHANGE.notify_all();
            continue;
        }
        drop(waiting);
        io::stderr().write_all(&lines).ok();
        if lost > 0 {
            tracing::warn!(lost, "log lines were dropped, because standard error was not read");
        }
        thread::sleep(BATCH_TIME);
    }
}

/// Takes one whole line a call, which is how the subscriber writes.
struct Line;

impl Write for Line {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut backlog = backlog();
        if backlog.lines.len() < MOST_UNWRITTEN {
            backlog.lines.extend_from_slice(line);
        } else {
            backlog.lost += 1;
        }
        if !std::mem::replace(&mut backlog.is_busy, true) {
            CHANGE.notify_all();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
