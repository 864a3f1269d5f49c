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
//! Each node keeps its result in a [`memo`], and equal squares are one node, so whatever recurs in
//! space or in time is computed once. The [`base`] case is small enough for the kernel.
//!
//! The memo is also all that threads need to share a step. Each runs the same [`recursion`] from the
//! root, and claims the nodes that it begins. It leaves those that others have claimed until last,
//! and then descends into them to help. No thread waits for another, so one may come or go at any
//! time. Two may find the same result, which costs only time.
//!
//! For the same reason a step can halt and start again at little cost. It does when the forest is
//! full, and between the two the job's own thread grows the forest or collects its garbage.

mod base;
mod memo;
mod memory;
mod recursion;
mod team;
mod walls;

use std::sync::Mutex;

use recursion::{Halt, full_step};
use team::Step;
use walls::WallMemo;

use super::Kernel;
use crate::budget::{Map, Overdraft};
use crate::cost::{self, Work};
use crate::error::{Error, Result};
use crate::lock::lock;
use crate::pattern::{Root, Tree};
use crate::surface::Surface;

/// A forest of more bytes is taken to miss the cache.
const CACHED_BYTES: usize = 4 << 20;

/// Why a step gave up. The pattern is unchanged, and the results found so far are kept.
pub enum StepError {
    OutOfWork,
    /// A shorter step may fit.
    OutOfRoom,
    Failed(Error),
}

impl From<Error> for StepError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub struct HashLife {
    pub tree: Tree,
    pub surface: Surface,
    wall_memo: Mutex<WallMemo>,
    /// A number from 1 for each length of step so far.
    short_tags: Map<u64, u32>,
    /// Held while the forest is larger than the job's fair share of memory.
    overdraft: Option<Overdraft>,
    /// Tests lower these two, and watch the third.
    pub max_bytes: usize,
    pub borrow_interval: Work,
    pub collections: u64,
}

impl HashLife {
    pub fn new(tree: Tree, surface: Surface) -> Self {
        Self {
            surface,
            wall_memo: Mutex::new(WallMemo::new(tree.budget())),
            short_tags: Map::new(tree.budget()),
            overdraft: None,
            max_bytes: usize::MAX,
            borrow_interval: team::BORROW_INTERVAL,
            collections: 0,
            tree,
        }
    }

    /// A power of two.
    pub fn longest_step(&self, kernel: &Kernel) -> u64 {
        1 << self.surface.deepest_margin().min(kernel.longest_step(self.surface)).ilog2()
    }

    /// Advances in one step, and takes its work out of `allowance`. Only the work of the job's own
    /// thread counts, as that is the time which passes.
    pub fn advance(
        &mut self,
        kernel: &Kernel,
        generations: u64,
        allowance: &mut Work,
    ) -> Result<(), StepError> {
        match self.run_step(kernel, generations, allowance) {
            // Only the recursion can halt for a collection. What comes before and after it cannot.
            Err(StepError::Failed(error)) if self.tree.budget().may_go_on_after(&error) => {
                self.collect_garbage(&mut [], self.bytes() / 2)?;
                self.run_step(kernel, generations, allowance)
            }
            outcome => outcome,
        }
    }

    fn run_step(
        &mut self,
        kernel: &Kernel,
        generations: u64,
        allowance: &mut Work,
    ) -> Result<(), StepError> {
        let (budget, next_tag) = (self.tree.budget().clone(), self.short_tags.len() as u32 + 1);
        let short_tag = self.short_tags.get(&generations).copied().unwrap_or(next_tag);
        self.short_tags.insert(generations, short_tag)?;
        loop {
            let step = Step {
                kernel,
                root: self.padded_root(generations, allowance)?,
                generations,
                short_tag,
                notes_reuse: self.collections > 0,
                has_large_base: kernel.cost_factor() == cost::kernel::CONWAY
                    && (self.bytes() > CACHED_BYTES || self.collections > 0),
                walls: self.surface.walls(),
                wall_memo: &self.wall_memo,
                borrow_interval: self.borrow_interval,
                is_over: false.into(),
                failure: Default::default(),
                in_progress: Mutex::default(),
            };
            let is_overdrawn = self.overdraft.is_some();
            let result = self.tree.forest_mut().with_interner(|interner| {
                step.run(interner, |work| {
                    *allowance = allowance.saturating_sub(work);
                    *allowance > 0 && !(is_overdrawn && budget.is_memory_wanted())
                })
            });
            let (root, mut in_progress) =
                (step.root, std::mem::take(&mut *lock(&step.in_progress)));
            match (step.failure.into_inner(), result) {
                (Some(error), _)
                    if self.tree.budget().may_go_on_after(&error) && generations > 1 =>
                {
                    self.collect_garbage(&mut [], 0)?;
                    return Err(StepError::OutOfRoom);
                }
                (Some(error), _) => return Err(error.into()),
                (None, Ok(id)) => {
                    return Ok(self.finish(Root { id, level: root.level - 1, ..root })?);
                }
                (None, Err(_)) if *allowance == 0 => return Err(StepError::OutOfWork),
                (None, Err(Halt::Full(full))) => {
                    self.make_room(full, &mut in_progress, generations)?
                }
                (None, Err(Halt::Stopped)) => self.repay(&mut in_progress)?,
            }
        }
    }

    /// A root whose result is the whole pattern after `generations`.
    fn padded_root(&mut self, generations: u64, allowance: &mut Work) -> Result<Root> {
        let (start, forest) = (self.tree.root(), self.tree.forest_mut());
        let mut root = start;
        if self.surface != Surface::PLANE {
            *allowance =
                allowance.saturating_sub(cost::hashlife::EDGE_LEVEL * Work::from(root.level));
            for patch in self.surface.cover_beyond_edge(self.surface.area.grown(generations.into()))
            {
                root = forest.paste(root, start, patch)?;
            }
        }
        // The result is only the middle of the root, so pad until that has room for any growth.
        let least_level = root.level + 2;
        while root.level < least_level || full_step(root.level - 1) < generations {
            root = forest.pad(root)?;
        }
        Ok(root)
    }

    fn finish(&mut self, mut root: Root) -> Result<()> {
        if self.surface != Surface::PLANE {
            root = self.tree.forest_mut().crop(root, self.surface.area)?;
        }
        self.tree.set_root(root)
    }
}

#[cfg(test)]
mod tests;
