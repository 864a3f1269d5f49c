//! A hash of cells that is the same for a grid and a tree, and is easily moved.
//!
//! It is the sum of X^x * Y^y over the live cells, measured from some corner.
//! The sum is modulo a prime, because modulo 2^64 some regular patterns collide for every X and Y.

use std::array::from_fn;
use std::sync::LazyLock;

use super::leaf::{self, Leaf};
use super::{Grid, Tree};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::Point;
use crate::modular::{add, multiply, power, reduce};

const X: u64 = 0x1e37_79b9_7f4a_7c15;
const Y: u64 = 0x02b2_ae3d_27d4_eb4b;

/// Tables of the powers of X and Y.
struct Powers {
    /// The sum of X^x over the cells in each byte of a word.
    bytes: [[u64; 256]; 8],
    /// Y^y for each row of a leaf.
    rows: [u64; leaf::SIDE],
    /// X^(2^level), which moves a sum right by the side of a node of that level.
    across: [u64; 64],
    /// Y^(2^level), which moves a sum down by as much.
    down: [u64; 64],
}

static POWERS: LazyLock<Powers> = LazyLock::new(|| {
    let columns: [u64; 64] = from_fn(|x| power(X, x as i128));
    let sum = |at: usize, cells: usize| {
        (0..8).filter(|x| cells >> x & 1 == 1).map(|x| columns[8 * at + x]).fold(0, add)
    };
    Powers {
        bytes: from_fn(|at| from_fn(|cells| sum(at, cells))),
        rows: from_fn(|y| power(Y, y as i128)),
        across: from_fn(|level| power(X, 1 << level)),
        down: from_fn(|level| power(Y, 1 << level)),
    }
});

/// The fingerprint of the same cells, once they have moved.
pub fn moved(fingerprint: u64, by: Point) -> u64 {
    multiply(fingerprint, multiply(power(X, by.x), power(Y, by.y)))
}

impl Grid {
    /// The fingerprint, measured from the corner of the grid.
    pub(super) fn fingerprint(&self) -> Result<u64> {
        let Powers { bytes, across, .. } = &*POWERS;
        let across_a_word = across[u64::BITS.ilog2() as usize];
        let of_word = |word: u64| -> u64 {
            word.to_le_bytes().iter().zip(bytes).map(|(&byte, sums)| sums[usize::from(byte)]).sum()
        };
        // Horner's rule: from the last row up, and in each row from the last word back.
        let mut sum = 0;
        for row in self.words().chunks(self.words_per_row().max(1)).rev() {
            self.budget().spend(cost::pattern::FINGERPRINT_WORD * row.len() as Work)?;
            let mut row_sum = 0;
            for &word in row.iter().rev() {
                let moved = u128::from(row_sum) * u128::from(across_a_word);
                row_sum = reduce(moved + u128::from(of_word(word)));
            }
            sum = add(multiply(sum, Y), row_sum);
        }
        Ok(sum)
    }
}

impl Tree {
    /// The fingerprint, measured from the corner of the root.
    pub(super) fn fingerprint(&self) -> Result<u64> {
        let Powers { bytes, rows, across, down } = &*POWERS;
        let of_leaf = |leaf: &Leaf| {
            let terms = leaf.iter().zip(rows).map(|(cells, &row)| {
                let [west, east] = cells.to_le_bytes().map(usize::from);
                u128::from(bytes[0][west] + bytes[1][east]) * u128::from(row)
            });
            reduce(terms.sum())
        };
        let of_branch = |[nw, ne, sw, se]: [u64; 4], level: u32| {
            let beside = |west, east| add(west, multiply(east, across[level as usize]));
            add(beside(nw, ne), multiply(beside(sw, se), down[level as usize]))
        };
        self.fold(of_leaf, of_branch)
    }
}
