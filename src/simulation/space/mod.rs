//! The cells of a state, and the choice among the three engines.
//!
//! Tiles and the dense engine are *steppers*: they compute every generation, at a cost that is easy
//! to predict. Tiles pay for what is active and the dense engine for the whole grid, so the cheaper
//! one runs. The cost of HashLife is not predictable: it may be slow at first, and then very fast
//! once its memo fills. So it takes turns with the stepper, each from where the other stopped:
//!
//! ```text
//! the stepper runs for a turn, twice as long as its last
//! HashLife gets credit: a few times that turn, or less if the stepper would soon finish
//! HashLife takes ever longer steps, until its credit is gone. Each step
//!     subtracts the work that it did, and adds the work that the stepper would have done
//! ```
//!
//! A regular pattern keeps HashLife in credit for good. Chaos costs a bounded multiple of what the
//! stepper alone would. Each engine counts its own work, so a busy machine does not sway the choice.

mod sparse;
mod survey;
mod turns;

use sparse::Sparse;
use survey::Survey;
use turns::Turns;

use crate::budget::Budget;
use crate::cost::tiles::{CONVERSION_GENERATIONS, CONVERT_LEAF};
use crate::cost::{self, Work};
use crate::engine::dense::{self, Tuning};
use crate::engine::tiles::Tiles;
use crate::engine::{Cpu, Kernel};
use crate::error::Result;
use crate::geometry::{Rect, Topology};
use crate::pattern::{Grid, Pattern, Tree};
use crate::rule::Rule;
use crate::surface::Surface;

const FIRST_TURN: Work = 20_000;
/// The dense engine's turns are at least twice this long, so that stopping it costs little.
const DENSE_TURN_GENERATIONS: u64 = 64;
/// A grid of fewer words is too cheap to be worth a choice of engine.
const SMALL_GRID_WORDS: u128 = 512;

pub struct Space {
    surface: Surface,
    kernel: Kernel,
    cells: Cells,
    turns: Turns,
    /// What one generation costs the dense engine: the most that there is, on the plane.
    dense_rate: Work,
    /// The grid is small, or its empty space comes alive.
    is_always_dense: bool,
}

enum Cells {
    Dense(Grid),
    Sparse(Box<Sparse>),
}

impl Space {
    pub fn of_grid(grid: Grid, topology: Topology, rule: Rule) -> Self {
        let surface = Surface { topology, grid: grid.area() };
        Self::new(Cells::Dense(grid), surface, rule, Turns { left: 0, ..Turns::new(0) })
    }

    pub fn of_tree(tree: Tree, surface: Surface, rule: Rule) -> Self {
        let turns = Turns::new(FIRST_TURN + 2 * CONVERT_LEAF * tree.forest().node_count() as Work);
        Self::new(Cells::Sparse(Sparse::new(tree, surface)), surface, rule, turns)
    }

    fn new(cells: Cells, surface: Surface, rule: Rule, turns: Turns) -> Self {
        let (kernel, words) = (Kernel::new(rule, Cpu::best()), surface.grid().map(Grid::words_for));
        let dense_rate = words.map_or(Work::MAX, |words| dense::generation_work(words, &kernel));
        let is_small = words.is_some_and(|words| words < SMALL_GRID_WORDS);
        let is_always_dense = is_small || rule.fills_the_void();
        Self { surface, kernel, cells, turns, dense_rate, is_always_dense }
    }

    pub fn try_clone(&mut self) -> Result<Self> {
        let cells = match &mut self.cells {
            Cells::Dense(grid) => Cells::Dense(grid.try_clone()?),
            Cells::Sparse(sparse) => {
                Cells::Sparse(Sparse::new(sparse.tree()?.try_clone()?, self.surface))
            }
        };
        let turns = Turns { expected: 0, ..self.turns };
        Ok(Self { cells, turns, kernel: self.kernel.clone(), ..*self })
    }

    pub fn surface(&self) -> Surface {
        self.surface
    }

    pub fn budget(&self) -> &Budget {
        match &self.cells {
            Cells::Dense(grid) => grid.budget(),
            Cells::Sparse(sparse) => sparse.budget(),
        }
    }

