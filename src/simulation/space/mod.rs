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
//! stepper alone would. Each engine counts its own work, so a busy machine does not sway the
//! choice.

mod sparse;
mod steppers;
mod survey;
mod turns;

use sparse::Sparse;
use turns::Turns;

use crate::budget::Budget;
use crate::cost::tiles::CONVERT_LEAF;
use crate::cost::{self, Work};
use crate::engine::dense::{self, Tuning};
use crate::engine::{Cpu, Kernel};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::pattern::{Grid, Pattern, Tree};
use crate::rule::Rule;
use crate::surface::Surface;

/// The work in a stepper's first turn, apart from converting the tree.
const FIRST_TURN: Work = 20_000;
/// A grid of fewer words is too cheap to be worth a choice of engine.
const SMALL_GRID_WORDS: u128 = 512;

/// The cells of a state, held in the form that suits the engine which now runs them.
pub struct Space {
    surface: Surface,
    kernel: Kernel,
    storage: Storage,
    turns: Turns,
    /// What one generation costs the dense engine. On an endless surface it is `Work::MAX`.
    dense_rate: Work,
    /// Whether only the dense engine may run, as the grid is small or its empty space comes alive.
    is_always_dense: bool,
}

/// How the cells are held: as a grid for the dense engine, or sparsely for the other two.
enum Storage {
    Dense(Grid),
    Sparse(Box<Sparse>),
}

impl Space {
    pub fn of_grid(grid: Grid, surface: Surface, rule: Rule) -> Self {
        // The first turn is empty, so the grid is surveyed before it is advanced far.
        Self::new(Storage::Dense(grid), surface, rule, Turns::new(0))
    }

    pub fn of_tree(tree: Tree, surface: Surface, rule: Rule) -> Self {
        let conversion = CONVERT_LEAF * tree.forest().node_count() as Work;
        let turns = Turns::new(FIRST_TURN + 2 * conversion);
        Self::new(Storage::Sparse(Sparse::new(tree, surface)), surface, rule, turns)
    }

    fn new(storage: Storage, surface: Surface, rule: Rule, turns: Turns) -> Self {
        let kernel = Kernel::new(rule, Cpu::best());
        let words = surface.grid().map(Grid::words_for);
        let dense_rate = words.map_or(Work::MAX, |words| dense::generation_work(words, &kernel));
        let is_small = words.is_some_and(|words| words < SMALL_GRID_WORDS);
        let is_always_dense = is_small || rule.has_b0();
        Self { surface, kernel, storage, turns, dense_rate, is_always_dense }
    }

    pub fn try_clone(&mut self) -> Result<Self> {
        let storage = match &mut self.storage {
            Storage::Dense(grid) => Storage::Dense(grid.try_clone()?),
            Storage::Sparse(sparse) => Storage::Sparse(sparse.try_clone()?),
        };
        let turns = Turns { expected: 0, ..self.turns };
        Ok(Self { storage, turns, kernel: self.kernel.clone(), ..*self })
    }

    pub fn surface(&self) -> Surface {
        self.surface
    }

    pub fn budget(&self) -> &Budget {
        match &self.storage {
            Storage::Dense(grid) => grid.budget(),
            Storage::Sparse(sparse) => sparse.budget(),
        }
    }

    /// The live cells. If tiles hold them, writing them into the tree counts against the tiles.
    pub fn pattern(&mut self) -> Result<Pattern<'_>> {
        Ok(match &mut self.storage {
            Storage::Dense(grid) => Pattern::Grid(grid),
            Storage::Sparse(sparse) => {
                let conversion = sparse.unsaved_tiles() as Work * CONVERT_LEAF;
                self.turns.tile_excess = self.turns.tile_excess.saturating_add(conversion);
                Pattern::Tree(sparse.tree()?)
            }
        })
    }

    /// Visits the live cells, in no particular order.
    pub fn for_each_cell(&mut self, mut visit: impl FnMut(Point) -> Result<()>) -> Result<()> {
        if let Storage::Sparse(sparse) = &self.storage
            && let Some(tiles) = &sparse.tiles
        {
            return tiles.for_each_cell(visit);
        }
        self.pattern()?.for_each_run(|run| {
            for x in 0..run.length {
                visit(run.start + Point::new(x, 0))?;
            }
            Ok(())
        })
    }

    pub fn population(&self) -> Result<u128> {
        match &self.storage {
            Storage::Dense(grid) => grid.population(),
            Storage::Sparse(sparse) => sparse.population(),
        }
    }

    /// The grid, or on an endless surface the bounding box of the live cells.
    pub fn extent(&self) -> Result<Rect> {
        match &self.storage {
            Storage::Sparse(sparse) if self.surface.grid().is_none() => sparse.bounds(),
            _ => Ok(self.surface.area),
        }
    }

    /// Moves the cells along an endless side.
    pub fn translate(&mut self, by: Point) -> Result<()> {
        if let Storage::Sparse(sparse) = &mut self.storage
            && by != Point::ORIGIN
        {
            sparse.drop_tiles()?;
            sparse.hashlife.tree.translate(by);
        }
        Ok(())
    }

    /// Says that about `generations` more will be asked for, which may favour another engine.
    pub fn anticipate(&mut self, generations: u64) {
        self.turns.expected = self.turns.expected.max(generations);
    }

    /// Advances by `generations`. After each step, `report` gets the number of generations done.
    pub fn advance(&mut self, generations: u64, report: impl Fn(u64)) -> Result<()> {
        let mut done = 0;
        while done < generations {
            let left = generations - done;
            done += match &mut self.storage {
                Storage::Dense(_) => self.run_dense(left, |more| report(done + more))?,
                Storage::Sparse(sparse) if self.turns.credit > 0 => {
                    sparse.run_hashlife(&self.kernel, &mut self.turns, left)?
                }
                Storage::Sparse(_) => self.run_tiles(left)?,
            };
            // HashLife notices that another job wants memory only while it runs. So when it stops,
            // it gives back what it holds beyond its share.
            if let Storage::Sparse(sparse) = &mut self.storage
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
        // Tiles would have to stop for each count.
        self.review_dense(most, cost::tiles::STEP / every)?;
        let Storage::Dense(grid) = &mut self.storage else { return Ok(Vec::new()) };
        let countable = dense::countable_generations(grid, self.surface, &self.kernel);
        let generations = most.min(countable) / every * every;
        self.turns.left = self.turns.left.saturating_sub(generations * self.dense_rate);
        dense::advance_counting(grid, self.surface, &self.kernel, generations, Tuning::DEFAULT)
    }
}

#[cfg(test)]
mod tests;
