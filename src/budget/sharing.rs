//! Sharing the pieces of a job with whichever workers are idle.

use std::thread;

use super::account::Budget;

impl Budget {
    /// Calls `round` again and again until it returns false, on this thread and on helper threads.
    ///
    /// A helper starts for each idle worker, as long as `is_plenty` says that there is enough work.
    /// It gives its worker back after each round, so that a waiting job can take it.
    pub fn share(&self, is_plenty: impl Fn() -> bool + Sync, round: impl Fn() -> bool + Sync) {
        let borrow_worker = || if is_plenty() { self.borrow_worker() } else { None };
        let help = |mut worker| {
            while round() {
                drop(worker);
                let Some(again) = borrow_worker() else { return };
                worker = again;
            }
        };
        thread::scope(|scope| {
            loop {
                while let Some(worker) = borrow_worker() {
                    let helper = thread::Builder::new().spawn_scoped(scope, || help(worker));
                    if helper.is_err() {
                        break;
                    }
                }
                if !round() {
                    break;
                }
            }
        });
    }
}
