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
const ROWS: usize = leaf::SIDE + 2 * tiles::MAX_STEP;

/// Estimates for a whole grid, made from samples of it.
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
        // A site is a place for a sample: one word wide, and one leaf high.
        let sites = grid.words_per_row() * grid.height().div_ceil(leaf::SIDE);
        let count = sites.min(MAX_SAMPLES);
        let before = samples(grid, count, sites / count)?;
        let mut after = before.try_clone()?;
        let step = tiles::MAX_STEP as u64;
        let surface = Surface::bounded(before.area());
        dense::advance(&mut after, surface, kernel, step, Tuning::DEFAULT, drop)?;

        // A sample was advanced without its surroundings, so only its middle is known to be right.
        let margin = if grid.words_per_row() == 1 { 0 } else { tiles::MAX_STEP };
        let known_columns = (u64::MAX << margin) & (u64::MAX >> margin);
        let known_rows = tiles::MAX_STEP..tiles::MAX_STEP + leaf::SIDE;
        let mut leaves = 0;
        let mut active = Vec::new();
        for (before, after) in before.words().chunks(ROWS).zip(after.words().chunks(ROWS)) {
            leaves += live_leaves(&before[known_rows.clone()]);
            if known_rows.clone().any(|y| (before[y] ^ after[y]) & known_columns != 0) {
                active.push(before);
            }
        }
        let active_samples = active.len();
        active.sort_unstable();
        active.dedup();
        let distinct_samples = active.len();
        let tiles = grid.width().div_ceil(tiles::WIDTH) * grid.height().div_ceil(tiles::HEIGHT);
        let active_tiles = (tiles * active_samples / count) as Work;
        Ok(Self {
            leaves: (sites * leaves / count) as Work,
            tile_rate: active_tiles * cost::tiles::STEP * kernel.cost_factor() / step,
            is_regular: 8 * distinct_samples < 7 * active_samples,
        })
    }
}

/// How many of the four leaves that lie side by side in these `rows` have a live cell.
fn live_leaves(rows: &[u64]) -> usize {
    let columns = rows.iter().fold(0, |all, row| all | row);
    (0..4).filter(|at| (columns >> (at * leaf::SIDE)) as u16 != 0).count()
}

/// One sample from each of `count` stretches of `stretch` sites, stacked from top to bottom.
fn samples(grid: &Grid, count: usize, stretch: usize) -> Result<Grid> {
    /// Far from any simple fraction of a power of two, so that the samples do not line up.
    const SCATTER: usize = 0x9e_3779;
    let area = Rect::new(Point::ORIGIN, grid.width().min(64) as i128, (count * ROWS) as i128);
    let mut samples = Grid::new(area, grid.budget())?;
    for (at, rows) in samples.words_mut().chunks_mut(ROWS).enumerate() {
        let site = at * stretch + at * SCATTER % stretch;
        let word = site % grid.words_per_row();
        let top = site / grid.words_per_row() * leaf::SIDE;
        for (y, row) in (top..).zip(rows) {
            if let Some(y) = y.checked_sub(tiles::MAX_STEP)
                && y < grid.height()
            {
                *row = grid.row(y)[word];
            }
        }
    }
    Ok(samples)
}
