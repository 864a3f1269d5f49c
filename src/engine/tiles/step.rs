//! One step of the rows that are awake.
//!
//! The bands of many tiles are stacked into one strip, which the kernel takes for a single block.
//! Where two bands touch it computes nonsense, but that spreads no further than their margins. So
//! vectors of any width are full, and nothing branches on the height of a band.

use super::position::Direction::{
    self, East, North, NorthEast, NorthWest, South, SouthEast, SouthWest, West,
};
use super::waking::Changes;
use super::{CELLS, HEIGHT, MAX_STEP, Tile, TileRows, Tiles, WIDTH};
use crate::cost::{self, Work};
use crate::engine::block;
use crate::engine::kernel::Routine;
use crate::engine::logic::Logic;
use crate::engine::vector::{Isa, Vector};
use crate::error::Result;

const BANDS_PER_STRIP: usize = 16;
/// The height of a *block*: a whole tile with its margins.
pub const BLOCK_HEIGHT: usize = HEIGHT + 2 * MAX_STEP;
/// The row of the strip at which its first band starts. Whole tiles are read from the strip,
/// wherever in them a band starts, so there is room for one before that row.
const FIRST_ROW: usize = BLOCK_HEIGHT;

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
    /// The rows that the band takes in a strip, with a `margin` above and below it.
    #[inline(always)]
    fn height_with(self, margin: usize) -> usize {
        usize::from(self.bottom - self.top) + 2 * margin
    }
}

/// Scratch space for the work on one strip.
#[derive(Clone, Copy)]
pub struct Scratch {
    /// The block of each band's tile. There is one to spare, for copies that run over.
    blocks: [[u32; BLOCK_HEIGHT]; BANDS_PER_STRIP + 1],
    strip: [u32; FIRST_ROW + (BANDS_PER_STRIP + 1) * BLOCK_HEIGHT],
    changes: [Changes; BANDS_PER_STRIP],
}

impl Scratch {
    pub const EMPTY: Self =
        Self { blocks: [[0; _]; _], strip: [0; _], changes: [Changes::NONE; _] };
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
    fn run<I: Isa>(self, isa: I, logic: &impl Logic<I>) -> Result<()> {
        let Self { tiles, scratch, generations, cost_factor } = self;
        tiles.begin_step(isa, generations)?;
        let work_before = tiles.work;
        let inner = tiles.list_bands()?;
        let mut first = 0;
        while first < tiles.bands.len() {
            // A tile at an edge has a strip to itself.
            let is_at_edge = first >= inner;
            let count = if is_at_edge { 1 } else { BANDS_PER_STRIP.min(inner - first) };
            for (block, band) in scratch.blocks.iter_mut().zip(&tiles.bands[first..][..count]) {
                gather(block, band.index as usize, &tiles.tiles, &tiles.phases[0].rows);
            }
            let edge = if is_at_edge {
                Some(tiles.add_edge(tiles.bands[first].index, &mut scratch.blocks[0])?)
            } else {
                None
            };

            let bands = &tiles.bands[first..][..count];
            let height = scratch.stack(bands, generations);
            let strip = &mut scratch.strip[FIRST_ROW..];
            if let Some(edge) = edge {
                let walls = &edge.within_walls[MAX_STEP - generations..];
                block::advance(isa, logic, strip, Some(walls), height, generations);
                for (row, grid) in strip.iter_mut().zip(edge.on_grid) {
                    *row &= grid;
                }
            } else {
                block::advance(isa, logic, strip, None, height, generations);
            }

            let next = &mut tiles.phases[1];
            let mut start = FIRST_ROW;
            for (changes, &band) in scratch.changes.iter_mut().zip(bands) {
                let result = &scratch.strip[start - usize::from(band.top)..];
                let rows = &mut next.rows[band.index as usize];
                *changes = commit(isa, band, result, rows, generations);
                next.counts[band.index as usize].set(None);
                start += band.height_with(generations);
            }
            for (at, &changes) in (first..).zip(&scratch.changes[..count]) {
                tiles.wake_near(tiles.bands[at].index, changes)?;
            }
            let computing =
                (height * generations) as Work * cost_factor / cost::tiles::ROWS_PER_UNIT;
            tiles.spend(count as Work * cost::tiles::BAND + computing)?;
            first += count;
        }
        // The phase that was written becomes the present, and the present goes to the back.
        for at in 1..tiles.phases.len() {
            tiles.phases.swap(at - 1, at);
        }
        tiles.step_work = tiles.work - work_before;
        Ok(())
    }
}

/// Copies a tile into `block`, with the cells around it.
#[inline(always)]
fn gather(block: &mut [u32; BLOCK_HEIGHT], index: usize, tiles: &[Tile], rows: &[TileRows]) {
    let near = |direction: Direction| &rows[tiles[index].neighbour(direction) as usize];
    let (above, rest) = block.split_at_mut(MAX_STEP);
    let (beside, below) = rest.split_at_mut(HEIGHT);
    let northern = [near(NorthWest), near(North), near(NorthEast)];
    above.copy_from_slice(&join::<MAX_STEP>(northern, HEIGHT - MAX_STEP));
    let middle = [near(West), &rows[index], near(East)];
    beside.copy_from_slice(&join::<HEIGHT>(middle, 0));
    let southern = [near(SouthWest), near(South), near(SouthEast)];
    below.copy_from_slice(&join::<MAX_STEP>(southern, 0));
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

impl Scratch {
    /// Copies the `bands` of the blocks into the strip, each with a `margin`. Returns its height.
    #[inline(always)]
    fn stack(&mut self, bands: &[TileBand], margin: usize) -> usize {
        let mut end = FIRST_ROW;
        for (at, band) in bands.iter().enumerate() {
            let top = at * BLOCK_HEIGHT + usize::from(band.top) + MAX_STEP - margin;
            // A copy of fixed length is the fastest. The next band overwrites the excess.
            let rows = &self.blocks.as_flattened()[top..][..BLOCK_HEIGHT];
            self.strip[end..][..BLOCK_HEIGHT].copy_from_slice(rows);
            end += band.height_with(margin);
        }
        end - FIRST_ROW
    }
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
