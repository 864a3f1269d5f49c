//! A hash of a tree's cells that does not depend on where they are.
//!
//! It is the sum of X^x * Y^y over the live cells, measured from the corner of their bounding box.
//! The sum is modulo a prime, because modulo 2^64 some regular patterns collide for every X and Y.

use std::array::from_fn;
use std::sync::LazyLock;

use super::Tree;
use super::leaf::{self, Leaf};
use crate::error::Result;
use crate::modular::{add, multiply, power, reduce};

const X: u64 = 0x1e37_79b9_7f4a_7c15;
const Y: u64 = 0x02b2_ae3d_27d4_eb4b;

struct Powers {
    /// The sum of X^x over the cells in the west and in the east byte of a leaf's row.
    bytes: [[u64; 256]; 2],
    rows: [u64; leaf::SIDE],
    /// X and Y to the power 2^level, which move a sum by the side of a node.
    sides: [(u64, u64); 64],
}

static POWERS: LazyLock<Powers> = LazyLock::new(|| {
    let columns: [u64; leaf::SIDE] = from_fn(|x| power(X, x as i128));
    let sum = |cells: usize| {
        (0..leaf::SIDE).filter(|x| cells >> x & 1 == 1).map(|x| columns[x]).fold(0, add)
    };
    Powers {
        bytes: [from_fn(sum), from_fn(|byte| sum(byte << 8))],
        rows: from_fn(|y| power(Y, y as i128)),
        sides: from_fn(|level| (power(X, 1 << level), power(Y, 1 << level))),
    }
});

impl Tree {
    pub fn fingerprint(&self) -> Result<u64> {
        let Powers { bytes, rows, sides } = &*POWERS;
        let of_leaf = |leaf: &Leaf| {
            let terms = leaf.iter().zip(rows).map(|(cells, &row)| {
                let [west, east] = cells.to_le_bytes().map(usize::from);
                u128::from(bytes[0][west] + bytes[1][east]) * u128::from(row)
            });
            reduce(terms.sum())
        };
        let of_branch = |[nw, ne, sw, se]: [u64; 4], level: u32| {
            let (across, down) = sides[level as usize];
            let beside = |west, east| add(west, multiply(east, across));
            add(beside(nw, ne), multiply(beside(sw, se), down))
        };
        let back = self.square().corner() - self.bounds()?.corner();
        let to_corner = multiply(power(X, back.x), power(Y, back.y));
        Ok(multiply(self.fold(of_leaf, of_branch)?, to_corner))
    }
}
