//! Sharing the pieces of a job with whichever workers are idle.

use std::thread;

use super::account::Budget;

impl Budget {
    /// Calls `round` until it returns false, on this thread and on one for each idle worker while
    /// the work `is_plenty`. A worker goes back after each round, to any job that waits for it.
    pub fn share(&self, is_plenty: impl Fn() -> bool + Sync, round: impl Fn() -> bool + Sync) {
        let borrow_worker = || is_plenty().then(|| self.borrow_worker()).flatten();
        let help = |mut worker| {
            while round() {
                drop(worker);
                let Some(again) = borrow_worker() else { return };
                worker = again;
            }
        };
        thread::scope(|scope| {
            loop {
                while let Some(worker) = borrow_worker()
                    && thread::Builder::new().spawn_scoped(scope, || help(worker)).is_ok()
                {
                }
                if !round() {
                    break;
                }
            }
        });
    }
}
