//! A few generations of a small block, one integer a row. Tiles and HashLife's leaves use it.

use super::logic::{Logic, Pair, Triple};
use super::vector::{Isa, MAX_LANES, Vector};

/// The rows that must follow a block, for vectors that reach past its end.
pub const PADDING: usize = 2 * MAX_LANES;

/// Advances the first `height` of `rows`, in place.
///
/// Nothing is known beyond the block, so each generation loses a cell on every side. The lost
/// columns stay in place with meaningless values. The lost rows are dropped, so the rest move up.
#[inline(always)]
pub fn advance<I: Isa, Row: bytemuck::Pod>(
    isa: I,
    logic: &mut impl Logic<I>,
    rows: &mut [Row],
    height: usize,
    generations: usize,
) {
    let lanes = Vector::<I>::lanes::<Row>();
    for generation in 1..=generations {
        for vector in 0..(height - 2 * generation).div_ceil(lanes) {
            let rows = &mut rows[vector * lanes..];
            let middle = Triple::load(isa, rows);
            let [west, east] = middle.flanks();
            logic.next(Pair::new(middle, east), west).store(rows);
        }
    }
}
