//! The turns of the dense engine and of tiles, and when each hands the cells to the other.

use super::sparse::{Sparse, tile_room};
use super::survey::Survey;
use super::{Space, Storage};
use crate::cost::tiles::{CONVERSION_GENERATIONS, CONVERT_LEAF};
use crate::cost::{self, Work};
use crate::engine::dense::{self, Tuning};
use crate::engine::tiles::{Advanced, Tiles};
use crate::error::Result;
use crate::pattern::{Grid, Tree};

/// The fewest generations in a turn of the dense engine, so that stopping it costs little.
const DENSE_TURN_GENERATIONS: u64 = 64;

impl Space {
    /// Runs the dense engine for its turn. Returns the generations done.
    pub(super) fn run_dense(&mut self, generations: u64, report: impl Fn(u64)) -> Result<u64> {
        self.review_dense(generations, 0)?;
        let Storage::Dense(grid) = &mut self.storage else { return Ok(0) };
        let turn = (self.turns.left / self.dense_rate).max(DENSE_TURN_GENERATIONS);
        let runs_to_the_end = self.is_always_dense || generations / 2 < turn;
        // `turn` was rounded down, so it takes one more generation to use the turn up.
        let run = if runs_to_the_end { generations } else { turn + 1 };
        dense::advance(grid, self.surface, &self.kernel, run, Tuning::DEFAULT, report)?;
        self.turns.left = self.turns.left.saturating_sub(run.saturating_mul(self.dense_rate));
        Ok(run)
    }

