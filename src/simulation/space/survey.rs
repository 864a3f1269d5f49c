//! Samples of a dense grid, to tell whether another engine would be faster.

use crate::cost::{self, Work};
use crate::engine::dense::{self, Tuning};
use crate::engine::{Kernel, tiles};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::pattern::{Grid, leaf};
use crate::surface::Surface;

const MAX_SAMPLES: usize = 128;
/// A sample is one word wide, and as tall as a leaf with a tile's margin.
const ROWS: usize = leaf::SIDE + 2 * tiles::STEP;

/// Estimates for the whole grid.
pub struct Survey {
    /// How many leaves of a tree would have a live cell.
    pub leaves: Work,
    /// What one generation would cost tiles.
    pub tile_rate: Work,
    /// Whether some active parts are copies of others, which never happens in chaos.
    pub is_regular: bool,
}

impl Survey {
    /// Advances samples from all over `grid` by one step of the tiles, and sees which change.
    pub fn of(grid: &Grid, kernel: &Kernel) -> Result<Self> {
        let sites = grid.words_per_row() * grid.height().div_ceil(leaf::SIDE);
        let count = sites.min(MAX_SAMPLES);
        let before = samples(grid, count, sites / count)?;
        let mut after = before.try_clone()?;
        let step = tiles::STEP as u64;
        dense::advance(
            &mut after,
            Surface::bounded(before.area()),
            kernel,
            step,
            Tuning::DEFAULT,
            drop,
        )?;

        let margin = if grid.words_per_row() == 1 { 0 } else { tiles::STEP };
        let known = u64::MAX << margin & u64::MAX >> margin;
        let (mut leaves, mut active) = (0, Vec::new());
        for (before, after) in before.words().chunks(ROWS).zip(after.words().chunks(ROWS)) {
            let middle = tiles::STEP..tiles::STEP + leaf::SIDE;
            let columns = before[middle.clone()].iter().fold(0, |all, row| all | row);
            leaves += (0..4).filter(|at| (columns >> (at * leaf::SIDE)) as u16 != 0).count();
            if middle.into_iter().any(|y| (before[y] ^ after[y]) & known != 0) {
                active.push(before);
            }
        }
        let active_samples = active.len();
        active.sort_unstable();
        active.dedup();
        let tiles = grid.width().div_ceil(tiles::WIDTH) * grid.height().div_ceil(tiles::HEIGHT);
        let active_tiles = (tiles * active_samples / count) as Work;
        Ok(Self {
            leaves: (sites * leaves / count) as Work,
            tile_rate: active_tiles * cost::tiles::STEP * kernel.cost_factor() / step,
            is_regular: 8 * active.len() < 7 * active_samples,
        })
    }
}

/// One sample from each of `count` stretches of `stretch` sites, stacked from top to bottom.
fn samples(grid: &Grid, count: usize, stretch: usize) -> Result<Grid> {
    /// Far from any simple fraction of a power of two, so that the samples do not line up.
    const SCATTER: usize = 0x9e_3779;
    let area = Rect::new(Point::ORIGIN, grid.width().min(64) as i128, (count * ROWS) as i128);
    let mut samples = Grid::new(area, grid.budget())?;
    for (at, rows) in samples.words_mut().chunks_mut(ROWS).enumerate() {
        let site = at * stretch + at * SCATTER % stretch;
        let (word, top) = (site % grid.words_per_row(), site / grid.words_per_row() * leaf::SIDE);
        for (y, row) in (top..).zip(rows) {
            if let Some(y) = y.checked_sub(tiles::STEP).filter(|&y| y < grid.height()) {
                *row = grid.row(y)[word];
            }
        }
    }
    Ok(samples)
}
