//! One step of the rows that are awake.
//!
//! The bands of many tiles are stacked into one strip, which the kernel takes for a single block.
//! Where two bands touch it computes nonsense, but that spreads no further than their margins. So
//! vectors of any width are full, and nothing branches on the height of a band.

use super::waking::Changes;
use super::{CELLS, HEIGHT, STEP, Tile, TileRows, Tiles, WIDTH};
use crate::cost::{self, Work};
use crate::engine::block;
use crate::engine::kernel::Routine;
use crate::engine::logic::Logic;
use crate::engine::vector::{Isa, Vector};
use crate::error::Result;

const BANDS_PER_STRIP: usize = 16;
/// A whole tile, with its margins.
pub const BLOCK_HEIGHT: usize = HEIGHT + 2 * STEP;
/// Whole blocks are copied in and out, so the strip has room for one before its bands.
const FIRST_ROW: usize = BLOCK_HEIGHT;

/// The rows of one tile that a step computes.
#[derive(Clone, Copy)]
pub struct Band {
    pub index: u32,
    pub top: u8,
    pub bottom: u8,
}

/// Room for the work on one strip.
#[derive(Clone, Copy)]
pub struct Bench {
    /// One is to spare, for copies that run over.
    blocks: [[u32; BLOCK_HEIGHT]; BANDS_PER_STRIP + 1],
    strip: [u32; FIRST_ROW + (BANDS_PER_STRIP + 1) * BLOCK_HEIGHT],
    changes: [Changes; BANDS_PER_STRIP],
}

impl Bench {
    pub const EMPTY: Self =
        Self { blocks: [[0; _]; _], strip: [0; _], changes: [Changes::NONE; _] };
}

pub struct TileStep<'a> {
    pub tiles: &'a mut Tiles,
    pub bench: &'a mut Bench,
    /// At most `STEP`.
    pub generations: usize,
    pub cost_factor: Work,
}

impl Routine for TileStep<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, logic: &impl Logic<I>) -> Result<()> {
        let Self { tiles: this, bench, generations, cost_factor } = self;
        this.begin_step(isa, generations)?;
        let (work_before, inner) = (this.work, this.list_bands()?);
        let mut first = 0;
        while first < this.bands.len() {
            // A tile at an edge has a strip to itself.
            let count = inner.saturating_sub(first).clamp(1, BANDS_PER_STRIP);
            for (block, band) in bench.blocks.iter_mut().zip(&this.bands[first..][..count]) {
                gather(block, band.index as usize, &this.tiles, &this.phases[0].rows);
            }
            let edge = if first < inner {
                None
            } else {
                Some(this.add_edge(this.bands[first].index, &mut bench.blocks[0])?)
            };
            let bands = &this.bands[first..][..count];
            let height = bench.stack(bands, generations);
            let strip = &mut bench.strip[FIRST_ROW..];
            if let Some(edge) = edge {
                let walls = &edge.walls[STEP - generations..];
                block::advance(isa, logic, strip, Some(walls), height, generations);
                strip.iter_mut().zip(edge.grid).for_each(|(row, grid)| *row &= grid);
            } else {
                block::advance(isa, logic, strip, None, height, generations);
            }

            let (next, mut start) = (&mut this.phases[1], FIRST_ROW);
            for (changes, &band) in bench.changes.iter_mut().zip(bands) {
                let result = &bench.strip[start - usize::from(band.top)..];
                *changes =
                    commit(isa, band, result, &mut next.rows[band.index as usize], generations);
                next.counts[band.index as usize].set(None);
                start += usize::from(band.bottom - band.top) + 2 * generations;
            }
            for (at, &changes) in (first..).zip(&bench.changes[..count]) {
                this.wake_near(this.bands[at].index, changes)?;
            }
            let computing =
                (height * generations) as Work * cost_factor / cost::tiles::ROWS_PER_UNIT;
            this.spend(count as Work * cost::tiles::BAND + computing)?;
            first += count;
        }
        (1..this.phases.len()).for_each(|at| this.phases.swap(at - 1, at));
        this.step_work = this.work - work_before;
        Ok(())
    }
}

/// Copies a tile into `block`, with the cells around it.
#[inline(always)]
fn gather(block: &mut [u32; BLOCK_HEIGHT], index: usize, tiles: &[Tile], rows: &[TileRows]) {
    let near = |direction: usize| &rows[tiles[index].neighbours[direction] as usize];
    let (above, rest) = block.split_at_mut(STEP);
    let (beside, below) = rest.split_at_mut(HEIGHT);
    above.copy_from_slice(&join::<STEP>([near(0), near(1), near(2)], HEIGHT - STEP));
    beside.copy_from_slice(&join::<HEIGHT>([near(3), &rows[index], near(4)], 0));
    below.copy_from_slice(&join::<STEP>([near(5), near(6), near(7)], 0));
}

/// Rows of the middle one of three tiles, from row `top`, with the other two in their margins.
#[inline(always)]
fn join<const ROWS: usize>([west, middle, east]: [&TileRows; 3], top: usize) -> [u32; ROWS] {
    let mut joined = [0; ROWS];
    for (y, row) in (top..).zip(&mut joined) {
        *row = west[y] >> WIDTH | middle[y] | east[y] << WIDTH;
    }
    joined
}

impl Bench {
    /// Copies the `bands` of the blocks into the strip, each with a `margin`. Returns its height.
    #[inline(always)]
    fn stack(&mut self, bands: &[Band], margin: usize) -> usize {
        let mut end = FIRST_ROW;
        for (at, band) in bands.iter().enumerate() {
            let top = at * BLOCK_HEIGHT + usize::from(band.top) + STEP - margin;
            // The next band overwrites what is too much.
            let rows = &self.blocks.as_flattened()[top..][..BLOCK_HEIGHT];
            self.strip[end..][..BLOCK_HEIGHT].copy_from_slice(rows);
            end += usize::from(band.bottom - band.top) + 2 * margin;
        }
        end - FIRST_ROW
    }
}

/// Writes the `band` of a `result` over the `rows` of an old phase, and says where they differed.
#[inline(always)]
fn commit<I: Isa>(
    isa: I,
    band: Band,
    result: &[u32],
    rows: &mut TileRows,
    reach: usize,
) -> Changes {
    /// From `HEIGHT - y` on, this is a mask for the rows above y.
    static ABOVE: [TileRows; 2] = [[CELLS; HEIGHT], [0; HEIGHT]];
    let above = |y: u8| &ABOVE.as_flattened()[HEIGHT - usize::from(y)..][..HEIGHT];
    let (result, top, bottom) = (&result[..HEIGHT], above(band.top), above(band.bottom));
    let (lanes, mut changes) = (Vector::<I>::lanes::<u32>(), Changes::NONE);
    for vector in 0..HEIGHT / lanes {
        let y = vector * lanes;
        let in_band = Vector::load(isa, &top[y..]) ^ Vector::load(isa, &bottom[y..]);
        let old = Vector::load(isa, &rows[y..]);
        let changed = (old ^ Vector::load(isa, &result[y..])) & in_band;
        (old ^ changed).store(&mut rows[y..]);
        changes.add(isa, changed, y, reach);
    }
    changes
}