    pub fn pattern(&mut self) -> Result<Pattern<'_>> {
        Ok(match &mut self.cells {
            Cells::Dense(grid) => Pattern::Grid(grid),
            Cells::Sparse(sparse) => {
                let conversion = sparse.unsaved_tiles() as Work * CONVERT_LEAF;
                self.turns.tile_excess = self.turns.tile_excess.saturating_add(conversion);
                Pattern::Tree(sparse.tree()?)
            }
        })
    }

    pub fn population(&self) -> Result<u128> {
        match &self.cells {
            Cells::Dense(grid) => grid.population(),
            Cells::Sparse(sparse) => sparse.population(),
        }
    }

    /// The grid, or on the plane the bounding box of the live cells.
    pub fn extent(&self) -> Result<Rect> {
        match &self.cells {
            Cells::Sparse(sparse) if self.surface.grid().is_none() => sparse.bounds(),
            _ => Ok(self.surface.grid),
        }
    }

    pub fn expect(&mut self, generations: u64) {
        self.turns.expected = self.turns.expected.max(generations);
    }

    /// After each step, `report` gets the number of generations done.
    pub fn advance(&mut self, generations: u64, report: impl Fn(u64)) -> Result<()> {
        let mut done = 0;
        while done < generations {
            let left = generations - done;
            done += match &mut self.cells {
                Cells::Dense(_) => self.run_dense(left, |more| report(done + more))?,
                Cells::Sparse(sparse) if self.turns.credit > 0 => {
                    sparse.run_hashlife(&self.kernel, &mut self.turns, left)?
                }
                Cells::Sparse(_) => self.run_tiles(left)?,
            };
            // Only while it runs does HashLife notice that another job wants memory.
            if let Cells::Sparse(sparse) = &mut self.cells
                && (done == generations || self.turns.credit == 0)
            {
                sparse.hashlife.give_way()?;
            }
            report(done);
        }
        self.turns.expected = self.turns.expected.saturating_add(generations);
        Ok(())
    }

    /// Advances by a multiple of `every` and at most `most`, and gives the population after each
    /// generation. Only the dense engine counts as it goes, so this may do nothing.
    pub fn advance_counting(&mut self, every: u64, most: u64) -> Result<Vec<u64>> {
        self.review_dense(most)?;
        let Cells::Dense(grid) = &mut self.cells else { return Ok(Vec::new()) };
        let generations = most.min(dense::countable_generations(grid, &self.kernel));
        let generations = generations / every * every;
        self.turns.left = self.turns.left.saturating_sub(generations * self.dense_rate);
        let topology = self.surface.topology;
        dense::advance_counting(grid, topology, &self.kernel, generations, Tuning::DEFAULT)
    }

    /// Runs the dense engine for its turn. Returns the generations done.
    fn run_dense(&mut self, generations: u64, report: impl Fn(u64)) -> Result<u64> {
        self.review_dense(generations)?;
        let Cells::Dense(grid) = &mut self.cells else { return Ok(0) };
        let turn = (self.turns.left / self.dense_rate).max(DENSE_TURN_GENERATIONS);
        let run =
            if self.is_always_dense || generations / 2 < turn { generations } else { turn + 1 };
        dense::advance(grid, self.surface.topology, &self.kernel, run, Tuning::DEFAULT, report)?;
        self.turns.left = self.turns.left.saturating_sub(run.saturating_mul(self.dense_rate));
        Ok(run)
    }

    /// Once the dense engine's turn is over, hands the cells to another engine that looks faster.
    fn review_dense(&mut self, generations: u64) -> Result<()> {
        let (turns, horizon) = (self.turns, self.turns.horizon(generations));
        let is_due = turns.left == 0 && horizon >= CONVERSION_GENERATIONS && !self.is_always_dense;
        let (Cells::Dense(grid), true) = (&self.cells, is_due) else { return Ok(()) };
        let Survey { leaves, tile_rate, is_regular } = Survey::of(grid, &self.kernel)?;
        let length = turns.length.max(DENSE_TURN_GENERATIONS * self.dense_rate);
        self.turns = Turns { length, rate: Some(self.dense_rate), tile_excess: 0, ..turns };

        let fits = leaves as usize * Tiles::LEAF_BYTES <= grid.budget().fair_share() / 2;
        // The estimate is rough, so tiles must look a good deal cheaper.
        let saving = self.dense_rate.saturating_sub(tile_rate * 3 / 2).saturating_mul(horizon);
        let suits_tiles = fits && saving > leaves * CONVERT_LEAF + 2 * self.dense_rate;
        if fits && is_regular && !suits_tiles {
            self.turns.end_turn(leaves, generations);
        } else {
            self.turns.end_turn_with(0);
        }
        if suits_tiles || self.turns.credit > 0 {
            let mut sparse = Sparse::new(Tree::from_grid(grid, grid.area())?, self.surface);
            if suits_tiles {
                sparse.tiles_mut(self.surface)?;
            }
            self.cells = Cells::Sparse(sparse);
        }
        Ok(())
    }

    /// Runs tiles for a slice of their turn. Returns the generations done.
    fn run_tiles(&mut self, generations: u64) -> Result<u64> {
        /// Short enough to notice an explosion before it takes all the memory.
        const SLICE: Work = 1 << 20;
        let (true, Cells::Sparse(sparse)) = (self.keeps_to_tiles(generations)?, &mut self.cells)
        else {
            return Ok(0);
        };
        let (turns, room) = (&mut self.turns, sparse.budget().fair_share());
        let tiles = sparse.tiles_mut(self.surface)?;
        let (done, work) = tiles.advance(&self.kernel, generations, turns.left.min(SLICE))?;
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
        if is_full {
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
            self.cells = Cells::Dense(sparse.tree()?.to_grid(self.surface.grid)?);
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
        let fits = leaves <= (sparse.budget().fair_share() / Tiles::LEAF_BYTES) as Work;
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
        if !sparse.budget().has_room_for(Grid::words_for(area).saturating_mul(8)) {
            return Ok(false);
        }
        self.cells = Cells::Dense(sparse.tree()?.to_grid(area)?);
        // A mere guess is checked at once.
        self.turns.left = if self.turns.rate.is_some() { self.turns.length } else { 0 };
        Ok(true)
    }
}

#[cfg(test)]
mod tests;
