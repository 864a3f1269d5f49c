//! Random cells from a seed. The generator is part of the API, and must never change.

use super::Grid;
use crate::budget::Budget;
use crate::cost;
use crate::error::Result;
use crate::geometry::Rect;

/// What SplitMix64 adds to its state for each draw.
const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's output function, by Guy Steele, Doug Lea and Christine Flood.
fn mix(z: u64) -> u64 {
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

/// A random grid that is yet to be drawn.
#[derive(Clone, Copy)]
pub struct Soup {
    pub area: Rect,
    pub seed: u64,
    pub density: f64,
}

impl Soup {
    /// Makes the grid, with one random number for each cell in reading order. A cell lives if the
    /// top 53 bits of its number, as a fraction, are below `density`.
    pub fn draw(self, budget: &Budget) -> Result<Grid> {
        let Self { area, seed, density } = self;
        // Exact, since the factor is a power of two.
        let threshold = (density * (1u64 << 53) as f64).ceil() as u64;
        let mut grid = Grid::new(area, budget)?;
        let width = grid.width();
        let first_columns = (0..width).step_by(64).cycle();
        let mut state = seed;
        for (word, x) in grid.words_mut().iter_mut().zip(first_columns) {
            budget.spend(cost::pattern::SOUP_WORD)?;
            let cells = (width - x).min(64);
            state = state.wrapping_add(GOLDEN_GAMMA.wrapping_mul(cells as u64));
            // From the last cell back, so that each new bit goes in at the bottom.
            let mut state_of_cell = state;
            let mut bits = 0;
            for _ in 0..cells {
                let lives = mix(state_of_cell) >> 11 < threshold;
                bits = 2 * bits + u64::from(lives);
                state_of_cell = state_of_cell.wrapping_sub(GOLDEN_GAMMA);
            }
            *word = bits;
        }
        Ok(grid)
    }
}
