//! Threads and collections, against the oracle.

use std::collections::BTreeSet;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{self, ThreadId};

use proptest::prelude::*;

use super::{HashLife, StepError};
use crate::budget::{Budget, Memory, Supervisor};
use crate::cost::Work;
use crate::engine::{Cpu, Kernel};
use crate::error::{Code, Result};
use crate::pattern::{Forest, Pattern, Root, Tree};
use crate::rule::Rule;
use crate::surface::Surface;
use crate::testing::{self, oracle};

const WORKERS: usize = 7;

/// A supervisor that lends workers, but refuses every fifth time, so that threads come and go.
struct Lender {
    idle: Arc<AtomicUsize>,
    requests: AtomicUsize,
    owner: ThreadId,
    check_helper: fn() -> Result<()>,
}

impl Lender {
    fn supervise(budget: &Budget, check_helper: fn() -> Result<()>) -> Arc<Self> {
        let idle = Arc::new(AtomicUsize::new(WORKERS));
        let owner = thread::current().id();
        let lender = Arc::new(Self { idle, requests: AtomicUsize::new(0), owner, check_helper });
        budget.supervise(lender.clone());
        lender
    }
}

impl Supervisor for Lender {
    fn check(&self, _: &Budget) -> Result<()> {
        if thread::current().id() == self.owner { Ok(()) } else { (self.check_helper)() }
    }

    fn lend_worker(&self) -> Option<Box<dyn Send>> {
        if self.requests.fetch_add(1, Relaxed) % 5 == 4 {
            return None;
        }
        self.idle.fetch_update(Relaxed, Relaxed, |idle| idle.checked_sub(1)).ok()?;
        Some(Box::new(scopeguard::guard(self.idle.clone(), |idle| _ = idle.fetch_add(1, Relaxed))))
    }
}

fn of_soup(side: usize, seed: u64, surface: Surface, budget: &Budget) -> HashLife {
    let tree = testing::tree(&oracle::cells_of(&oracle::soup(side, side, seed)), budget);
    HashLife { borrow_interval: 20_000, ..HashLife::new(tree, surface) }
}

fn step(hashlife: &mut HashLife, rule: &str, generations: u64) -> Result<(), StepError> {
    let kernel = Kernel::new(testing::rule(rule), Cpu::best());
    let mut allowance = Work::MAX;
    hashlife.advance(&kernel, generations, &mut allowance)
}

proptest! {
    #![proptest_config(testing::cases(12))]

    #[test]
    fn more_threads_than_cores_in_a_tiny_forest(
        seed: u64, edges in testing::any_edges(), generations in 100..200u64,
        rule in prop::sample::select(&["Life", "B34/S34"][..]),
    ) {
        let board = oracle::soup(100, 100, seed);
        let budget = testing::budget();
        let lender = Lender::supervise(&budget, || Ok(()));
        let mut hashlife = of_soup(100, seed, testing::surface(&board, edges), &budget);
        hashlife.max_bytes = 96 << 10;
        let mut longest = hashlife.longest_step(&Kernel::new(testing::rule(rule), Cpu::best()));
        let mut left = generations;
        while left > 0 {
            match step(&mut hashlife, rule, left.min(longest)) {
                Ok(()) => left -= left.min(longest),
                Err(StepError::OutOfRoom) => longest = left.min(longest) / 2,
                Err(_) => panic!("the step failed"),
            }
        }
        let expected = testing::board_after(&board, edges, testing::rule(rule), generations);
        prop_assert!(testing::cells(Pattern::Tree(&hashlife.tree)) == oracle::cells_of(&expected));
        prop_assert!(hashlife.collections > 0 && lender.requests.load(Relaxed) > WORKERS);
        prop_assert_eq!(lender.idle.load(Relaxed), WORKERS);
    }
}

