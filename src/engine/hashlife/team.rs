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

/// One step: what all its threads compute, and what they share.
pub struct Step<'a> {
    pub kernel: &'a Kernel,
    /// The root, which is padded so that its result is the whole pattern.
    pub root: Root,
    pub generations: u64,
    /// The tag that stands for `generations` in the memo. One tag is enough, since at each level a
    /// step has at most one length that is shorter than the full one.
    pub short_tag: u32,
    /// Whether to note which results are reused. That takes time, so until the first collection
    /// all results count as reused.
    pub notes_reuse: bool,
    /// Whether a square of 64 cells a side is a base case.
    pub has_large_base: bool,
    /// The cells within the walls, if the surface has any walls.
    pub walls: Option<Rect>,
    pub wall_memo: &'a Mutex<WallMemo>,
    /// The work between two looks for idle workers.
    pub borrow_interval: Work,
    /// Whether all the threads are to halt.
    pub is_over: AtomicBool,
    /// The first error that any thread had.
    pub failure: OnceLock<Error>,
    /// What the threads were working on when they halted.
    pub in_progress: Mutex<Vec<Id>>,
}

impl Step<'_> {
    /// The tag of these squares' results in the memo.
    #[inline(always)]
    pub fn tag(&self, squares: Squares) -> u32 {
        if squares.generations == full_step(squares.level) { 0 } else { self.short_tag }
    }

    /// Notes an error, and halts all the threads.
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
            let mut timer = 0;
            let mut helpers = 0;
            self.descend(interner, 0, &mut |work| {
                if self.is_due(&mut timer, work) {
                    // The number of threads doubles at most, so that a short step starts few
                    // threads.
                    for worker in (0..=helpers).map_while(|_| forest.budget().borrow_worker()) {
                        let number = helpers + 1;
                        let helper = move || self.help(forest, number, worker);
                        // If the system has no more threads, the step goes on without.
                        if thread::Builder::new().spawn_scoped(scope, helper).is_ok() {
                            helpers += 1;
                        }
                    }
                }
                may_go_on(work)
            })
        })
    }

    /// Runs the step on a borrowed `worker`, until it is over or another job wants the worker.
    fn help(&self, forest: &Forest, number: usize, worker: Box<dyn Send>) {
        scopeguard::defer_on_unwind!(self.is_over.store(true, Relaxed));
        let mut timer = 0;
        let mut worker = Some(worker);
        // The job's own thread finds the result in the memo, or meets the same obstacle.
        _ = self.descend(&mut forest.interner(), number, &mut |work| {
            // The worker is given back and borrowed again, so that a job that waits gets it first.
            if self.is_due(&mut timer, work) {
                worker = None;
                worker = forest.budget().borrow_worker();
            }
            worker.is_some()
        });
    }

    /// Runs the recursion from the root, as the thread with this `number`.
    fn descend(
        &self,
        interner: &mut Interner,
        number: usize,
        may_go_on: &mut dyn FnMut(Work) -> bool,
    ) -> Result<Id, Halt> {
        let budget = interner.forest.budget();
        let poll = &mut |work| {
            if let Err(error) = budget.spend(work) {
                self.fail(error);
                return false;
            }
            may_go_on(work) && !self.is_over.load(Relaxed)
        };
        let mut recursion = Recursion {
            step: self,
            interner,
            poll,
            unpolled_work: 0,
            number,
            crowding: 0,
            stack: vec![self.root.id],
            waiting: Vec::new(),
            quads: Vec::new(),
            leaves: Vec::new(),
        };
        let area = self.root.square();
        let within = Within(self.walls.unwrap_or(area).moved(-area.corner()));
        let square = Squares { start: 0, level: self.root.level, generations: self.generations };
        let result = within.result(&mut recursion, square);
        (recursion.poll)(recursion.unpolled_work);
        lock(&self.in_progress).append(&mut recursion.stack);
        result
    }

    /// Adds `work` to a thread's `timer`, and says whether it is time to borrow workers again.
    fn is_due(&self, timer: &mut Work, work: Work) -> bool {
        *timer += work;
        if *timer < self.borrow_interval {
            return false;
        }
        *timer = 0;
        true
    }
}
