//! The unbounded plane, and the choice between its two engines.
//!
//! What tiles will cost is easy to predict. What HashLife will cost is not: it may be slow for a
//! while and then leap. So they take turns, and each goes on from where the other stopped:
//!
//! ```text
//! tiles run for a turn, twice as long as their last
//! HashLife gets credit: a few times that turn, or less if tiles are near the end
//! HashLife takes ever longer steps. Each costs it the work that it did, and earns it the work
//!     that tiles would have done, until the credit is gone
//! ```
//!
//! A regular pattern keeps HashLife in credit for good. Chaos costs a bounded multiple of what
//! tiles alone would. Work is counted, not timed, so a busy machine does not sway the choice.

use crate::budget::{Budget, Work};
use crate::engine::Kernel;
use crate::engine::hashlife::{self, Limits, Stop};
use crate::engine::tiles::{self, Tiles};
use crate::error::{Code, Result};
use crate::pattern::Tree;

const FIRST_TURN: Work = 20_000;
/// HashLife's credit is at most this many turns, and this fraction of what tiles need to finish.
const STAKE_TURNS: Work = 8;
const STAKE_DIVISOR: Work = 24;
/// Loading or saving tiles costs about as much as this many of their generations.
const SWITCH_GENERATIONS: u64 = 16;
/// How much of HashLife's memory is always worth keeping from one call to the next.
const KEPT_BYTES: usize = 8 << 20;

pub struct Plane {
    /// It keeps HashLife's memory even while it is out of date.
    tree: Tree,
    tree_is_current: bool,
    /// Current, when present.
    tiles: Option<Tiles>,
    /// The size of the forest when it last had no garbage, and the most that it may grow to.
    live_bytes: usize,
    forest_bytes: usize,
    race: Race,
}

/// How the engines have fared so far.
#[derive(Clone, Copy)]
struct Race {
    turn: Work,
    turn_left: Work,
    /// HashLife runs while this is above 0.
    credit: Work,
    /// What a generation costs tiles.
    pace: Work,
    /// HashLife's next step is at most this power of two.
    stride: u64,
    /// The generations that later calls will likely ask for: at least as many as earlier ones did.
    expected: u64,
}

impl Plane {
    pub fn new(tree: Tree) -> Self {
        let turn = FIRST_TURN + 2 * Tiles::LEAF_WORK * tree.forest.node_count() as Work;
        Self::resume(
            tree,
            Race { turn, turn_left: turn, credit: 0, pace: 0, stride: 64, expected: 0 },
        )
    }

    fn resume(tree: Tree, race: Race) -> Self {
        let live_bytes = tree.forest.bytes();
        let forest_bytes = tree.budget().fair_share().max(2 * live_bytes);
        Self { tree, tree_is_current: true, tiles: None, live_bytes, forest_bytes, race }
    }

    pub fn try_clone(&mut self) -> Result<Self> {
        Ok(Self::resume(self.tree()?.try_clone()?, Race { expected: 0, ..self.race }))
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
        self.race.expected = self.race.expected.max(generations);
    }

    /// After each step, `report` gets the number of generations done.
    pub fn advance(
        &mut self,
        kernel: &Kernel,
        generations: u64,
        report: impl Fn(u64),
    ) -> Result<()> {
        // Many calls, such as the frames of a stream, must not add up to a large forest.
        if self.tree.forest.bytes() > (KEPT_BYTES + 16 * self.live_bytes).min(self.forest_bytes) {
            self.collect_garbage()?;
        }
        let mut left = generations;
        while left > 0 {
            left -= match self.race.credit {
                0 => self.crawl(kernel, left)?,
                _ => self.leap(kernel, left)?,
            };
            report(generations - left);
        }
        self.race.expected = self.race.expected.saturating_add(generations);
        Ok(())
    }

