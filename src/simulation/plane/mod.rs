//! The unbounded plane, and the choice between its two engines.
//!
//! The cost of tiles is easy to predict. The cost of HashLife is not: it may be slow at first, and
//! then very fast once its memo fills. So they take turns, each from where the other stopped:
//!
//! ```text
//! tiles run for a turn, twice as long as their last
//! HashLife gets credit: a few times that turn, or less if tiles would soon finish
//! HashLife takes ever longer steps, until its credit is gone. Each step
//!     subtracts the work that it did, and adds the work that tiles would have done
//! ```
//!
//! A regular pattern keeps HashLife in credit for good. Chaos costs a bounded multiple of what
//! tiles alone would. Each engine counts its own work, so a busy machine does not sway the choice.

use crate::budget::Budget;
use crate::cost::Work;
use crate::cost::tiles::{CONVERSION_GENERATIONS, CONVERT_LEAF};
use crate::engine::Kernel;
use crate::engine::hashlife::{self, Quota, Stop};
use crate::engine::tiles::{self, Tiles};
use crate::error::{Code, Result};
use crate::pattern::Tree;

const FIRST_TURN: Work = 20_000;
/// HashLife's credit is at most this many turns.
const MAX_CREDIT_TURNS: Work = 8;
/// Its credit starts at no more than the work that tiles need to finish, divided by this.
const CREDIT_DIVISOR: Work = 24;
/// How much of HashLife's memo is always worth keeping from one call to the next.
const KEPT_BYTES: usize = 8 << 20;

pub struct Plane {
    /// Kept even while it is out of date, since it holds HashLife's memo.
    tree: Tree,
    tree_is_current: bool,
    /// Always current, if present.
    tiles: Option<Tiles>,
    /// The size of the forest when it last had no garbage.
    live_bytes: usize,
    max_forest_bytes: usize,
    turns: Turns,
}

/// What decides which engine runs next, and for how long.
#[derive(Clone, Copy)]
struct Turns {
    /// The work in the tiles' current turn, and how much of it is left.
    length: Work,
    left: Work,
    /// HashLife runs while this is above 0.
    credit: Work,
    /// What one generation costs tiles.
    tile_rate: Work,
    /// HashLife's next step is at most this many generations, a power of two.
    max_step: u64,
    /// The generations that later calls will likely ask for: at least as many as earlier ones did.
    expected: u64,
}

impl Plane {
    pub fn new(tree: Tree) -> Self {
        let length = FIRST_TURN + 2 * CONVERT_LEAF * tree.forest().node_count() as Work;
        let turns =
            Turns { length, left: length, credit: 0, tile_rate: 0, max_step: 64, expected: 0 };
        Self::resume(tree, turns)
    }

    fn resume(tree: Tree, turns: Turns) -> Self {
        let live_bytes = tree.forest().bytes();
        let max_forest_bytes = tree.budget().fair_share().max(2 * live_bytes);
        Self { tree, tree_is_current: true, tiles: None, live_bytes, max_forest_bytes, turns }
    }

    pub fn try_clone(&mut self) -> Result<Self> {
        Ok(Self::resume(self.tree()?.try_clone()?, Turns { expected: 0, ..self.turns }))
    }

    pub fn budget(&self) -> &Budget {
        self.tree.budget()
    }

    pub fn tree(&mut self) -> Result<&Tree> {
        if let Some(tiles) = self.tiles.as_ref().filter(|_| !self.tree_is_current) {
            tiles.save(&mut self.tree)?;
            self.tree_is_current = true;
        }
        Ok(&self.tree)
    }

    pub fn population(&self) -> Result<u128> {
        self.tiles.as_ref().map_or_else(|| self.tree.population(), Tiles::population)
    }

    pub fn expect(&mut self, generations: u64) {
        self.turns.expected = self.turns.expected.max(generations);
    }

    /// After each step, `report` gets the number of generations done.
    pub fn advance(
        &mut self,
        kernel: &Kernel,
        generations: u64,
        report: impl Fn(u64),
    ) -> Result<()> {
        // Many calls, such as the frames of a stream, must not add up to a large forest.
        if self.tree.forest().bytes()
            > (KEPT_BYTES + 16 * self.live_bytes).min(self.max_forest_bytes)
        {
            self.collect_garbage()?;
        }
        let mut left = generations;
        while left > 0 {
            left -= match self.turns.credit {
                0 => self.run_tiles(kernel, left)?,
                _ => self.run_hashlife(kernel, left)?,
            };
            report(generations - left);
        }
        self.turns.expected = self.turns.expected.saturating_add(generations);
        Ok(())
    }

