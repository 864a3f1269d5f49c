//! Which rows of which tiles the next step must compute.

use std::cell::Cell;

use super::position::Direction::{
    self, East, Here, North, NorthEast, NorthWest, South, SouthEast, SouthWest, West,
};
use super::step::{BANDS_PER_STRIP, TileBand};
use super::{ABSENT, HEIGHT, MAX_STEP, RowSet, Tiles, WIDTH};
use crate::bits;
use crate::cost;
use crate::engine::vector::{Isa, Vector};
use crate::error::Result;

/// Multiplying by this puts 32 bits into both halves of a 64-bit lane.
const BOTH_HALVES: u64 = 1 << 32 | 1;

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
        let west = (((1 << reach) - 1) << MAX_STEP) * BOTH_HALVES;
        let east = west << (WIDTH - reach);
        self.all |= cells.nonzero_halves() << y;
        self.west |= (cells & Vector::splat(isa, west)).nonzero_halves() << y;
        self.east |= (cells & Vector::splat(isa, east)).nonzero_halves() << y;
    }
}

/// The [`Changes`] of the tiles in one strip, side by side, so that a vector can test them all at once.
#[derive(Clone, Copy)]
pub struct StripChanges {
    /// The `west`, `all` and `east` of each tile's changes.
    rows: [[u32; BANDS_PER_STRIP]; 3],
    /// The index of each tile.
    tiles: [u32; BANDS_PER_STRIP],
}

impl StripChanges {
    pub const NONE: Self = Self { rows: [[0; _]; _], tiles: [ABSENT; _] };

    /// Notes the `changes` of the tile `index`, which has the place `at` in the strip.
    #[inline(always)]
    pub fn set(&mut self, at: usize, index: u32, changes: Changes) {
        self.tiles[at] = index;
        self.rows[0][at] = changes.west;
        self.rows[1][at] = changes.all;
        self.rows[2][at] = changes.east;
    }

    /// One bit for each entry of `rows`, which is set if that entry has any of the rows in `mask`.
    #[inline(always)]
    fn entries_with<I: Isa>(&self, isa: I, mask: u32) -> u64 {
        let mask = Vector::splat(isa, u64::from(mask) * BOTH_HALVES);
        let mut entries = 0;
        for at in (0..3 * BANDS_PER_STRIP).step_by(Vector::<I>::lanes::<u32>()) {
            let rows = Vector::load(isa, &self.rows.as_flattened()[at..]);
            entries |= u64::from((rows & mask).nonzero_halves()) << at;
        }
        entries
    }
}

impl Tiles {
    /// Turns the tiles that are awake into bands, and puts them to sleep. The band of a tile at an
    /// edge is the whole tile, and such bands come last. Returns how many bands come before them.
    #[inline(always)]
    pub(super) fn list_bands(&mut self) -> Result<usize> {
        let whole_tile = TileBand { index: ABSENT, top: 0, bottom: HEIGHT as u8 };
        self.bands.truncate(self.awake.len());
        self.bands.extend_with(whole_tile, self.awake.len() - self.bands.len())?;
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
                bands[at_an_edge] = TileBand { index, ..whole_tile };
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
            let tile = &self.tiles[index];
            if tile.is_at_edge {
                self.wake_across_edge(tile.position, changes)?;
            } else {
                let mut alone = StripChanges::NONE;
                alone.set(0, index as u32, changes);
                self.wake_near(isa, &alone)?;
            }
        }
        Ok(())
    }

    /// Wakes the rows that the `changes` can affect in a step. None of the tiles may be at an edge.
    #[inline(always)]
    pub(super) fn wake_near<I: Isa>(&mut self, isa: I, changes: &StripChanges) -> Result<()> {
        let top_rows = (1 << self.step_length) - 1;
        let bottom_rows = top_rows << (HEIGHT - self.step_length);
        // Each neighbour counts the rows from its own top.
        self.wake_toward(isa, [NorthWest, North, NorthEast], changes, top_rows, |rows| {
            rows << (MAX_STEP + HEIGHT)
        })?;
        self.wake_toward(isa, [West, Here, East], changes, u32::MAX, |rows| rows << MAX_STEP)?;
        self.wake_toward(isa, [SouthWest, South, SouthEast], changes, bottom_rows, |rows| {
            rows >> (HEIGHT - MAX_STEP)
        })
    }

    /// Wakes the tiles in three `directions`, with those of the `changes` that are in the rows of `mask`.
    ///
    /// In chaos, the processor cannot predict which neighbours a tile's changes reach. So one loop
    /// over all that are reached, for a whole strip, is quicker than a branch for each.
    #[inline(always)]
    fn wake_toward<I: Isa>(
        &mut self,
        isa: I,
        directions: [Direction; 3],
        changes: &StripChanges,
        mask: u32,
        as_seen_from_there: impl Fn(RowSet) -> RowSet,
    ) -> Result<()> {
        for entry in bits::ones(changes.entries_with(isa, mask)) {
            let side = entry / BANDS_PER_STRIP;
            let at = entry % BANDS_PER_STRIP;
            let rows = changes.rows[side][at] & mask;
            let tile = &self.tiles[changes.tiles[at] as usize];
            let mut neighbour = tile.neighbour(directions[side]);
            if neighbour == ABSENT {
                neighbour = self.find_or_add(tile.position.beside(directions[side]))?;
            }
            self.wake(neighbour, as_seen_from_there(rows.into()))?;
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