    /// Runs tiles for a slice of their turn. Returns the generations done.
    fn crawl(&mut self, kernel: &Kernel, generations: u64) -> Result<u64> {
        /// Short enough to notice an explosion before it takes all the memory.
        const SLICE: Work = 1 << 20;
        let (race, room) = (&mut self.race, self.tree.budget().fair_share());
        let tiles = match &mut self.tiles {
            Some(tiles) => tiles,
            None => {
                let leaves = Work::try_from(self.tree.sum(|_| 1)?).unwrap_or(Work::MAX);
                if leaves > ((room / Tiles::LEAF_BYTES) as Work).min(race.turn / Tiles::LEAF_WORK) {
                    race.pace = leaves.saturating_mul(Tiles::LEAF_WORK / SWITCH_GENERATIONS);
                    race.end_turn(Work::MAX);
                    return Ok(0);
                }
                self.tiles.insert(Tiles::load(&self.tree)?)
            }
        };
        self.tree_is_current = false;
        let before = self.tree.budget().spent();
        let done = tiles.advance(kernel, generations, race.turn_left.min(SLICE))?;
        race.turn_left = race.turn_left.saturating_sub(self.tree.budget().spent() - before);
        race.pace = tiles.pace(kernel);
        if tiles.bytes() > room {
            race.end_turn(Work::MAX);
        } else if race.turn_left == 0 {
            let horizon = race.expected.saturating_add(generations - done);
            let stake = race.pace.saturating_mul(horizon) / STAKE_DIVISOR;
            let switching = tiles.len() as Work * Tiles::LEAF_WORK;
            race.end_turn(if stake > 2 * switching { stake } else { 0 });
        }
        Ok(done)
    }

    /// Tries one step of HashLife. Returns the generations done.
    fn leap(&mut self, kernel: &Kernel, generations: u64) -> Result<u64> {
        self.tree()?;
        let race = &mut self.race;
        // The odd part goes first, while the pattern is young, which leaves only powers of two.
        let stride = (generations - 1) % race.stride + 1;
        let work =
            race.credit.saturating_add(race.pace.saturating_mul(stride + SWITCH_GENERATIONS));
        let (before, bytes) = (self.tree.budget().spent(), self.tree.forest.bytes());
        let outcome = hashlife::advance(
            &mut self.tree,
            kernel,
            stride,
            Limits { work, bytes: self.forest_bytes },
        );
        let cost = self.tree.budget().spent() - before;
        match outcome {
            Ok(()) => {
                // Savings are capped, or a long quiet spell would pay for any chaos after it.
                race.credit = work.saturating_sub(cost).min(race.turn.saturating_mul(STAKE_TURNS));
                if 2 * stride >= race.stride {
                    race.stride *= 2;
                }
                self.tiles = None;
                return Ok(stride);
            }
            Err(Stop::OutOfWork) => race.credit = 0,
            Err(Stop::OutOfRoom) => {
                race.credit = race.credit.saturating_sub(cost);
                self.make_room(stride, bytes)?;
            }
            // The pool is shared, so it can run out before the forest reaches its own limit.
            Err(Stop::Failed(error)) if error.code == Code::Overloaded && stride > 1 => {
                self.make_room(stride, 0)?;
            }
            Err(Stop::Failed(error)) => return Err(error),
        }
        Ok(0)
    }

    /// Collects garbage after a step that began with a forest of `bytes` and did not fit.
    fn make_room(&mut self, stride: u64, bytes: usize) -> Result<()> {
        let step_was_too_big = bytes < self.forest_bytes / 2;
        self.collect_garbage()?;
        if step_was_too_big {
            self.race.stride = (stride.next_power_of_two() / 4).max(1);
            if stride <= tiles::STEP as u64 {
                self.forest_bytes = self.forest_bytes.saturating_mul(2);
            }
        }
        Ok(())
    }

    /// Keeps the pattern, and forgets all futures.
    fn collect_garbage(&mut self) -> Result<()> {
        self.tree = self.tree.try_clone()?;
        self.live_bytes = self.tree.forest.bytes();
        self.forest_bytes = self.forest_bytes.max(3 * self.live_bytes);
        Ok(())
    }
}

impl Race {
    /// Gives HashLife up to `stake`, and tiles a longer turn after that.
    fn end_turn(&mut self, stake: Work) {
        self.credit = stake.min(self.turn.saturating_mul(STAKE_TURNS));
        self.turn = self.turn.saturating_mul(2);
        self.turn_left = self.turn;
    }
}

#[cfg(test)]
mod tests;
