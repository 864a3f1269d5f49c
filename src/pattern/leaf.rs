//! The smallest node of a tree: 16 by 16 cells.

use crate::bits;
use crate::geometry::{Orientation, Rect};

/// The level of a leaf. A node of level k is 2^k cells wide.
pub const LEVEL: u32 = 4;
pub const SIDE: usize = 1 << LEVEL;

/// The cells of a leaf: one integer a row, with column x at bit x.
pub type Leaf = [u16; SIDE];

pub const EMPTY: Leaf = [0; SIDE];

pub fn population(leaf: &Leaf) -> u32 {
    bytemuck::cast::<_, [u64; 4]>(*leaf).iter().map(|word| word.count_ones()).sum()
}

/// The bounding box of the live cells, counted from the leaf's corner.
pub fn bounds(leaf: &Leaf) -> Rect {
    let columns = leaf.iter().fold(0, |all, row| all | row);
    Rect::around_bits(columns.into(), bits::nonzero(leaf))
}

/// The leaf, turned about its middle.
pub fn turned(leaf: &Leaf, orientation: Orientation) -> Leaf {
    let Orientation { transposes, flips_x, flips_y } = orientation;
    let column = |x: usize| leaf.iter().rev().fold(0, |column, row| (column << 1) | (row >> x & 1));
    std::array::from_fn(|y| {
        let y = if flips_y { SIDE - 1 - y } else { y };
        let row = if transposes { column(y) } else { leaf[y] };
        if flips_x { row.reverse_bits() } else { row }
    })
}

/// The 32 rows of four leaves that form a square.
#[inline(always)]
pub fn join([nw, ne, sw, se]: [&Leaf; 4]) -> [u32; 2 * SIDE] {
    let mut rows = [0; 2 * SIDE];
    for y in 0..SIDE {
        rows[y] = u32::from(nw[y]) | u32::from(ne[y]) << SIDE;
        rows[SIDE + y] = u32::from(sw[y]) | u32::from(se[y]) << SIDE;
    }
    rows
}

/// The leaf whose corner is at column `x` of the first of `rows`.
#[inline(always)]
pub fn cut(rows: &[u32], x: usize) -> Leaf {
    let rows = &rows[..SIDE];
    std::array::from_fn(|y| (rows[y] >> x) as u16)
}
