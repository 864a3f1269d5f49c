//! Bill Gosper's HashLife, the engine for regular patterns.
//!
//! Nothing travels faster than one cell a generation, so a square of side 4n decides the middle
//! square of side 2n for n generations. That future is found from the futures of smaller squares:
//!
//! ```text
//! advance the nine overlapping half-size squares by up to n/2 generations
//! join the results into four squares, and advance those by the rest
//! ```
//!
//! Each square remembers its answer, and equal squares are one node, so whatever recurs in space or
//! in time is computed once. The recursion ends at 32 by 32 cells, which the SIMD kernel steps.

use super::block;
use super::kernel::{Kernel, Routine};
use super::logic::Logic;
use super::vector::Isa;
use crate::budget::Work;
use crate::error::{Error, Result};
use crate::pattern::leaf::{self, Leaf};
use crate::pattern::{Forest, Futures, Id, Quad, Tree};

/// The work of computing one future, apart from smaller ones.
const BRANCH_WORK: Work = 500;
const LEAF_WORK: Work = 150;

/// When to give up on a step.
#[derive(Clone, Copy)]
pub struct Limits {
    pub work: Work,
    /// The size of the forest.
    pub bytes: usize,
}

/// Why a step was given up. The pattern is unchanged, and the futures found so far are kept.
pub enum Stop {
    OutOfWork,
    OutOfRoom,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Outcome<T> = std::result::Result<T, Stop>;

pub fn advance(tree: &mut Tree, kernel: &Kernel, generations: u64, limits: Limits) -> Outcome<()> {
    let before = (tree.root, tree.level);
    let mut attempt = || {
        pad(tree, generations)?;
        let mut step = Step { forest: &mut tree.forest, kernel, limits, unpaid: 0 };
        let root = step.future(tree.root, tree.level, generations)?;
        step.forest.budget().spend(step.unpaid)?;
        (tree.root, tree.level) = (root, tree.level - 1);
        Ok(tree.trim()?)
    };
    attempt().inspect_err(|_| (tree.root, tree.level) = before)
}

/// Adds dead space until the root's middle square holds all that the pattern can become.
fn pad(tree: &mut Tree, generations: u64) -> Result<()> {
    tree.pad()?;
    tree.pad()?;
    while reach(tree.level - 1) < generations {
        tree.pad()?;
    }
    Ok(())
}

/// How many generations ahead a node decides its middle square.
fn reach(level: u32) -> u64 {
    1 << (level - 2).min(63)
}

struct Step<'a> {
    forest: &'a mut Forest,
    kernel: &'a Kernel,
    limits: Limits,
    /// Work that the budget has not been told of yet.
    unpaid: Work,
}

impl Step<'_> {
    /// The middle of a node after `generations`, from 1 to its reach.
    #[inline(always)]
    fn future(&mut self, id: Id, level: u32, generations: u64) -> Outcome<Id> {
        if id.is_empty() {
            return Ok(id);
        }
        let known = self.forest.futures(id);
        match generations == reach(level) {
            true if known.furthest != Futures::UNKNOWN => Ok(known.furthest),
            false if known.nearer_by == generations => Ok(known.nearer),
            _ => self.compute(id, level, generations),
        }
    }

    fn compute(&mut self, id: Id, level: u32, generations: u64) -> Outcome<Id> {
        let quad = self.forest.quad(id);
        let future = if level == Tree::MIN_LEVEL {
            self.unpaid += LEAF_WORK * self.kernel.cost();
            let leaf = self.kernel.run(Base {
                forest: self.forest,
                quad,
                generations: generations as usize,
            });
            self.forest.add_leaf(leaf)?
        } else {
            self.pay(BRANCH_WORK)?;
            self.recurse(quad, level - 1, generations)?
        };
        let known = self.forest.futures(id);
        if generations == reach(level) {
            known.furthest = future;
        } else {
            (known.nearer, known.nearer_by) = (future, generations);
        }
        Ok(future)
    }

    /// The future of the square made of `quad`, whose members have this `level`.
    #[inline(always)]
    fn recurse(&mut self, quad: Quad, level: u32, generations: u64) -> Outcome<Id> {
        let overlaps @ [[_, n, _], [w, middle, e], [_, s, _]] = self.forest.overlaps(quad);
        let mut nine = [Id::EMPTY; 9];
        let mut left = generations;
        if generations > reach(level) {
            let ([nw, ne, sw, se], [n, w, middle, e, s]) =
                (quad, self.forest.join_all([n, w, middle, e, s])?);
            for (future, id) in nine.iter_mut().zip([nw, n, ne, w, middle, e, sw, s, se]) {
                *future = self.future(id, level, reach(level))?;
            }
            left -= reach(level);
        } else {
            for (centre, &square) in nine.iter_mut().zip(overlaps.as_flattened()) {
                *centre = self.forest.centre(square)?;
            }
        }
        let square = |at: usize| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]];
        let mut four = self.forest.join_all([square(0), square(1), square(3), square(4)])?;
        for id in &mut four {
            *id = self.future(*id, level, left)?;
        }
        Ok(self.forest.join(four)?)
    }

    #[inline(always)]
    fn pay(&mut self, work: Work) -> Outcome<()> {
        self.unpaid += work;
        if self.unpaid < 16 * BRANCH_WORK {
            return Ok(());
        }
        let work = std::mem::take(&mut self.unpaid);
        self.forest.budget().spend(work)?;
        self.limits.work = self.limits.work.checked_sub(work).ok_or(Stop::OutOfWork)?;
        if self.forest.bytes() > self.limits.bytes { Err(Stop::OutOfRoom) } else { Ok(()) }
    }
}

/// The middle of four leaves, up to eight generations on.
struct Base<'a> {
    forest: &'a Forest,
    quad: Quad,
    generations: usize,
}

impl Routine for Base<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, logic: &mut impl Logic<I>) -> Leaf {
        const HEIGHT: usize = 2 * leaf::SIDE;
        const MARGIN: usize = leaf::SIDE / 2;
        let mut rows = [0; HEIGHT + block::PADDING];
        rows[..HEIGHT].copy_from_slice(&self.forest.rows(self.quad));
        block::advance(isa, logic, &mut rows, HEIGHT, self.generations);
        leaf::cut(&rows[MARGIN - self.generations..], MARGIN)
    }
}