#[test]
fn one_step_goes_on_through_many_collections() {
    struct Finished {
        work: Work,
        collections: u64,
        cells: oracle::Cells,
    }
    let run = |max_bytes| {
        let budget = testing::budget();
        let mut hashlife = HashLife { max_bytes, ..of_soup(64, 1, Surface::PLANE, &budget) };
        assert!(step(&mut hashlife, "B34/S34", 512).is_ok());
        Finished {
            work: budget.spent(),
            collections: hashlife.collections,
            cells: testing::cells(Pattern::Tree(&hashlife.tree)),
        }
    };
    let roomy = run(usize::MAX);
    let cramped = run(192 << 10);
    assert_eq!(roomy.collections, 0);
    assert!(cramped.collections > 3, "{} collections", cramped.collections);
    assert!(cramped.work < 2 * roomy.work, "{} against {}", cramped.work, roomy.work);
    assert!(cramped.cells == roomy.cells);
}

#[test]
fn a_collection_keeps_the_results_that_it_has_room_for() {
    let budget = testing::budget();
    let pulsing = (0..10).map(|x| (x, 0)).collect();
    let mut hashlife = HashLife::new(testing::tree(&pulsing, &budget), Surface::PLANE);
    let mut work_after_collection = |room| {
        // From generation 2 on, ten in a row have a period of 15.
        for _ in 0..2 {
            assert!(step(&mut hashlife, "Life", 15 << 10).is_ok());
        }
        hashlife.collect_garbage(&mut [], room).unwrap();
        let before = budget.spent();
        assert!(step(&mut hashlife, "Life", 15 << 10).is_ok());
        budget.spent() - before
    };
    let kept = work_after_collection(1 << 20);
    let forgotten = work_after_collection(0);
    assert!(100 * kept < forgotten, "{kept} against {forgotten}");
}

/// Runs a step that would take years, so that only a helper's check can end it.
fn endless_step(check_helper: fn() -> Result<()>) -> Result<(), StepError> {
    let budget = Budget::of(64 << 20);
    Lender::supervise(&budget, check_helper);
    step(&mut of_soup(64, 1, Surface::PLANE, &budget), "B2/S", 1 << 40)
}

#[test]
fn an_error_in_a_helper_ends_the_step() {
    let stop = endless_step(|| Err(Code::TimeLimit.because("Time is up.")));
    assert!(matches!(stop, Err(StepError::Failed(error)) if error.code == Code::TimeLimit));
}

#[test]
fn a_panic_in_a_helper_reaches_the_job() {
    let step = AssertUnwindSafe(|| endless_step(|| panic!("in a helper")));
    assert!(std::panic::catch_unwind(step).is_err());
}

#[test]
fn a_job_that_is_stopped_for_memory_does_not_go_on_with_half_a_table() {
    /// A supervisor that refuses just one check.
    struct Countdown(AtomicUsize);

    impl Supervisor for Countdown {
        fn check(&self, _: &Budget) -> Result<()> {
            if self.0.fetch_sub(1, Relaxed) == 0 { Err(Memory::new(0, 1).full()) } else { Ok(()) }
        }
    }
    for checks in 0..100 {
        let budget = testing::budget();
        let mut hashlife =
            HashLife { max_bytes: 192 << 10, ..of_soup(64, 1, Surface::PLANE, &budget) };
        budget.supervise(Arc::new(Countdown(checks.into())));
        assert!(
            matches!(step(&mut hashlife, "B34/S34", 512), Err(StepError::Failed(_))),
            "{checks}"
        );
    }
}

#[test]
fn a_step_without_the_memory_leaves_the_pattern_as_it_was() {
    let cells = oracle::cells_of(&oracle::soup(100, 100, 1));
    let later = testing::cells_after(&cells, Rule::LIFE, 3);
    let succeeded = (0..40).map(|more| {
        let budget = Budget::of(128 << 10);
        let mut hashlife = of_soup(100, 1, Surface::PLANE, &budget);
        let _rest = budget.reserve((128 << 10) - budget.held() - (more << 10)).unwrap();
        let succeeded = step(&mut hashlife, "Life", 3).is_ok();
        let mut copy = Forest::new(&testing::budget()).unwrap();
        let root = hashlife.tree.root();
        let id = copy.import(hashlife.tree.forest(), root.id).unwrap();
        let tree = Tree::new(copy, Root { id, ..root }).unwrap();
        assert_eq!(&testing::cells(Pattern::Tree(&tree)), if succeeded { &later } else { &cells });
        succeeded
    });
    assert_eq!(succeeded.collect::<BTreeSet<_>>(), [false, true].into());
}
