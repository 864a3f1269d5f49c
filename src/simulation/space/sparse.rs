//! Cells that take memory only where they live: a tree for HashLife, and perhaps tiles as well.

use super::turns::Turns;
use crate::budget::Budget;
use crate::cost::tiles::CONVERSION_GENERATIONS;
use crate::engine::Kernel;
use crate::engine::hashlife::{HashLife, StepError};
use crate::engine::tiles::Tiles;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::{Forest, Id, Root, Tree};
use crate::surface::Surface;

/// Saving tiles may always leave this many nodes of garbage.
const TOLERATED_NODES: usize = 1 << 17;
/// Tiles are quicker to copy than to convert, but a tree may be far smaller.
const COPIED_TILE_BYTES: usize = 1 << 19;

/// The most memory for tiles, and for the forest beside them. Tiles double when they are pruned.
pub fn tile_room(budget: &Budget) -> usize {
    budget.fair_share() / 2
}

pub struct Sparse {
    /// Its tree is kept even while it is out of date, since that holds the memo.
    pub(super) hashlife: HashLife,
    tree_is_current: bool,
    /// Always current, if present.
    pub(super) tiles: Option<Tiles>,
    /// The nodes that saving tiles has added since they were last cleared away.
    saved_nodes: usize,
}

impl Sparse {
    pub fn new(tree: Tree, surface: Surface) -> Box<Self> {
        let hashlife = HashLife::new(tree, surface);
        Box::new(Self { hashlife, tree_is_current: true, tiles: None, saved_nodes: 0 })
    }

    /// A copy with no memo.
    pub fn try_clone(&mut self) -> Result<Box<Self>> {
        let surface = self.hashlife.surface;
        let Some(tiles) = self.tiles.as_ref().filter(|tiles| tiles.bytes() <= COPIED_TILE_BYTES)
        else {
            return Ok(Self::new(self.tree()?.try_clone()?, surface));
        };
        let root = Root { id: Id::EMPTY, ..self.hashlife.tree.root() };
        let mut copy = Self::new(Tree::new(Forest::new(self.budget())?, root)?, surface);
        (copy.tiles, copy.tree_is_current) = (Some(tiles.try_clone()?), false);
        Ok(copy)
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
            let nodes = |hashlife: &HashLife| hashlife.tree.forest().node_count();
            let tolerated = TOLERATED_NODES.max(16 * tiles.len()).max(nodes(&self.hashlife) / 2);
            if self.saved_nodes > tolerated || self.hashlife.bytes() > tile_room(self.budget()) {
                let room = self.hashlife.bytes().min(tile_room(self.budget())) / 2;
                self.hashlife.collect_garbage(&mut [], room)?;
                self.saved_nodes = 0;
            }
            let nodes_before = nodes(&self.hashlife);
            tiles.save(&mut self.hashlife.tree)?;
            self.saved_nodes += nodes(&self.hashlife) - nodes_before;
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
    pub fn tiles_mut(&mut self, kernel: &Kernel) -> Result<&mut Tiles> {
        if self.tiles.is_none() && self.hashlife.bytes() > tile_room(self.budget()) {
            self.hashlife.collect_garbage(&mut [], tile_room(self.budget()))?;
        }
        let load = || Tiles::load(&self.hashlife.tree, self.hashlife.surface, kernel);
        let tiles = self.tiles.take().map_or_else(load, Ok)?;
        self.tree_is_current = false;
        Ok(self.tiles.insert(tiles))
    }

    pub fn drop_tiles(&mut self) -> Result<()> {
        self.tree()?;
        self.tiles = None;
        Ok(())
    }

    /// Tries one step of HashLife. Returns the generations done.
    pub fn run_hashlife(
        &mut self,
        kernel: &Kernel,
        turns: &mut Turns,
        generations: u64,
    ) -> Result<u64> {
        self.tree()?;
        turns.max_step = turns.max_step.min(self.hashlife.longest_step(kernel));
        // The remainder goes first, while the pattern is small. Later steps are then powers of two.
        let step = (generations - 1) % turns.max_step + 1;
        let mut allowance = turns.credit.saturating_add(turns.work(step + CONVERSION_GENERATIONS));
        match self.hashlife.advance(kernel, step, &mut allowance) {
            Ok(()) => {
                turns.set_credit(allowance);
                if step >= turns.max_step.div_ceil(2) {
                    turns.max_step = turns.max_step.checked_mul(2).unwrap_or(turns.max_step);
                }
                self.tiles = None;
                return Ok(step);
            }
            Err(StepError::OutOfWork) => turns.credit = 0,
            Err(StepError::OutOfRoom) => {
                turns.credit = turns.credit.min(allowance);
                turns.max_step = (step.next_power_of_two() / 4).max(1);
            }
            Err(StepError::Failed(error)) => return Err(error),
        }
        Ok(0)
    }
}