    /// Once the dense engine's turn is over, hands the cells to another engine that looks faster.
    /// Tiles would pay a `surcharge` for each live leaf in each generation.
    pub(super) fn review_dense(&mut self, generations: u64, surcharge: Work) -> Result<()> {
        let Storage::Dense(grid) = &self.storage else { return Ok(()) };
        let horizon = self.turns.horizon(generations);
        if self.turns.left > 0 || horizon < CONVERSION_GENERATIONS || self.is_always_dense {
            return Ok(());
        }
        let Survey { leaves, tile_rate, is_regular } = Survey::of(grid, &self.kernel)?;
        self.turns.length = self.turns.length.max(DENSE_TURN_GENERATIONS * self.dense_rate);
        self.turns.rate = Some(self.dense_rate);
        self.turns.tile_excess = 0;

        let fits = leaves as usize * Tiles::leaf_bytes(&self.kernel) <= tile_room(grid.budget());
        // The estimate is rough, so tiles must look a good deal cheaper.
        let tile_rate = tile_rate * 3 / 2 + leaves * surcharge;
        let saving = self.dense_rate.saturating_sub(tile_rate).saturating_mul(horizon);
        let suits_tiles = fits && saving > leaves * CONVERT_LEAF + 2 * self.dense_rate;
        if fits && is_regular && !suits_tiles {
            self.turns.end_turn(leaves, generations);
        } else {
            self.turns.end_turn_with(0);
        }
        if suits_tiles || self.turns.credit > 0 {
            match self.to_sparse(grid, suits_tiles) {
                Ok(sparse) => self.storage = Storage::Sparse(sparse),
                // The survey missed some cells, or other jobs took the memory.
                Err(error) if grid.budget().may_go_on_after(&error) => self.turns.credit = 0,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// A copy of `grid` as a tree, and also as tiles if those are wanted.
    fn to_sparse(&self, grid: &Grid, wants_tiles: bool) -> Result<Box<Sparse>> {
        let mut sparse = Sparse::new(Tree::from_grid(grid, grid.area())?, self.surface);
        if wants_tiles {
            sparse.tiles_mut(&self.kernel)?;
        }
        Ok(sparse)
    }

    /// Runs tiles for a slice of their turn. Returns the generations done.
    pub(super) fn run_tiles(&mut self, generations: u64) -> Result<u64> {
        /// The work in a slice: little enough to notice soon that the dense engine would be
        /// cheaper.
        const SLICE: Work = 1 << 20;
        if !self.take_turn_with_tiles(generations)? {
            return Ok(0);
        }
        let Storage::Sparse(sparse) = &mut self.storage else { return Ok(0) };
        let turns = &mut self.turns;
        let room = tile_room(sparse.budget());
        let tiles = sparse.tiles_mut(&self.kernel)?;
        let Advanced { generations: done, work } =
            tiles.advance(&self.kernel, generations, turns.left.min(SLICE), room)?;
        let count = tiles.len() as Work;
        let is_full = tiles.bytes() > room;
        turns.left = turns.left.saturating_sub(work);
        turns.rate = Some(tiles.work_per_generation().min(self.dense_rate));

        let stop = if done == generations { cost::dense::STOP_GENERATIONS } else { 0 };
        let dense_work = self.dense_rate.saturating_mul(done + stop);
        turns.tile_excess = turns.tile_excess.saturating_add(work).saturating_sub(dense_work);
        let tolerated_excess = (2 * count * CONVERT_LEAF).max(turns.length / 8);
        let is_dearer = turns.tile_excess > tolerated_excess;
        if (is_dearer || is_full) && self.try_dense()? {
            return Ok(done);
        }
        if is_full && let Storage::Sparse(sparse) = &mut self.storage {
            sparse.drop_tiles()?;
            self.turns.end_turn_with(Work::MAX);
        } else if self.turns.left == 0 {
            self.turns.end_turn(count, generations - done);
        }
        Ok(done)
    }

    /// Says whether tiles hold the cells, or should. If not, gives the turn to another engine.
    fn take_turn_with_tiles(&mut self, generations: u64) -> Result<bool> {
        let Storage::Sparse(sparse) = &mut self.storage else { return Ok(false) };
        if self.is_always_dense {
            self.storage = Storage::Dense(sparse.tree()?.to_grid(self.surface.area)?);
            return Ok(false);
        }
        if sparse.tiles.is_some() {
            return Ok(true);
        }
        let leaves = Work::try_from(sparse.tree()?.sum(|_| 1)?).unwrap_or(Work::MAX);
        let conversion = leaves.saturating_mul(CONVERT_LEAF);
        // What a generation would cost if every leaf were active.
        let guess = (conversion / CONVERSION_GENERATIONS).saturating_mul(self.kernel.cost_factor());
        let horizon = self.turns.horizon(generations);
        let tile_rate = self.turns.rate.unwrap_or(guess).saturating_add(conversion / horizon);
        let most_leaves = tile_room(sparse.budget()) / Tiles::leaf_bytes(&self.kernel);
        let fits = leaves <= most_leaves as Work;
        // A stepper skips its turn if expanding the tree would take all of it.
        if conversion <= self.turns.length {
            if (self.dense_rate <= tile_rate || !fits) && self.try_dense()? {
                return Ok(false);
            }
            if fits {
                return Ok(true);
            }
        }
        self.turns.rate = Some((conversion / CONVERSION_GENERATIONS).min(self.dense_rate));
        self.turns.end_turn_with(Work::MAX);
        Ok(false)
    }

    /// Hands the cells to the dense engine, if they are on a grid that fits the memory.
    /// Says whether it did.
    fn try_dense(&mut self) -> Result<bool> {
        let Storage::Sparse(sparse) = &mut self.storage else { return Ok(false) };
        let Some(area) = self.surface.grid() else { return Ok(false) };
        if !sparse.budget().has_room_for(dense::bytes(self.surface)) {
            return Ok(false);
        }
        self.storage = Storage::Dense(sparse.tree()?.to_grid(area)?);
        // If the tiles' rate was only a guess, the turn is empty, so that a survey checks it at
        // once.
        self.turns.left = if self.turns.rate.is_some() { self.turns.length } else { 0 };
        Ok(true)
    }
}
