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
/// A clone copies the tiles if they take at most this many bytes, since that is quicker than
/// converting them. Otherwise it copies the tree, which may be far smaller.
const COPIED_TILE_BYTES: usize = 1 << 19;

/// The most memory that tiles may take, and also the most for the forest beside them. It is half
/// of the job's share, since tiles take twice their memory while they are pruned.
pub fn tile_room(budget: &Budget) -> usize {
    budget.fair_share() / 2
}

/// The cells as a tree, as tiles, or as both.
pub struct Sparse {
    /// HashLife and its tree. The tree is kept even while it is out of date, since it holds the
    /// memo.
    pub(super) hashlife: HashLife,
    tree_is_current: bool,
    /// The tiles, if there are any. They are never out of date.
    pub(super) tiles: Option<Tiles>,
    /// How many nodes the saving of tiles has added to the forest since it last collected garbage.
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
        if let Some(tiles) = &self.tiles
            && tiles.bytes() <= COPIED_TILE_BYTES
        {
            let root = Root { id: Id::EMPTY, ..self.hashlife.tree.root() };
            let empty_tree = Tree::new(Forest::new(self.budget())?, root)?;
            let mut copy = Self::new(empty_tree, surface);
            copy.tiles = Some(tiles.try_clone()?);
            copy.tree_is_current = false;
            return Ok(copy);
        }
        Ok(Self::new(self.tree()?.try_clone()?, surface))
    }

    pub fn budget(&self) -> &Budget {
        self.hashlife.tree.budget()
    }

    /// The number of tiles that [`Self::tree`] would have to convert.
    pub fn unsaved_tiles(&self) -> usize {
        match &self.tiles {
            Some(tiles) if !self.tree_is_current => tiles.len(),
            _ => 0,
        }
    }

    /// The tree, brought up to date with the tiles.
    pub fn tree(&mut self) -> Result<&Tree> {
        if let Some(tiles) = &self.tiles
            && !self.tree_is_current
        {
            // Each saved state leaves garbage. That of many, such as a stream's frames, must not
            // add up.
            let nodes = |hashlife: &HashLife| hashlife.tree.forest().node_count();
            let tolerated = TOLERATED_NODES.max(16 * tiles.len()).max(nodes(&self.hashlife) / 2);
            let room = tile_room(self.budget());
            if self.saved_nodes > tolerated || self.hashlife.bytes() > room {
                let bytes_to_keep = self.hashlife.bytes().min(room) / 2;
                self.hashlife.collect_garbage(&mut [], bytes_to_keep)?;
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
        match &self.tiles {
            Some(tiles) => tiles.population(),
            None => self.hashlife.tree.population(),
        }
    }

    /// The bounding box of the live cells; all zero if there are none.
    pub fn bounds(&self) -> Result<Rect> {
        match &self.tiles {
            Some(tiles) => tiles.bounds(),
            None => self.hashlife.tree.bounds(),
        }
    }

    /// The tiles, for a caller that will advance them. They are loaded from the tree if need be.
    pub fn tiles_mut(&mut self, kernel: &Kernel) -> Result<&mut Tiles> {
        let tiles = match self.tiles.take() {
            Some(tiles) => tiles,
            None => self.load_tiles(kernel)?,
        };
        self.tree_is_current = false;
        Ok(self.tiles.insert(tiles))
    }

    /// Makes tiles from the tree, after shrinking the forest to leave room for them.
    fn load_tiles(&mut self, kernel: &Kernel) -> Result<Tiles> {
        let room = tile_room(self.budget());
        if self.hashlife.bytes() > room {
            self.hashlife.collect_garbage(&mut [], room)?;
        }
        Tiles::load(&self.hashlife.tree, self.hashlife.surface, kernel)
    }

    /// Saves the tiles into the tree, and frees them.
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
        let stepper_work = turns.work(step + CONVERSION_GENERATIONS);
        let mut allowance = turns.credit.saturating_add(stepper_work);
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
