//! One step of the rows that are awake.
//!
//! The bands of many tiles are stacked into one strip, which the kernel takes for a single block.
//! Where two bands touch it computes nonsense, but that spreads no further than their margins. So
//! vectors of any width are full, and nothing branches on the height of a band.

use std::ops::Range;

use super::position::Direction::{
    self, East, North, NorthEast, NorthWest, South, SouthEast, SouthWest, West,
};
use super::waking::{Changes, StripChanges};
use super::{CELLS, HEIGHT, MAX_STEP, Tile, TileRows, Tiles, WIDTH};
use crate::cost::{self, Work};
use crate::engine::block;
use crate::engine::kernel::Routine;
use crate::engine::logic::Logic;
use crate::engine::vector::{Isa, Vector};
use crate::error::Result;

pub const BANDS_PER_STRIP: usize = 16;
/// The height of a *block*: a whole tile with its margins.
pub const BLOCK_HEIGHT: usize = HEIGHT + 2 * MAX_STEP;
/// The row of the strip at which its first band starts. Whole tiles are read from the strip,
/// wherever in them a band starts, so there is room for one before that row.
const FIRST_ROW: usize = HEIGHT;

/// The rows of one tile that a step computes.
#[derive(Clone, Copy)]
pub struct TileBand {
    /// The index of the tile.
    pub index: u32,
    /// The first row.
    pub top: u8,
    /// The row after the last.
    pub bottom: u8,
}

impl TileBand {
    /// The rows that the band takes in a strip, with a margin above and below it.
    #[inline(always)]
    fn height_with_margins(self) -> usize {
        usize::from(self.bottom - self.top) + 2 * MAX_STEP
    }
}

/// Scratch space for the work on one strip. It is aligned, so that the kernel stores no vector across
/// two cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Scratch {
    /// The bands, one below another. There is a block to spare, for copies that run over.
    strip: [u32; FIRST_ROW + (BANDS_PER_STRIP + 1) * BLOCK_HEIGHT],
}

impl Scratch {
    pub const EMPTY: Self = Self { strip: [0; _] };
}

/// The routine that advances all the tiles by one step.
pub struct TileStep<'a> {
    pub tiles: &'a mut Tiles,
    pub scratch: &'a mut Scratch,
    /// The length of the step, which is at most `MAX_STEP`.
    pub generations: usize,
    /// The kernel's [`cost_factor`](crate::engine::Kernel::cost_factor).
    pub cost_factor: Work,
}

impl Routine for TileStep<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<I: Isa>(mut self, isa: I, logic: &impl Logic<I>) -> Result<()> {
        self.tiles.begin_step(isa, self.generations)?;
        let work_before = self.tiles.work;
        let inner = self.tiles.list_bands()?;
        for first in (0..inner).step_by(BANDS_PER_STRIP) {
            self.step_strip(isa, logic, first..inner.min(first + BANDS_PER_STRIP))?;
        }
        for at in inner..self.tiles.bands.len() {
            self.step_tile_at_edge(isa, logic, self.tiles.bands[at])?;
        }
        // The phase that was written becomes the present, and the present goes to the back.
        for at in 1..self.tiles.phases.len() {
            self.tiles.phases.swap(at - 1, at);
        }
        self.tiles.step_work = self.tiles.work - work_before;
        Ok(())
    }
}

impl TileStep<'_> {
    /// Advances a `range` of the bands together. None of their tiles may be at an edge.
    #[inline(always)]
    fn step_strip<I: Isa>(
        &mut self,
        isa: I,
        logic: &impl Logic<I>,
        range: Range<usize>,
    ) -> Result<()> {
        let generations = self.generations;
        let bands = &self.tiles.bands[range];
        let tiles = &*self.tiles.tiles;
        let present = &*self.tiles.phases[0].rows;
        let strip = &mut self.scratch.strip;
        let mut height = 0;
        for &band in bands {
            gather(&mut strip[FIRST_ROW + height..], band, tiles, present);
            height += band.height_with_margins();
        }

        block::advance(isa, logic, &mut strip[FIRST_ROW..], None, height, generations);

        let next = &mut self.tiles.phases[1];
        let next_rows = &mut *next.rows;
        let next_counts = &*next.counts;
        let mut changes = StripChanges::NONE;
        let mut start = first_result(generations);
        for (at, &band) in bands.iter().enumerate() {
            let index = band.index as usize;
            let result = &strip[start - usize::from(band.top)..];
            let of_band = commit(isa, band, result, &mut next_rows[index], generations);
            changes.set(at, band.index, of_band);
            next_counts[index].set(None);
            start += band.height_with_margins();
        }
        let work = self.work_of(bands.len(), height);
        self.tiles.wake_near(isa, &changes)?;
        self.tiles.spend(work)
    }

    /// Advances a tile at an edge, which has the strip to itself. Its `band` is the whole tile.
    #[inline(always)]
    fn step_tile_at_edge<I: Isa>(
        &mut self,
        isa: I,
        logic: &impl Logic<I>,
        band: TileBand,
    ) -> Result<()> {
        let generations = self.generations;
        let index = band.index as usize;
        let block = &mut self.scratch.strip[FIRST_ROW..];
        gather(block, band, &self.tiles.tiles, &self.tiles.phases[0].rows);
        let edge = self.tiles.add_edge(band.index, &mut block[..BLOCK_HEIGHT])?;

        block::advance(isa, logic, block, Some(&edge.within_walls), BLOCK_HEIGHT, generations);

        let result = &mut self.scratch.strip[first_result(generations)..];
        for (row, on_grid) in result.iter_mut().zip(edge.on_grid) {
            *row &= on_grid;
        }
        let next = &mut self.tiles.phases[1];
        let changes = commit(isa, band, result, &mut next.rows[index], generations);
        next.counts[index].set(None);
        self.tiles.wake_across_edge(self.tiles.tiles[index].position, changes)?;
        self.tiles.spend(self.work_of(1, BLOCK_HEIGHT))
    }

    /// The work of a strip that has so many `bands`, and this `height`.
    #[inline(always)]
    fn work_of(&self, bands: usize, height: usize) -> Work {
        let rows = (height * self.generations) as Work;
        bands as Work * cost::tiles::BAND + rows * self.cost_factor / cost::tiles::ROWS_PER_UNIT
    }
}

