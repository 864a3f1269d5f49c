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
//! The memo is also all that threads need to share a step. Each runs the same [`recursion`] from
//! the root, and claims the nodes that it begins. It leaves those that others have claimed until
//! last, and then descends into them to help. No thread waits for another, so one may come or go at
//! any time. Two may find the same result, which costs only time.
//!
//! For the same reason a step can halt and start again at little cost. It halts when the forest is
//! full. The job's own thread then grows the forest or collects its garbage, and starts it again.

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

/// The size of the largest forest that is taken to fit the cache.
const CACHED_BYTES: usize = 4 << 20;

/// Why a step gave up. The pattern is unchanged, and the results found so far are kept.
pub enum StepError {
    /// It used up its allowance.
    OutOfWork,
    /// It needs more memory than the forest may take. A shorter step may fit.
    OutOfRoom,
    Failed(Error),
}

impl From<Error> for StepError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The HashLife engine, with the tree that it runs.
pub struct HashLife {
    pub tree: Tree,
    pub surface: Surface,
    wall_memo: Mutex<WallMemo>,
    /// The tag that stands for each length of step in the memo. Tags count from 1.
    short_tags: Map<u64, u32>,
    /// The overdraft, which is held while the forest is larger than the job's fair share of memory.
    overdraft: Option<Overdraft>,
    /// A limit on the forest's memory, beside the budget's. Only tests set one.
    pub max_bytes: usize,
    /// The work between two looks for idle workers. Tests lower it.
    pub borrow_interval: Work,
    /// How many times the forest has collected its garbage.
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

    /// The most generations that one step may have on this surface, as a power of two.
    pub fn longest_step(&self, kernel: &Kernel) -> u64 {
        let longest = self.surface.deepest_margin().min(kernel.longest_step(self.surface));
        1 << longest.ilog2()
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

    /// Runs the recursion, and runs it again after each halt for memory, until the step is done.
    fn run_step(
        &mut self,
        kernel: &Kernel,
        generations: u64,
        allowance: &mut Work,
    ) -> Result<(), StepError> {
        let budget = self.tree.budget().clone();
        let next_tag = self.short_tags.len() as u32 + 1;
        let short_tag = self.short_tags.get(&generations).copied().unwrap_or(next_tag);
        self.short_tags.insert(generations, short_tag)?;
        // The root is made only once. Making it leaves garbage, which could fill a small forest again
        // after each collection.
        let mut root = self.padded_root(generations, allowance)?;
        loop {
            let misses_the_cache = self.bytes() > CACHED_BYTES || self.collections > 0;
            let step = Step {
                kernel,
                root,
                generations,
                short_tag,
                notes_reuse: self.collections > 0,
                has_large_base: kernel.cost_factor() == cost::kernel::CONWAY && misses_the_cache,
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
                    let must_repay = || is_overdrawn && budget.is_memory_wanted();
                    *allowance > 0 && !must_repay()
                })
            });
            let mut in_progress = vec![root.id];
            in_progress.append(&mut lock(&step.in_progress));
            if let Some(error) = step.failure.into_inner() {
                if budget.may_go_on_after(&error) && generations > 1 {
                    self.collect_garbage(&mut [], 0)?;
                    return Err(StepError::OutOfRoom);
                }
                return Err(error.into());
            }
            match result {
                Ok(id) => {
                    self.finish(Root { id, level: root.level - 1, ..root })?;
                    return Ok(());
                }
                Err(_) if *allowance == 0 => return Err(StepError::OutOfWork),
                Err(Halt::Full(full)) => self.make_room(full, &mut in_progress, generations)?,
                Err(Halt::Stopped) => self.repay(&mut in_progress)?,
            }
            // A collection gives the nodes new ids.
            root.id = in_progress[0];
        }
    }

    /// A root whose result is the whole pattern after `generations`.
    fn padded_root(&mut self, generations: u64, allowance: &mut Work) -> Result<Root> {
        let start = self.tree.root();
        let forest = self.tree.forest_mut();
        let mut root = start;
        if self.surface != Surface::PLANE {
            let edge_work = cost::hashlife::EDGE_LEVEL * Work::from(root.level);
            *allowance = allowance.saturating_sub(edge_work);
            let within_reach = self.surface.area.grown(generations.into());
            for patch in self.surface.cover_beyond_edge(within_reach) {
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

    /// Makes the result of a step the pattern, without any cells beyond the edge.
    fn finish(&mut self, mut root: Root) -> Result<()> {
        if self.surface != Surface::PLANE {
            root = self.tree.forest_mut().crop(root, self.surface.area)?;
        }
        self.tree.set_root(root)
    }
}

#[cfg(test)]
mod tests;
