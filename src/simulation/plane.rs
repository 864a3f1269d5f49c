//! The unbounded plane, and the choice between its two engines.
//!
//! What tiles will cost is easy to predict. What HashLife will cost is not: it may be slow for a
//! while and then leap. So they take turns, and each goes on from where the other stopped:
//!
//! ```text
//! tiles run for a turn, twice as long as their last
//! HashLife gets credit: as much work as that turn, or less if tiles are near the end
//! HashLife takes ever longer steps. Each costs it the work that it did, and earns it the work
//!     that tiles would have done, until the credit is gone
//! ```
//!
//! A regular pattern keeps HashLife in credit for good. Chaos costs a bounded multiple of what
//! tiles alone would. Work is counted, not timed, so a request always makes the same choices.

use crate::budget::{Budget, Work};
use crate::engine::Kernel;
use crate::engine::hashlife::{self, Limits, Stop};
use crate::engine::tiles::{self, Tiles};
use crate::error::{Code, Result};
use crate::pattern::Tree;

const FIRST_TURN: Work = 20_000;
/// HashLife's credit is at most this fraction of what tiles need to finish.
const GAMBLE: Work = 64;

pub struct Plane {
    /// It keeps HashLife's memory even while it is out of date.
    tree: Tree,
    tree_is_current: bool,
    /// Current, when present.
    tiles: Option<Tiles>,
    /// The size at which the forest's garbage is collected.
    forest_bytes: usize,
    turn: Work,
    credit: Work,
    /// What a generation costs tiles.
    pace: Work,
    /// HashLife's next step.
    stride: u64,
}

impl Plane {
    pub fn new(tree: Tree) -> Self {
        Self {
            tree_is_current: true,
            tiles: None,
            forest_bytes: tree.budget().fair_share().max(2 * tree.forest.bytes()),
            turn: FIRST_TURN + 2 * Tiles::LEAF_WORK * tree.forest.node_count() as Work,
            credit: 0,
            pace: 0,
            stride: 64,
            tree,
        }
    }

    pub fn budget(&self) -> &Budget {
        self.tree.budget()
    }

    pub fn tree(&mut self) -> Result<&Tree> {
        if let Some(tiles) = self.tiles.as_ref().filter(|_| !self.tree_is_current) {
            tiles.save(&mut self.tree)?;
            self.tree_is_current = true;
            // Saving frame after frame leaves garbage that no HashLife step would ever use.
            if self.tree.forest.bytes() > (4 * tiles.bytes() + (1 << 20)).max(self.turn as usize) {
                self.collect_garbage()?;
            }
        }
        Ok(&self.tree)
    }

    pub fn population(&self) -> Result<u128> {
        self.tiles.as_ref().map_or_else(|| self.tree.population(), Tiles::population)
    }

    pub fn advance(&mut self, kernel: &Kernel, generations: u64) -> Result<()> {
        let mut left = generations;
        while left > 0 {
            left -=
                if self.credit > 0 { self.leap(kernel, left)? } else { self.crawl(kernel, left)? };
        }
        Ok(())
    }

    /// Gives tiles a turn, if the pattern is small enough for them, and then HashLife its credit.
    fn crawl(&mut self, kernel: &Kernel, generations: u64) -> Result<u64> {
        let room = self.budget().fair_share();
        let mut leaves = 0;
        if self.tiles.is_none() {
            leaves = Work::try_from(self.tree.sum(|_| 1)?).unwrap_or(Work::MAX);
            let fits = leaves <= (room / Tiles::LEAF_BYTES) as Work;
            if fits && leaves <= self.turn / Tiles::LEAF_WORK {
                self.tiles = Some(Tiles::load(&self.tree)?);
            }
        }
        let mut done = 0;
        self.credit = self.turn;
        self.pace = leaves.saturating_mul(Tiles::LEAF_WORK / 16);
        if let Some(tiles) = &mut self.tiles {
            self.tree_is_current = false;
            // In slices, so that an explosion is noticed before it takes all the memory.
            let until = self.tree.budget().spent().saturating_add(self.turn);
            while done < generations && tiles.bytes() <= room && self.tree.budget().spent() < until
            {
                done += tiles.advance(kernel, generations - done, self.turn.min(1 << 20))?;
            }
            self.pace = tiles.pace(kernel);
            if tiles.bytes() <= room {
                let stake = (self.pace.saturating_mul(generations - done) / GAMBLE).min(self.turn);
                let switching = tiles.len() as Work * Tiles::LEAF_WORK;
                self.credit = if stake > 2 * switching { stake } else { 0 };
            }
        }
        if done < generations {
            self.turn = self.turn.saturating_mul(2);
        }
        Ok(done)
    }

    /// Tries one step of HashLife.
    fn leap(&mut self, kernel: &Kernel, generations: u64) -> Result<u64> {
        self.tree()?;
        let stride = self.stride.min(generations);
        let earnings = self.pace.saturating_mul(stride);
        let limits = Limits { work: self.credit, bytes: self.forest_bytes };
        let (before, nodes) = (self.budget().spent(), self.tree.forest.bytes());
        match hashlife::advance(&mut self.tree, kernel, stride, limits) {
            Ok(()) => {
                let cost = self.budget().spent() - before;
                // Savings are capped, or a long quiet spell would pay for any chaos after it.
                let credit = self.credit.saturating_add(earnings).saturating_sub(cost);
                self.credit = credit.min(self.turn.saturating_mul(4));
                self.stride = self.stride.max(stride.saturating_mul(2));
                self.tiles = None;
                return Ok(stride);
            }
            Err(Stop::OutOfWork) => self.credit = 0,
            Err(Stop::OutOfRoom) => {
                self.credit = self.credit.saturating_sub(self.budget().spent() - before);
                self.make_room(stride, nodes)?;
            }
            // The pool is shared, so it can run out before the forest reaches its own limit.
            Err(Stop::Failed(error)) => match error.code {
                Code::Overloaded if stride > 1 => self.make_room(stride, 0)?,
                _ => return Err(error),
            },
        }
        Ok(0)
    }

    /// Collects garbage after a step that began with a forest of `bytes` and did not fit.
    fn make_room(&mut self, stride: u64, bytes: usize) -> Result<()> {
        let step_was_too_big = bytes < self.forest_bytes / 2;
        self.collect_garbage()?;
        if step_was_too_big {
            self.stride = (stride.next_power_of_two() / 4).max(1);
            if stride <= tiles::STEP as u64 {
                self.forest_bytes = self.forest_bytes.saturating_mul(2);
            }
        }
        Ok(())
    }

    /// Keeps the pattern, and forgets all futures.
    fn collect_garbage(&mut self) -> Result<()> {
        self.tree = self.tree.try_clone()?;
        self.forest_bytes = self.forest_bytes.max(3 * self.tree.forest.bytes());
        Ok(())
    }
}
