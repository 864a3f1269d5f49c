//! The threads of one step: the job's own, and the idle workers that it borrows.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::thread;

use super::recursion::{Halt, Recursion, Squares, full_step};
use super::walls::{WallMemo, Within};
use crate::cost::Work;
use crate::engine::Kernel;
use crate::error::Error;
use crate::geometry::Rect;
use crate::lock::lock;
use crate::pattern::{Forest, Id, Interner, Root};

/// The job looks for idle workers once in this much work, and each offers its own back as often.
pub const BORROW_INTERVAL: Work = 500_000;

/// What all the threads compute.
pub struct Step<'a> {
    pub kernel: &'a Kernel,
    /// Padded, so that its result is the whole pattern.
    pub root: Root,
    pub generations: u64,
    /// Stands for `generations` in the memo. At each level it has at most one short step.
    pub short_tag: u32,
    /// Noting which results are reused takes time, so until the first collection all count as such.
    pub notes_reuse: bool,
    pub has_large_base: bool,
    pub walls: Option<Rect>,
    pub wall_memo: &'a Mutex<WallMemo>,
    pub borrow_interval: Work,
    pub is_over: AtomicBool,
    pub failure: OnceLock<Error>,
    /// What the threads were working on when they halted.
    pub in_progress: Mutex<Vec<Id>>,
}

impl Step<'_> {
    #[inline(always)]
    pub fn tag(&self, squares: Squares) -> u32 {
        if squares.generations == full_step(squares.level) { 0 } else { self.short_tag }
    }

    /// Halts all the threads.
    pub fn fail(&self, error: Error) -> Halt {
        self.failure.get_or_init(|| error);
        self.is_over.store(true, Relaxed);
        Halt::Stopped
    }

    /// Runs the step on this thread, and on as many more as are idle. `may_go_on` gets this
    /// thread's work, a little at a time.
    pub fn run(
        &self,
        interner: &mut Interner,
        mut may_go_on: impl FnMut(Work) -> bool,
    ) -> Result<Id, Halt> {
        let forest = interner.forest;
        thread::scope(|scope| {
            scopeguard::defer!(self.is_over.store(true, Relaxed));
            let (mut timer, mut helpers) = (0, 0);
            self.descend(interner, 0, &mut |work| {
                if self.is_due(&mut timer, work) {
                    // Their number doubles at most, so that a short step starts few threads.
                    for worker in (0..=helpers).map_while(|_| forest.budget().borrow_worker()) {
                        let number = helpers + 1;
                        let helper = move || self.help(forest, number, worker);
                        // If the system has no more threads, the step goes on without.
                        helpers +=
                            usize::from(thread::Builder::new().spawn_scoped(scope, helper).is_ok());
                    }
                }
                may_go_on(work)
            })
        })
    }

    fn help(&self, forest: &Forest, number: usize, worker: Box<dyn Send>) {
        scopeguard::defer_on_unwind!(self.is_over.store(true, Relaxed));
        let (mut timer, mut worker) = (0, Some(worker));
        // The job's own thread finds the result in the memo, or meets the same obstacle.
        _ = self.descend(&mut forest.interner(), number, &mut |work| {
            // A job that waits gets the worker first.
            if self.is_due(&mut timer, work) {
                worker = None;
                worker = forest.budget().borrow_worker();
            }
            worker.is_some()
        });
    }

    fn descend(
        &self,
        interner: &mut Interner,
        number: usize,
        may_go_on: &mut dyn FnMut(Work) -> bool,
    ) -> Result<Id, Halt> {
        let (budget, Root { id, level, .. }) = (interner.forest.budget(), self.root);
        let poll = &mut |work| {
            let is_paid = budget.spend(work).map_err(|error| self.fail(error)).is_ok();
            is_paid && may_go_on(work) && !self.is_over.load(Relaxed)
        };
        let mut recursion = Recursion {
            step: self,
            interner,
            poll,
            unpolled_work: 0,
            number,
            crowding: 0,
            stack: vec![id],
            waiting: Vec::new(),
            quads: Vec::new(),
            leaves: Vec::new(),
        };
        let walls = self.walls.unwrap_or(self.root.square()).moved(-self.root.square().corner());
        let result = Within(walls)
            .result(&mut recursion, Squares { start: 0, level, generations: self.generations });
        (recursion.poll)(recursion.unpolled_work);
        lock(&self.in_progress).append(&mut recursion.stack);
        result
    }

    fn is_due(&self, timer: &mut Work, work: Work) -> bool {
        *timer += work;
        *timer >= self.borrow_interval && std::mem::take(timer) > 0
    }
}
