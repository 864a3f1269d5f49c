//! Cells that take memory only where they live: a tree for HashLife, and perhaps tiles as well.

use super::turns::Turns;
use crate::budget::Budget;
use crate::cost::tiles::CONVERSION_GENERATIONS;
use crate::engine::Kernel;
use crate::engine::hashlife::{HashLife, Quota, Stop};
use crate::engine::tiles::{self, Tiles};
use crate::error::{Code, Result};
use crate::geometry::Rect;
use crate::pattern::Tree;
use crate::surface::Surface;

/// How much of HashLife's memo is always worth keeping while tiles run.
const KEPT_BYTES: usize = 8 << 20;

pub struct Sparse {
    /// Its tree is kept even while it is out of date, since that holds the memo.
    pub(super) hashlife: HashLife,
    tree_is_current: bool,
    /// Always current, if present.
    pub(super) tiles: Option<Tiles>,
    /// The size of the forest when it last had no garbage.
    live_bytes: usize,
    pub(super) max_forest_bytes: usize,
}

impl Sparse {
    pub fn new(tree: Tree, surface: Surface) -> Box<Self> {
        let live_bytes = tree.forest().bytes();
        let max_forest_bytes = tree.budget().fair_share().max(2 * live_bytes);
        let hashlife = HashLife::new(tree, surface);
        Box::new(Self {
            hashlife,
            tree_is_current: true,
            tiles: None,
            live_bytes,
            max_forest_bytes,
        })
    }

    pub fn budget(&self) -> &Budget {
        self.hashlife.tree.budget()
    }

    /// The tiles that `tree` would have to convert.
    pub fn unsaved_tiles(&self) -> usize {
        self.tiles.as_ref().filter(|_| !self.tree_is_current).map_or(0, Tiles::len)
    }

    pub fn tree(&mut self) -> Result<&Tree> {
        if let Some(tiles) = self.tiles.as_ref().filter(|_| !self.tree_is_current) {
            // Each state leaves garbage. Many, such as the frames of a stream, must not add up.
            if self.hashlife.bytes()
                > (KEPT_BYTES + 16 * self.live_bytes).min(self.max_forest_bytes)
            {
                self.live_bytes = self.hashlife.collect_garbage()?;
            }
            tiles.save(&mut self.hashlife.tree)?;
            self.tree_is_current = true;
        }
        Ok(&self.hashlife.tree)
    }

    pub fn population(&self) -> Result<u128> {
        self.tiles.as_ref().map_or_else(|| self.hashlife.tree.population(), Tiles::population)
    }

    pub fn bounds(&self) -> Result<Rect> {
        self.tiles.as_ref().map_or_else(|| self.hashlife.tree.bounds(), Tiles::bounds)
    }

    /// The tiles, for a caller that will advance them.
    pub fn tiles_mut(&mut self, surface: Surface) -> Result<&mut Tiles> {
        let tiles =
            self.tiles.take().map_or_else(|| Tiles::load(&self.hashlife.tree, surface), Ok)?;
        self.tree_is_current = false;
        Ok(self.tiles.insert(tiles))
    }

    /// Tries one step of HashLife. Returns the generations done.
    pub fn run_hashlife(
        &mut self,
        kernel: &Kernel,
        turns: &mut Turns,
        generations: u64,
    ) -> Result<u64> {
        self.tree()?;
        turns.max_step = turns.max_step.min(self.hashlife.longest_step());
        // The remainder goes first, while the pattern is small. Later steps are then powers of two.
        let step = (generations - 1) % turns.max_step + 1;
        let quota = Quota {
            work: turns.credit.saturating_add(turns.work(step + CONVERSION_GENERATIONS)),
            forest_bytes: self.max_forest_bytes,
        };
        let bytes_before = self.hashlife.bytes();
        let (attempt, work) = self.hashlife.advance(kernel, step, quota);
        match attempt {
            Ok(()) => {
                turns.set_credit(quota.work.saturating_sub(work));
                if 2 * step >= turns.max_step {
                    turns.max_step *= 2;
                }
                self.tiles = None;
                return Ok(step);
            }
            Err(Stop::OutOfWork) => turns.credit = 0,
            Err(Stop::OutOfRoom) => {
                turns.credit = turns.credit.saturating_sub(work);
                self.make_room(turns, step, bytes_before)?;
            }
            // Memory is shared with other jobs, so it can run out before the forest is full.
            Err(Stop::Failed(error)) if error.code == Code::Overloaded && step > 1 => {
                self.make_room(turns, step, 0)?;
            }
            Err(Stop::Failed(error)) => return Err(error),
        }
        Ok(0)
    }

    /// Collects garbage after a step that did not fit. If the step began with the forest less than
    /// half full, that is not enough: steps must get shorter or, failing that, the forest larger.
    fn make_room(&mut self, turns: &mut Turns, step: u64, bytes_before: usize) -> Result<()> {
        let step_was_too_big = bytes_before < self.max_forest_bytes / 2;
        self.live_bytes = self.hashlife.collect_garbage()?;
        self.max_forest_bytes = self.max_forest_bytes.max(3 * self.live_bytes);
        if step_was_too_big {
            turns.max_step = (step.next_power_of_two() / 4).max(1);
            if step <= tiles::STEP as u64 {
                self.max_forest_bytes = self.max_forest_bytes.saturating_mul(2);
            }
        }
        Ok(())
    }
}
