//! A few generations of a small block, one integer a row. Tiles and HashLife's leaves use it.

use super::logic::{Logic, Pair, Triple};
use super::vector::{Isa, MAX_LANES, Vector};
use crate::bits;
use crate::geometry::Rect;

/// The number of spare rows that must follow a block, for vectors that reach past its end.
pub const PADDING: usize = 2 * MAX_LANES;

/// Advances the first `height` of `rows`, in place. With `walls`, only the cells set there may
/// live.
///
/// Nothing is known beyond the block, so each generation loses a cell on every side. The lost
/// columns stay in place with meaningless values. The lost rows are dropped, so the rest move up.
#[inline(always)]
pub fn advance<I: Isa, Row: bytemuck::Pod>(
    isa: I,
    logic: &impl Logic<I>,
    rows: &mut [Row],
    walls: Option<&[Row]>,
    height: usize,
    generations: usize,
) {
    let lanes = Vector::<I>::lanes::<Row>();
    for generation in 1..=generations {
        let vectors = (height - 2 * generation).div_ceil(lanes);
        let rows = &mut rows[..vectors * lanes + 2];
        let mut y = 0;
        while let Some(rows) = rows.get_mut(y..y + lanes + 2) {
            let middle = Triple::load(isa, rows);
            let [west, east] = middle.flanks();
            let mut next = logic.next(Pair::new(middle, east), west);
            if let Some(walls) = walls {
                next = next & Vector::load(isa, &walls[y + generation..]);
            }
            next.store(rows);
            y += lanes;
        }
    }
}

/// The rows of a block in which the cells of `area` are set.
pub fn mask<const ROWS: usize>(area: Rect) -> [u32; ROWS] {
    let top = area.top.clamp(0, ROWS as i128) as usize;
    let bottom = area.bottom.clamp(0, ROWS as i128) as usize;
    let mut rows = [0; ROWS];
    rows[top..bottom.max(top)].fill(bits::span(area.left, area.right) as u32);
    rows
}
