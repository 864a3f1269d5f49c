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
const GENERATIONS: &str = "{elapsed} {wide_bar} {human_pos} of {human_len} generations";
const BATCH: &str = "{elapsed} {wide_bar} {percent}% of the batch";

/// Runs `job`, and shows its `progress` meanwhile. The job gets the bar, so that it can hide the
/// bar while it prints.
pub fn show_during<T>(
    progress: &Progress,
    is_batch: bool,
    job: impl FnOnce(&ProgressBar) -> T,
) -> T {
    let template = if is_batch { BATCH } else { GENERATIONS };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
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
        && let Some(generation) = progress.generation()
    {
        bar.update(|state| {
            state.set_len(plan.end() - plan.start());
            state.set_pos(generation - plan.start());
        });
    } else {
        bar.tick();
    }
}
