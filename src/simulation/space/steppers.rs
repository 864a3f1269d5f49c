//! The turns of the dense engine and of tiles, and when each hands the cells to the other.

use super::sparse::{Sparse, tile_room};
use super::survey::Survey;
use super::turns::Turns;
use super::{Cells, Space};
use crate::cost::tiles::{CONVERSION_GENERATIONS, CONVERT_LEAF};
use crate::cost::{self, Work};
use crate::engine::dense::{self, Tuning};
use crate::engine::tiles::Tiles;
use crate::error::Result;
use crate::pattern::Tree;

/// The dense engine's turns are at least twice this long, so that stopping it costs little.
const DENSE_TURN_GENERATIONS: u64 = 64;

impl Space {
    /// Runs the dense engine for its turn. Returns the generations done.
    pub(super) fn run_dense(&mut self, generations: u64, report: impl Fn(u64)) -> Result<u64> {
        self.review_dense(generations, 0)?;
        let Cells::Dense(grid) = &mut self.cells else { return Ok(0) };
        let turn = (self.turns.left / self.dense_rate).max(DENSE_TURN_GENERATIONS);
        let run =
            if self.is_always_dense || generations / 2 < turn { generations } else { turn + 1 };
        dense::advance(grid, self.surface, &self.kernel, run, Tuning::DEFAULT, report)?;
        self.turns.left = self.turns.left.saturating_sub(run.saturating_mul(self.dense_rate));
        Ok(run)
    }

    /// Once the dense engine's turn is over, hands the cells to another engine that looks faster.
    /// Tiles would pay a `surcharge` for each live leaf in each generation.
    pub(super) fn review_dense(&mut self, generations: u64, surcharge: Work) -> Result<()> {
        let (turns, horizon) = (self.turns, self.turns.horizon(generations));
        let is_due = turns.left == 0 && horizon >= CONVERSION_GENERATIONS && !self.is_always_dense;
        let (Cells::Dense(grid), true) = (&self.cells, is_due) else { return Ok(()) };
        let Survey { leaves, tile_rate, is_regular } = Survey::of(grid, &self.kernel)?;
        let length = turns.length.max(DENSE_TURN_GENERATIONS * self.dense_rate);
        self.turns = Turns { length, rate: Some(self.dense_rate), tile_excess: 0, ..turns };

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
            let sparse = Tree::from_grid(grid, grid.area()).and_then(|tree| {
                let mut sparse = Sparse::new(tree, self.surface);
                suits_tiles.then(|| sparse.tiles_mut(&self.kernel)).transpose()?;
                Ok(sparse)
            });
            match sparse {
                Ok(sparse) => self.cells = Cells::Sparse(sparse),
                // The survey missed some cells, or other jobs took the memory.
                Err(error) if grid.budget().may_go_on_after(&error) => self.turns.credit = 0,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Runs tiles for a slice of their turn. Returns the generations done.
    pub(super) fn run_tiles(&mut self, generations: u64) -> Result<u64> {
        /// Short enough to notice soon that the dense engine would be cheaper.
        const SLICE: Work = 1 << 20;
        let (true, Cells::Sparse(sparse)) = (self.keeps_to_tiles(generations)?, &mut self.cells)
        else {
            return Ok(0);
        };
        let (turns, room) = (&mut self.turns, tile_room(sparse.budget()));
        let tiles = sparse.tiles_mut(&self.kernel)?;
        let (done, work) = tiles.advance(&self.kernel, generations, turns.left.min(SLICE), room)?;
        let (count, is_full) = (tiles.len() as Work, tiles.bytes() > room);
        turns.left = turns.left.saturating_sub(work);
        turns.rate = Some(tiles.work_per_generation().min(self.dense_rate));

        let stop = if done == generations { cost::dense::STOP_GENERATIONS } else { 0 };
        let dense_work = self.dense_rate.saturating_mul(done + stop);
        turns.tile_excess = turns.tile_excess.saturating_add(work).saturating_sub(dense_work);
        let is_dearer = turns.tile_excess > (2 * count * CONVERT_LEAF).max(turns.length / 8);
        if (is_dearer || is_full) && self.try_dense()? {
            return Ok(done);
        }
        if is_full && let Cells::Sparse(sparse) = &mut self.cells {
            sparse.drop_tiles()?;
            self.turns.end_turn_with(Work::MAX);
        } else if self.turns.left == 0 {
            self.turns.end_turn(count, generations - done);
        }
        Ok(done)
    }

    /// Says whether tiles hold the cells, or should. If not, gives the turn to another engine.
    fn keeps_to_tiles(&mut self, generations: u64) -> Result<bool> {
        let Cells::Sparse(sparse) = &mut self.cells else { return Ok(false) };
        if self.is_always_dense {
            self.cells = Cells::Dense(sparse.tree()?.to_grid(self.surface.area)?);
            return Ok(false);
        }
        if sparse.tiles.is_some() {
            return Ok(true);
        }
        let leaves = Work::try_from(sparse.tree()?.sum(|_| 1)?).unwrap_or(Work::MAX);
        let conversion = leaves.saturating_mul(CONVERT_LEAF);
        // As if all of it were active.
        let guess = (conversion / CONVERSION_GENERATIONS).saturating_mul(self.kernel.cost_factor());
        let horizon = self.turns.horizon(generations);
        let tile_rate = self.turns.rate.unwrap_or(guess).saturating_add(conversion / horizon);
        let fits = leaves <= (tile_room(sparse.budget()) / Tiles::leaf_bytes(&self.kernel)) as Work;
        // A stepper skips its turn if expanding the tree would take all of it.
        if conversion <= self.turns.length {
            if (self.dense_rate <= tile_rate || !fits) && self.try_dense()? {
                return Ok(false);
            } else if fits {
                return Ok(true);
            }
        }
        self.turns.rate = Some((conversion / CONVERSION_GENERATIONS).min(self.dense_rate));
        self.turns.end_turn_with(Work::MAX);
        Ok(false)
    }

    /// Hands the cells to the dense engine, if they are on a grid that fits the memory.
    fn try_dense(&mut self) -> Result<bool> {
        let (Cells::Sparse(sparse), Some(area)) = (&mut self.cells, self.surface.grid()) else {
            return Ok(false);
        };
        if !sparse.budget().has_room_for(dense::bytes(self.surface)) {
            return Ok(false);
        }
        self.cells = Cells::Dense(sparse.tree()?.to_grid(area)?);
        // A mere guess is checked at once.
        self.turns.left = if self.turns.rate.is_some() { self.turns.length } else { 0 };
        Ok(true)
    }
}