/// The row of the strip at which its first band starts after so many `generations`. Each generation
/// moves the rows up by one, and so uses up one row of the top margin.
#[inline(always)]
fn first_result(generations: usize) -> usize {
    FIRST_ROW + MAX_STEP - generations
}

/// Copies a `band` to the start of `strip`, with the cells around it.
///
/// Copies of fixed length are the fastest, so each of these three may run over. The next copy
/// overwrites the excess, or else the next band does.
#[inline(always)]
fn gather(strip: &mut [u32], band: TileBand, tiles: &[Tile], rows: &[TileRows]) {
    let tile = &tiles[band.index as usize];
    let near = |direction: Direction| tile.neighbour(direction);
    let strip = &mut strip[..BLOCK_HEIGHT];
    let top = usize::from(band.top);
    // The part of the top margin that lies in the tile to the north.
    let northern_rows = MAX_STEP.saturating_sub(top);

    let northern = [near(NorthWest), near(North), near(NorthEast)];
    let above = join::<MAX_STEP>(rows, northern, HEIGHT - northern_rows);
    strip[..MAX_STEP].copy_from_slice(&above);

    let middle = [near(West), band.index, near(East)];
    let beside = join::<HEIGHT>(rows, middle, top.saturating_sub(MAX_STEP));
    strip[northern_rows..][..HEIGHT].copy_from_slice(&beside);

    let southern = [near(SouthWest), near(South), near(SouthEast)];
    let below = join::<MAX_STEP>(rows, southern, 0);
    strip[MAX_STEP + HEIGHT - top..][..MAX_STEP].copy_from_slice(&below);
}

/// Rows of the middle one of three tiles, from row `top`, with the other two in their margins. Any
/// rows past the end of the tiles are meaningless.
#[inline(always)]
fn join<const ROWS: usize>(rows: &[TileRows], tiles: [u32; 3], top: usize) -> [u32; ROWS] {
    let (from_top, _) = rows.as_flattened()[top..].as_chunks::<HEIGHT>();
    let west = &from_top[tiles[0] as usize];
    let middle = &from_top[tiles[1] as usize];
    let east = &from_top[tiles[2] as usize];
    let mut joined = [0; ROWS];
    for y in 0..ROWS {
        joined[y] = west[y] >> WIDTH | middle[y] | east[y] << WIDTH;
    }
    joined
}

/// Writes the `band` of a `result` over the `rows` of an old phase, and says where they differed.
#[inline(always)]
fn commit<I: Isa>(
    isa: I,
    band: TileBand,
    result: &[u32],
    rows: &mut TileRows,
    reach: usize,
) -> Changes {
    /// From `HEIGHT - y` on, this is a mask for the rows above y.
    static ABOVE: [TileRows; 2] = [[CELLS; HEIGHT], [0; HEIGHT]];
    let above = |y: u8| &ABOVE.as_flattened()[HEIGHT - usize::from(y)..][..HEIGHT];
    let result = &result[..HEIGHT];
    let above_top = above(band.top);
    let above_bottom = above(band.bottom);
    let lanes = Vector::<I>::lanes::<u32>();
    let mut changes = Changes::NONE;
    for vector in 0..HEIGHT / lanes {
        let y = vector * lanes;
        let in_band = Vector::load(isa, &above_top[y..]) ^ Vector::load(isa, &above_bottom[y..]);
        let old = Vector::load(isa, &rows[y..]);
        let changed = (old ^ Vector::load(isa, &result[y..])) & in_band;
        (old ^ changed).store(&mut rows[y..]);
        changes.add(isa, changed, y, reach);
    }
    changes
}
