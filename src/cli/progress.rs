//! A progress bar on standard error, for a run that lasts and a terminal that can show it.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::budget::Progress;

/// How long a job runs before its bar appears.
const DELAY: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(100);

/// What a bar counts.
#[derive(Clone, Copy)]
pub enum Counting {
    Generations,
    /// The part of a batch's input that has been answered.
    Batch,
    Files,
    Soups,
}

impl Counting {
    fn template(self) -> &'static str {
        match self {
            Self::Generations => "{elapsed} {wide_bar} {human_pos} of {human_len} generations",
            Self::Batch => "{elapsed} {wide_bar} {percent}% of the batch",
            Self::Files => "{elapsed} {wide_bar} {human_pos} of {human_len} files",
            Self::Soups => "{elapsed} {wide_bar} {human_pos} of {human_len} soups",
        }
    }
}

/// Runs `job`, and shows its `progress` meanwhile. The job gets the bar, so that it can hide the
/// bar while it prints.
pub fn show_during<T>(
    progress: &Progress,
    counting: Counting,
    job: impl FnOnce(&ProgressBar) -> T,
) -> T {
    let style = ProgressStyle::with_template(counting.template()).expect("the templates are valid");
    let bar = &ProgressBar::hidden().with_style(style);
    if !io::stderr().is_terminal() {
        return job(bar);
    }
    thread::scope(|scope| {
        // Nothing is ever sent. The channel closes when the job returns.
        let (_running, ended) = mpsc::channel::<()>();
        // If the system has no more threads, there is no bar.
        _ = thread::Builder::new().spawn_scoped(scope, move || {
            let outlasts = |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if outlasts(DELAY) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while outlasts(REFRESH) {
                    update(bar, progress);
                }
                bar.finish_and_clear();
            }
        });
        job(bar)
    })
}

fn update(bar: &ProgressBar, progress: &Progress) {
    if let Some(plan) = progress.planned()
        && let Some(position) = progress.position()
    {
        bar.update(|state| {
            state.set_len(plan.end() - plan.start());
            state.set_pos(position - plan.start());
        });
    } else {
        bar.tick();
    }
}