    /// Runs tiles for a slice of their turn. Returns the generations done.
    fn run_tiles(&mut self, kernel: &Kernel, generations: u64) -> Result<u64> {
        /// Short enough to notice an explosion before it takes all the memory.
        const SLICE: Work = 1 << 20;
        let (turns, room) = (&mut self.turns, self.tree.budget().fair_share());
        let tiles = match &mut self.tiles {
            Some(tiles) => tiles,
            None => {
                let leaves = Work::try_from(self.tree.sum(|_| 1)?).unwrap_or(Work::MAX);
                // Tiles skip a turn if they would not fit, or if loading them would take all of it.
                if leaves > ((room / Tiles::LEAF_BYTES) as Work).min(turns.length / CONVERT_LEAF) {
                    turns.tile_rate = leaves.saturating_mul(CONVERT_LEAF / CONVERSION_GENERATIONS);
                    turns.end_turn(Work::MAX);
                    return Ok(0);
                }
                self.tiles.insert(Tiles::load(&self.tree)?)
            }
        };
        self.tree_is_current = false;
        let (done, work) = tiles.advance(kernel, generations, turns.left.min(SLICE))?;
        turns.left = turns.left.saturating_sub(work);
        turns.tile_rate = tiles.work_per_generation(kernel);
        if tiles.bytes() > room {
            turns.end_turn(Work::MAX);
        } else if turns.left == 0 {
            let remaining = turns.expected.saturating_add(generations - done);
            let credit = turns.tile_rate.saturating_mul(remaining) / CREDIT_DIVISOR;
            // Too little credit is not worth converting the tiles for.
            let conversion = tiles.len() as Work * CONVERT_LEAF;
            turns.end_turn(if credit > 2 * conversion { credit } else { 0 });
        }
        Ok(done)
    }

    /// Tries one step of HashLife. Returns the generations done.
    fn run_hashlife(&mut self, kernel: &Kernel, generations: u64) -> Result<u64> {
        self.tree()?;
        let turns = &mut self.turns;
        // The remainder goes first, while the pattern is small. Later steps are then powers of two.
        let step = (generations - 1) % turns.max_step + 1;
        let tile_work = turns.tile_rate.saturating_mul(step + CONVERSION_GENERATIONS);
        let quota = Quota {
            work: turns.credit.saturating_add(tile_work),
            forest_bytes: self.max_forest_bytes,
        };
        let bytes_before = self.tree.forest().bytes();
        let (attempt, work) = hashlife::advance(&mut self.tree, kernel, step, quota);
        match attempt {
            Ok(()) => {
                // Credit is capped, or a long regular phase would pay for any chaos after it.
                turns.credit = quota.work.saturating_sub(work).min(turns.max_credit());
                if 2 * step >= turns.max_step {
                    turns.max_step *= 2;
                }
                self.tiles = None;
                return Ok(step);
            }
            Err(Stop::OutOfWork) => turns.credit = 0,
            Err(Stop::OutOfRoom) => {
                turns.credit = turns.credit.saturating_sub(work);
                self.make_room(step, bytes_before)?;
            }
            // Memory is shared with other jobs, so it can run out before the forest is full.
            Err(Stop::Failed(error)) if error.code == Code::Overloaded && step > 1 => {
                self.make_room(step, 0)?;
            }
            Err(Stop::Failed(error)) => return Err(error),
        }
        Ok(0)
    }

    /// Collects garbage after a step that did not fit. If the step began with the forest less than
    /// half full, that is not enough: steps must get shorter or, failing that, the forest larger.
    fn make_room(&mut self, step: u64, bytes_before: usize) -> Result<()> {
        let step_was_too_big = bytes_before < self.max_forest_bytes / 2;
        self.collect_garbage()?;
        if step_was_too_big {
            self.turns.max_step = (step.next_power_of_two() / 4).max(1);
            if step <= tiles::STEP as u64 {
                self.max_forest_bytes = self.max_forest_bytes.saturating_mul(2);
            }
        }
        Ok(())
    }

    /// Keeps the pattern, and forgets HashLife's memo.
    fn collect_garbage(&mut self) -> Result<()> {
        self.tree = self.tree.try_clone()?;
        self.live_bytes = self.tree.forest().bytes();
        self.max_forest_bytes = self.max_forest_bytes.max(3 * self.live_bytes);
        Ok(())
    }
}

impl Turns {
    /// Gives HashLife up to `credit`, and tiles a longer turn after that.
    fn end_turn(&mut self, credit: Work) {
        self.credit = credit.min(self.max_credit());
        self.length = self.length.saturating_mul(2);
        self.left = self.length;
    }

    fn max_credit(&self) -> Work {
        self.length.saturating_mul(MAX_CREDIT_TURNS)
    }
}

#[cfg(test)]
mod tests;
