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

mod walls;

use walls::WallMemo;

use super::block;
use super::kernel::{Kernel, Routine};
use super::logic::Logic;
use super::vector::Isa;
use crate::cost::{self, Work};
use crate::error::{Error, Result};
use crate::pattern::leaf::{self, Leaf};
use crate::pattern::{Forest, Id, Quad, Root, Tree};
use crate::surface::Surface;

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

pub struct HashLife {
    pub tree: Tree,
    surface: Surface,
    wall_memo: WallMemo,
}

impl HashLife {
    pub fn new(tree: Tree, surface: Surface) -> Self {
        Self { wall_memo: WallMemo::new(tree.budget()), tree, surface }
    }

    pub fn bytes(&self) -> usize {
        self.tree.forest().bytes() + self.wall_memo.allocation_size()
    }

    /// A power of two.
    pub fn longest_step(&self) -> u64 {
        1 << self.surface.deepest_margin().ilog2()
    }

    /// Advances in one step. Also returns the work done, even if the step gave up.
    pub fn advance(
        &mut self,
        kernel: &Kernel,
        generations: u64,
        quota: Quota,
    ) -> (Attempt<()>, Work) {
        let root = self.tree.root();
        let (forest, wall_memo) = (self.tree.forest_mut(), &mut self.wall_memo);
        let mut recursion =
            Recursion { forest, wall_memo, kernel, quota, work: 0, checked_work: 0 };
        let result = recursion.advance_root(root, self.surface, generations);
        let work = recursion.work;
        (result.and_then(|root| Ok(self.tree.set_root(root)?)), work)
    }

    /// Keeps the pattern, and forgets the memo. Returns the bytes that are left.
    pub fn collect_garbage(&mut self) -> Result<usize> {
        *self = Self::new(self.tree.try_clone()?, self.surface);
        Ok(self.bytes())
    }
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
    wall_memo: &'a mut WallMemo,
    kernel: &'a Kernel,
    quota: Quota,
    work: Work,
    /// The part of `work` that the budget has counted.
    checked_work: Work,
}

impl Recursion<'_> {
    /// The whole pattern after `generations`.
    fn advance_root(&mut self, start: Root, surface: Surface, generations: u64) -> Attempt<Root> {
        let mut root = start;
        if let Some(grid) = surface.grid() {
            self.work += cost::hashlife::EDGE_LEVEL * Work::from(root.level);
            for patch in surface.cover_beyond_edge(grid.grown(generations.into())) {
                root = self.forest.paste(root, start, patch)?;
            }
        }
        // The result is only the middle of the root, so pad until that has room for any growth.
        let least_level = root.level + 2;
        while root.level < least_level || full_step(root.level - 1) < generations {
            root = self.forest.pad(root)?;
        }
        let Root { id, level, centre } = root;
        let id = match surface.walls().map(|walls| walls.moved(-root.square().corner())) {
            Some(walls) => self.result_within(walls, id, level, generations)?,
            None => self.result(id, level, generations)?,
        };
        self.update_budget()?;
        let result = Root { id, level: level - 1, centre };
        Ok(surface.grid().map_or(Ok(result), |grid| self.forest.crop(result, grid))?)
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
            self.base_case(quad, None, generations)?
        } else {
            self.recurse(
                quad,
                level - 1,
                generations,
                #[inline(always)]
                |this, part, _, generations| this.result(part, level - 1, generations),
            )?
        };
        Memo::of(self.forest, id).set(level, generations, result);
        Ok(result)
    }

    #[inline(always)]
    fn base_case(&mut self, quad: Quad, walls: Option<&BaseRows>, generations: u64) -> Result<Id> {
        self.work += cost::hashlife::BASE_CASE * self.kernel.cost_factor();
        let base = BaseCase { forest: self.forest, quad, walls, generations: generations as usize };
        let leaf = self.kernel.run(base);
        self.forest.add_leaf(leaf)
    }

    /// The result of the square made of `quad`, whose members have this `level`. `result_of` gives
    /// that of a part, whose corner is so many eighths of the square across and down.
    #[inline(always)]
    fn recurse(
        &mut self,
        quad: Quad,
        level: u32,
        generations: u64,
        result_of: impl Fn(&mut Self, Id, [usize; 2], u64) -> Attempt<Id>,
    ) -> Attempt<Id> {
        self.work += cost::hashlife::BRANCH;
        self.check_quota()?;
        let overlaps @ [[_, n, _], [w, middle, e], [_, s, _]] = self.forest.overlaps(quad);
        let mut nine = [Id::EMPTY; 9];
        let mut left = generations;
        if generations > full_step(level) {
            let ([nw, ne, sw, se], [n, w, middle, e, s]) =
                (quad, self.forest.join_all([n, w, middle, e, s])?);
            for (at, id) in [nw, n, ne, w, middle, e, sw, s, se].into_iter().enumerate() {
                nine[at] = result_of(self, id, [at % 3 * 2, at / 3 * 2], full_step(level))?;
            }
            left -= full_step(level);
        } else {
            for (centre, &square) in nine.iter_mut().zip(overlaps.as_flattened()) {
                *centre = self.forest.centre(square)?;
            }
        }
        let square = |at: usize| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]];
        let mut four = self.forest.join_all([square(0), square(1), square(3), square(4)])?;
        for (at, id) in four.iter_mut().enumerate() {
            *id = result_of(self, *id, [1 + at % 2 * 2, 1 + at / 2 * 2], left)?;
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
        } else if self.forest.bytes() + self.wall_memo.allocation_size() > self.quota.forest_bytes {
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

const BASE_SIDE: usize = 2 * leaf::SIDE;
type BaseRows = [u32; BASE_SIDE + block::PADDING];

/// The middle of four leaves, up to eight generations on.
struct BaseCase<'a> {
    forest: &'a Forest,
    quad: Quad,
    walls: Option<&'a BaseRows>,
    generations: usize,
}

impl Routine for BaseCase<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, logic: &impl Logic<I>) -> Leaf {
        const MARGIN: usize = leaf::SIDE / 2;
        let (mut rows, walls): (BaseRows, _) = ([0; _], self.walls.map(|walls| &walls[..]));
        rows[..BASE_SIDE].copy_from_slice(&self.forest.rows(self.quad));
        block::advance(isa, logic, &mut rows, walls, BASE_SIDE, self.generations);
        leaf::cut(&rows[MARGIN - self.generations..], MARGIN)
    }
}
