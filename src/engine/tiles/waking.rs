//! Which rows of which tiles the next step must compute.

use std::cell::Cell;

use super::step::Band;
use super::{ABSENT, HEIGHT, RowSet, STEP, Tiles, WIDTH, beside};
use crate::cost;
use crate::engine::vector::{Isa, Vector};
use crate::error::Result;

/// One bit for each row of a tile that has changed: anywhere, or within reach of one side.
#[derive(Clone, Copy)]
pub struct Changes {
    pub all: u32,
    pub west: u32,
    pub east: u32,
}

impl Changes {
    pub const NONE: Self = Self { all: 0, west: 0, east: 0 };

    /// Adds the `cells` of some rows from `y` on. A change spreads `reach` cells in a step.
    #[inline(always)]
    pub fn add<I: Isa>(&mut self, isa: I, cells: Vector<I>, y: usize, reach: usize) {
        let west = (((1 << reach) - 1) << STEP) * (1 << 32 | 1);
        self.all |= cells.nonzero_halves() << y;
        self.west |= (cells & Vector::splat(isa, west)).nonzero_halves() << y;
        self.east |= (cells & Vector::splat(isa, west << (WIDTH - reach))).nonzero_halves() << y;
    }
}

impl Tiles {
    /// Turns the tiles that are awake into bands, and puts them to sleep. Those at an edge come last,
    /// and whole. Returns how many others there are.
    #[inline(always)]
    pub(super) fn list_bands(&mut self) -> Result<usize> {
        self.bands.clear();
        self.bands
            .extend_with(Band { index: ABSENT, top: 0, bottom: HEIGHT as u8 }, self.awake.len())?;
        let (tiles, bands, reach) = (&mut *self.tiles, &mut *self.bands, self.step_length);
        let (mut inner, mut at_an_edge) = (0, bands.len());
        for &index in self.awake.iter() {
            let tile = &mut tiles[index as usize];
            let changed = std::mem::take(&mut tile.changed);
            if tile.is_at_edge {
                at_an_edge -= 1;
                bands[at_an_edge].index = index;
                continue;
            }
            let top = (changed.trailing_zeros() as usize).saturating_sub(STEP + reach);
            let bottom = (64 - changed.leading_zeros() as usize + reach - STEP).min(HEIGHT);
            bands[inner] = Band { index, top: top as u8, bottom: bottom as u8 };
            inner += 1;
        }
        self.awake.clear();
        Ok(inner)
    }

    /// Prepares a step of so many `generations`.
    ///
    /// A tile that repeats after one length of step may still change after another. So a new length
    /// goes on as if all earlier phases had been empty. The state that it starts from does not follow
    /// from those, and so all its cells count as changes: when it is read, and when it is replaced.
    #[inline(always)]
    pub(super) fn begin_step<I: Isa>(&mut self, isa: I, generations: usize) -> Result<()> {
        self.steps_of_that_length += 1;
        if generations != self.step_length {
            (self.step_length, self.steps_of_that_length) = (generations, 1);
            self.awake.iter().for_each(|&index| self.tiles[index as usize].changed = 0);
            self.awake.clear();
            for phase in &mut self.phases[1..] {
                phase.rows.fill([0; HEIGHT]);
                phase.counts.fill(Cell::new(Some(0)));
            }
        }
        let first_state = match self.steps_of_that_length {
            1 => 0,
            steps if steps == self.phases.len() as u64 => 1,
            _ => return Ok(()),
        };
        for index in 1..self.tiles.len() {
            self.spend(cost::tiles::SCAN)?;
            let (rows, mut changes) = (&self.phases[first_state].rows[index], Changes::NONE);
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
            return self.wake_across_edge(tile.place, changes);
        }
        self.wake(index, RowSet::from(changes.all) << STEP)?;
        self.wake_above_and_below(index, changes.all, [1, 6])?;
        if changes.west != 0 {
            self.wake_neighbour(index, 3, RowSet::from(changes.west) << STEP)?;
            self.wake_above_and_below(index, changes.west, [0, 5])?;
        }
        if changes.east != 0 {
            self.wake_neighbour(index, 4, RowSet::from(changes.east) << STEP)?;
            self.wake_above_and_below(index, changes.east, [2, 7])?;
        }
        Ok(())
    }

    #[inline(always)]
    fn wake_above_and_below(
        &mut self,
        index: u32,
        rows: u32,
        [above, below]: [usize; 2],
    ) -> Result<()> {
        let (near_top, far) = (rows & ((1 << self.step_length) - 1), HEIGHT - self.step_length);
        if near_top != 0 {
            self.wake_neighbour(index, above, RowSet::from(near_top) << (STEP + HEIGHT))?;
        }
        if rows >> far != 0 {
            self.wake_neighbour(
                index,
                below,
                RowSet::from(rows >> far) << (STEP - self.step_length),
            )?;
        }
        Ok(())
    }

    #[inline(always)]
    fn wake_neighbour(&mut self, index: u32, direction: usize, changed: RowSet) -> Result<()> {
        let tile = &self.tiles[index as usize];
        let neighbour = match tile.neighbours[direction] {
            ABSENT => self.at(beside(tile.place, direction))?,
            neighbour => neighbour,
        };
        self.wake(neighbour, changed)
    }

    #[inline(always)]
    pub(super) fn wake(&mut self, index: u32, changed: RowSet) -> Result<()> {
        let all = &mut self.tiles[index as usize].changed;
        let was_asleep = *all == 0;
        *all |= changed;
        if was_asleep { self.awake.push(index) } else { Ok(()) }
    }
}
