//! The soups of apgsearch and Catagolue, by Adam P. Goucher.
//!
//! The SHA-256 of a seed fills a square of 16 by 16 cells, and a symmetry adds mirror images of that
//! square. `docs/formats.md` gives the construction. It is part of the API, and must never change.

use std::array;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::builder::TreeBuilder;
use super::leaf::{self, Leaf, SIDE};
use super::tree::Tree;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Orientation, Point};

/// The symmetry of a soup, as Catagolue names it.
///
/// C is for rotations and D for reflections, with + for upright axes and x for diagonal ones. A
/// last 1, 2 or 4 says that the centre is in one cell, between two, or between four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum Symmetry {
    #[default]
    C1,
    C2_1,
    C2_2,
    C2_4,
    C4_1,
    C4_4,
    #[serde(rename = "D2_+1")]
    D2Plus1,
    #[serde(rename = "D2_+2")]
    D2Plus2,
    #[serde(rename = "D2_x")]
    D2Diagonal,
    #[serde(rename = "D4_+1")]
    D4Plus1,
    #[serde(rename = "D4_+2")]
    D4Plus2,
    #[serde(rename = "D4_+4")]
    D4Plus4,
    #[serde(rename = "D4_x1")]
    D4Diagonal1,
    #[serde(rename = "D4_x4")]
    D4Diagonal4,
    D8_1,
    D8_4,
}

/// The cells of one soup. Making it takes one hash and no allocation.
#[derive(Clone, Copy)]
pub struct Hashsoup {
    /// The 32 by 32 cells from [`Self::CORNER`] on: one integer a row, with column i at bit i.
    pub rows: [u32; 2 * SIDE],
}

impl Hashsoup {
    /// The top-left corner of the square in which every soup lies.
    pub const CORNER: Point = Point { x: -(SIDE as i128), y: -(SIDE as i128) };

    pub fn new(seed: &str, symmetry: Symmetry) -> Self {
        use Symmetry::*;

        let square = square_of(seed);
        let none = leaf::EMPTY;
        let quarters = match symmetry {
            C1 => Quarters { own: square, left: none, up: none, opposite: none },
            C2_1 | C2_2 | C2_4 => Quarters { own: square, left: none, up: none, opposite: square },
            C4_1 | C4_4 => Quarters::four(square, transposed(&square)),
            D2Plus1 | D2Plus2 => Quarters { own: square, left: none, up: square, opposite: none },
            D2Diagonal => {
                Quarters { own: from_upper_half(&square), left: none, up: none, opposite: none }
            }
            D4Plus1 | D4Plus2 | D4Plus4 => Quarters::four(square, square),
            D4Diagonal1 | D4Diagonal4 => {
                Quarters::four(from_upper_half(&square), from_upper_half(&transposed(&square)))
            }
            D8_1 | D8_4 => {
                let symmetric = from_upper_half(&square);
                Quarters::four(symmetric, symmetric)
            }
        };
        quarters.join(Mirrors::of(symmetry, seed))
    }

    pub fn to_tree(self, budget: &Budget) -> Result<Tree> {
        let mut cells = TreeBuilder::new(budget);
        for (y, row) in (0..).zip(self.rows) {
            cells.add_bits(Self::CORNER + Point::new(0, y), row.into())?;
        }
        cells.finish()
    }
}

/// The bits of the seed's hash in reading order, from the top bit of its first byte.
fn square_of(seed: &str) -> Leaf {
    let hash = Sha256::digest(seed);
    array::from_fn(|y| u16::from_be_bytes([hash[2 * y], hash[2 * y + 1]]).reverse_bits())
}

fn transposed(square: &Leaf) -> Leaf {
    leaf::turned(square, Orientation { transposes: true, ..Orientation::UPRIGHT })
}

/// The cells on and above the diagonal, where x ≥ y, together with their transposes.
fn from_upper_half(square: &Leaf) -> Leaf {
    let upper: Leaf = array::from_fn(|y| square[y] & (u16::MAX << y));
    let lower = transposed(&upper);
    array::from_fn(|y| upper[y] | lower[y])
}

/// The squares that make up a soup, each as it is before it is mirrored into its quarter.
struct Quarters {
    /// The square that stays in place, with its corner at (0, 0).
    own: Leaf,
    /// The square that is mirrored to the left.
    left: Leaf,
    /// The square that is mirrored upward.
    up: Leaf,
    /// The square that is mirrored both ways.
    opposite: Leaf,
}

impl Quarters {
    /// `first` in place and opposite, and `second` in the other two quarters.
    fn four(first: Leaf, second: Leaf) -> Self {
        Self { own: first, left: second, up: second, opposite: first }
    }

    fn join(&self, mirrors: Mirrors) -> Hashsoup {
        let in_place = |row: u16| u32::from(row) << SIDE;
        let to_the_left = |row: u16| u32::from(row.reverse_bits()) << mirrors.shared_columns;
        let mut rows = [0; 2 * SIDE];
        for y in 0..SIDE {
            let mirrored_y = SIDE - 1 - y + mirrors.shared_rows;
            rows[SIDE + y] |= in_place(self.own[y]) | to_the_left(self.left[y]);
            rows[mirrored_y] |= in_place(self.up[y]) | to_the_left(self.opposite[y]);
        }
        Hashsoup { rows }
    }
}

/// Where the two mirrors stand. One that runs through column 0 or row 0 makes the two sides share
/// that line of cells. One that runs just before it makes them share none.
#[derive(Clone, Copy)]
struct Mirrors {
    shared_columns: usize,
    shared_rows: usize,
}

impl Mirrors {
    const IN_A_CELL: Self = Self { shared_columns: 1, shared_rows: 1 };
    const BETWEEN_ROWS: Self = Self { shared_columns: 1, shared_rows: 0 };
    const BETWEEN_COLUMNS: Self = Self { shared_columns: 0, shared_rows: 1 };
    const BETWEEN_FOUR_CELLS: Self = Self { shared_columns: 0, shared_rows: 0 };

    fn of(symmetry: Symmetry, seed: &str) -> Self {
        use Symmetry::*;

        match symmetry {
            // These two have no mirror images, so any answer will do.
            C1 | D2Diagonal => Self::IN_A_CELL,
            C2_1 | C4_1 | D2Plus1 | D4Plus1 | D4Diagonal1 | D8_1 => Self::IN_A_CELL,
            C2_4 | C4_4 | D4Plus4 | D4Diagonal4 | D8_4 => Self::BETWEEN_FOUR_CELLS,
            // Catagolue makes this exception for the seeds that start with `l_`.
            C2_2 if seed.starts_with("l_") => Self::BETWEEN_COLUMNS,
            C2_2 | D2Plus2 => Self::BETWEEN_ROWS,
            D4Plus2 => Self::BETWEEN_COLUMNS,
        }
    }
}
