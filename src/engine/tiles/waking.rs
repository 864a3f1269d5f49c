//! Which rows of which tiles the next step must compute.

use std::cell::Cell;

use super::position::Direction;
use super::step::TileBand;
use super::{ABSENT, HEIGHT, MAX_STEP, RowSet, Tiles, WIDTH};
use crate::bits;
use crate::cost;
use crate::engine::vector::{Isa, Vector};
use crate::error::Result;

/// The rows of a tile that have changed, as one bit for each row.
#[derive(Clone, Copy)]
pub struct Changes {
    /// The rows with a change anywhere.
    pub all: u32,
    /// The rows with a change that can reach the tile to the west in one step.
    pub west: u32,
    /// The rows with a change that can reach the tile to the east in one step.
    pub east: u32,
}

impl Changes {
    pub const NONE: Self = Self { all: 0, west: 0, east: 0 };

    /// Notes the changed `cells` of some rows from `y` on. A change spreads `reach` cells in a
    /// step.
    #[inline(always)]
    pub fn add<I: Isa>(&mut self, isa: I, cells: Vector<I>, y: usize, reach: usize) {
        // The columns near each side, in both rows of a 64-bit lane.
        let west = (((1 << reach) - 1) << MAX_STEP) * (1 << 32 | 1);
        let east = west << (WIDTH - reach);
        self.all |= cells.nonzero_halves() << y;
        self.west |= (cells & Vector::splat(isa, west)).nonzero_halves() << y;
        self.east |= (cells & Vector::splat(isa, east)).nonzero_halves() << y;
    }

    /// For each [`Direction`], the changed rows that reach the neighbour there, as it counts its rows.
    #[inline(always)]
    fn as_seen_by_neighbours(self, reach: usize) -> [RowSet; 8] {
        let Self { all, west, east } = self;
        let above = |rows: u32| RowSet::from(rows & ((1 << reach) - 1)) << (MAX_STEP + HEIGHT);
        let beside = |rows: u32| RowSet::from(rows) << MAX_STEP;
        let below = |rows: u32| RowSet::from(rows >> (HEIGHT - reach)) << (MAX_STEP - reach);
        [
            above(west),
            above(all),
            above(east),
            beside(west),
            beside(east),
            below(west),
            below(all),
            below(east),
        ]
    }
}

impl Tiles {
    /// Turns the tiles that are awake into bands, and puts them to sleep. The band of a tile at an
    /// edge is the whole tile, and such bands come last. Returns how many bands come before them.
    #[inline(always)]
    pub(super) fn list_bands(&mut self) -> Result<usize> {
        self.bands.clear();
        let whole_tile = TileBand { index: ABSENT, top: 0, bottom: HEIGHT as u8 };
        self.bands.extend_with(whole_tile, self.awake.len())?;
        let tiles = &mut *self.tiles;
        let bands = &mut *self.bands;
        let reach = self.step_length;
        let mut inner = 0;
        let mut at_an_edge = bands.len();
        for &index in self.awake.iter() {
            let tile = &mut tiles[index as usize];
            let changed = std::mem::take(&mut tile.changed);
            if tile.is_at_edge {
                at_an_edge -= 1;
                bands[at_an_edge].index = index;
                continue;
            }
            // Bit `MAX_STEP + y` is row y. The band is the changed rows, and `reach` more on each side.
            let first_changed = changed.trailing_zeros() as usize;
            let end_of_changed = 64 - changed.leading_zeros() as usize;
            let top = first_changed.saturating_sub(MAX_STEP + reach);
            let bottom = (end_of_changed + reach - MAX_STEP).min(HEIGHT);
            bands[inner] = TileBand { index, top: top as u8, bottom: bottom as u8 };
            inner += 1;
        }
        self.awake.clear();
        Ok(inner)
    }

    /// Prepares a step of so many `generations`.
    ///
    /// Rows sleep because the ring already has their next state, and that holds only while the steps
    /// have one length. So a new length clears the older phases. The present state does not follow
    /// from those cleared phases, so its live cells count as changes twice: in the first step, which
    /// reads it, and in the step that overwrites it.
    #[inline(always)]
    pub(super) fn begin_step<I: Isa>(&mut self, isa: I, generations: usize) -> Result<()> {
        self.steps_of_that_length += 1;
        if generations != self.step_length {
            self.step_length = generations;
            self.steps_of_that_length = 1;
            for &index in self.awake.iter() {
                self.tiles[index as usize].changed = 0;
            }
            self.awake.clear();
            for phase in &mut self.phases[1..] {
                phase.rows.fill([0; HEIGHT]);
                phase.counts.fill(Cell::new(Some(0)));
            }
        }
        // The phase with the state that this length started from, if this step reads or replaces
        // it.
        let first_state = if self.steps_of_that_length == 1 {
            0
        } else if self.steps_of_that_length == self.phases.len() as u64 {
            1
        } else {
            return Ok(());
        };
        for index in 1..self.tiles.len() {
            self.spend(cost::tiles::SCAN)?;
            let rows = &self.phases[first_state].rows[index];
            let mut changes = Changes::NONE;
            for y in (0..HEIGHT).step_by(Vector::<I>::lanes::<u32>()) {
                changes.add(isa, Vector::load(isa, &rows[y..]), y, generations);
            }
            self.wake_near(index as u32, changes)?;
        }
        Ok(())
    }

    /// Wakes the rows that the `changes` of one tile can affect in a step.
    #[inline(always)]
    pub(super) fn wake_near(&mut self, index: u32, changes: Changes) -> Result<()> {
        if changes.all == 0 {
            return Ok(());
        }
        let tile = &self.tiles[index as usize];
        if tile.is_at_edge {
            return self.wake_across_edge(tile.position, changes);
        }
        self.wake(index, RowSet::from(changes.all) << MAX_STEP)?;

        // In chaos, the processor cannot predict which neighbours the changes reach. So one loop over
        // those that they do reach is quicker than a branch for each neighbour.
        let reached = changes.as_seen_by_neighbours(self.step_length);
        let mut directions = 0;
        for (direction, rows) in reached.into_iter().enumerate() {
            directions |= u64::from(rows != 0) << direction;
        }
        for direction in bits::ones(directions) {
            let tile = &self.tiles[index as usize];
            let mut neighbour = tile.neighbours[direction];
            if neighbour == ABSENT {
                neighbour = self.find_or_add(tile.position.beside(Direction::ALL[direction]))?;
            }
            self.wake(neighbour, reached[direction])?;
        }
        Ok(())
    }

    /// Notes some `changed` rows that can reach a tile, so that the next step computes the tile.
    #[inline(always)]
    pub(super) fn wake(&mut self, index: u32, changed: RowSet) -> Result<()> {
        let tile = &mut self.tiles[index as usize];
        let was_asleep = tile.changed == 0;
        tile.changed |= changed;
        // Push, and undo that if the tile was awake already. An `if` would often be mispredicted.
        let count = self.awake.len() + usize::from(was_asleep);
        self.awake.push(index)?;
        self.awake.truncate(count);
        Ok(())
    }
}
