//! Bill Gosper's HashLife, the engine for regular patterns.
//!
//! Nothing travels faster than one cell a generation, so a square of side 4n determines its middle
//! square of side 2n for n generations. That *result* is found from the results of smaller squares:
//!
//! ```text
//! advance the nine overlapping half-size squares by up to n/2 generations
//! join the results into four squares, and advance those by the rest
//! ```
//!
//! Each node keeps its results in a [`Memo`], and equal squares are one node, so whatever recurs in
//! space or in time is computed once. The base case is 32 by 32 cells, which the kernel steps.

use super::block;
use super::kernel::{Kernel, Routine};
use super::logic::Logic;
use super::vector::Isa;
use crate::cost::{self, Work};
use crate::error::{Error, Result};
use crate::pattern::leaf::{self, Leaf};
use crate::pattern::{Forest, Id, Quad, Tree};

/// The budget and the quota are checked once in this much work.
const CHECK_INTERVAL: Work = 8000;

/// What a step may use before it gives up.
#[derive(Clone, Copy)]
pub struct Quota {
    pub work: Work,
    pub forest_bytes: usize,
}

/// Why a step gave up. The pattern is unchanged, and the results found so far are kept.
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

type Attempt<T> = std::result::Result<T, Stop>;

/// Advances `tree` in one step. Also returns the work done, even if the step gave up.
pub fn advance(
    tree: &mut Tree,
    kernel: &Kernel,
    generations: u64,
    quota: Quota,
) -> (Attempt<()>, Work) {
    let (root, level) = (tree.root(), tree.level());
    let mut recursion =
        Recursion { forest: tree.forest_mut(), kernel, quota, work: 0, checked_work: 0 };
    let result = recursion.advance_root(root, level, generations);
    let work = recursion.work;
    (result.and_then(|(root, level)| Ok(tree.set_root(root, level)?)), work)
}

/// The most generations for which a node determines its middle square.
fn full_step(level: u32) -> u64 {
    1 << (level - 2).min(63)
}

/// A branch's known results. It lives in the branch's annotation, so a hit reads no other memory.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Memo {
    /// The id of the result of a full step, plus one, since an annotation starts as zeros.
    full: u32,
    /// The result of the latest shorter step, and that step's length.
    short: Id,
    short_generations: u64,
}

impl Memo {
    #[inline(always)]
    fn of(forest: &mut Forest, id: Id) -> &mut Self {
        bytemuck::cast_mut(forest.annotation_mut(id))
    }

    #[inline(always)]
    fn get(&self, level: u32, generations: u64) -> Option<Id> {
        if generations == full_step(level) {
            self.full.checked_sub(1).map(bytemuck::cast)
        } else {
            (generations == self.short_generations).then_some(self.short)
        }
    }

    #[inline(always)]
    fn set(&mut self, level: u32, generations: u64, result: Id) {
        if generations == full_step(level) {
            self.full = bytemuck::cast::<_, u32>(result) + 1;
        } else {
            (self.short, self.short_generations) = (result, generations);
        }
    }
}

struct Recursion<'a> {
    forest: &'a mut Forest,
    kernel: &'a Kernel,
    quota: Quota,
    work: Work,
    /// The part of `work` that the budget has counted.
    checked_work: Work,
}

impl Recursion<'_> {
    /// The whole pattern after `generations`, and its level.
    fn advance_root(
        &mut self,
        mut root: Id,
        mut level: u32,
        generations: u64,
    ) -> Attempt<(Id, u32)> {
        // The result is only the middle of the root, so pad until that has room for any growth.
        let least_level = level + 2;
        while level < least_level || full_step(level - 1) < generations {
            (root, level) = (self.forest.pad(root)?, level + 1);
        }
        let result = self.result(root, level, generations)?;
        self.update_budget()?;
        Ok((result, level - 1))
    }

    /// The middle of a node after `generations`, which is from 1 to a full step.
    #[inline(always)]
    fn result(&mut self, id: Id, level: u32, generations: u64) -> Attempt<Id> {
        if id.is_empty() {
            return Ok(id);
        }
        match Memo::of(self.forest, id).get(level, generations) {
            Some(result) => Ok(result),
            None => self.compute(id, level, generations),
        }
    }

    fn compute(&mut self, id: Id, level: u32, generations: u64) -> Attempt<Id> {
        let quad = self.forest.quad(id);
        let result = if level == Tree::MIN_LEVEL {
            self.work += cost::hashlife::BASE_CASE * self.kernel.cost_factor();
            let base = BaseCase { forest: self.forest, quad, generations: generations as usize };
            let leaf = self.kernel.run(base);
            self.forest.add_leaf(leaf)?
        } else {
            self.work += cost::hashlife::BRANCH;
            self.check_quota()?;
            self.recurse(quad, level - 1, generations)?
        };
        Memo::of(self.forest, id).set(level, generations, result);
        Ok(result)
    }

    /// The result of the square made of `quad`, whose members have this `level`.
    #[inline(always)]
    fn recurse(&mut self, quad: Quad, level: u32, generations: u64) -> Attempt<Id> {
        let overlaps @ [[_, n, _], [w, middle, e], [_, s, _]] = self.forest.overlaps(quad);
        let mut nine = [Id::EMPTY; 9];
        let mut left = generations;
        if generations > full_step(level) {
            let ([nw, ne, sw, se], [n, w, middle, e, s]) =
                (quad, self.forest.join_all([n, w, middle, e, s])?);
            for (result, id) in nine.iter_mut().zip([nw, n, ne, w, middle, e, sw, s, se]) {
                *result = self.result(id, level, full_step(level))?;
            }
            left -= full_step(level);
        } else {
            for (centre, &square) in nine.iter_mut().zip(overlaps.as_flattened()) {
                *centre = self.forest.centre(square)?;
            }
        }
        let square = |at: usize| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]];
        let mut four = self.forest.join_all([square(0), square(1), square(3), square(4)])?;
        for id in &mut four {
            *id = self.result(*id, level, left)?;
        }
        Ok(self.forest.join(four)?)
    }

    #[inline(always)]
    fn check_quota(&mut self) -> Attempt<()> {
        if self.work - self.checked_work < CHECK_INTERVAL {
            return Ok(());
        }
        self.update_budget()?;
        if self.work > self.quota.work {
            Err(Stop::OutOfWork)
        } else if self.forest.bytes() > self.quota.forest_bytes {
            Err(Stop::OutOfRoom)
        } else {
            Ok(())
        }
    }

    fn update_budget(&mut self) -> Result<()> {
        let checked = std::mem::replace(&mut self.checked_work, self.work);
        self.forest.budget().spend(self.work - checked)
    }
}

/// The middle of four leaves, up to eight generations on.
struct BaseCase<'a> {
    forest: &'a Forest,
    quad: Quad,
    generations: usize,
}

impl Routine for BaseCase<'_> {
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
