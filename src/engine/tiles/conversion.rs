//! From a tree to tiles, and back. Two tiles side by side are three leaves wide and two high.

use super::{ABSENT, HEIGHT, STEP, Tiles, WIDTH, phases};
use crate::engine::Kernel;
use crate::error::Result;
use crate::pattern::Tree;
use crate::pattern::leaf::{self, Leaf, SIDE};
use crate::surface::Surface;

impl Tiles {
    pub fn load(tree: &Tree, surface: Surface, kernel: &Kernel) -> Result<Self> {
        let mut tiles = Self::empty(surface, tree.root().centre, phases(kernel), tree.budget())?;
        tree.for_each_leaf(&mut |corner, leaf| {
            let from_centre = corner - tree.root().centre;
            let [column, row] = [from_centre.x, from_centre.y].map(|at| (at >> leaf::LEVEL) as i64);
            let in_pair =
                leaf.map(|cells| u64::from(cells) << (column.rem_euclid(3) as usize * SIDE));
            for half in 0..2 {
                let part = in_pair.map(|cells| (cells >> (half * WIDTH)) as u32 % (1 << WIDTH));
                if part == [0; SIDE] {
                    continue;
                }
                let index = tiles.at([2 * column.div_euclid(3) + half as i64, row >> 1])?;
                let rows = &mut tiles.phases[0].rows[index as usize][(row & 1) as usize * SIDE..];
                rows.iter_mut().zip(part).for_each(|(row, cells)| *row |= cells << STEP);
            }
            Ok(())
        })?;
        tiles.prune_at += 2 * tiles.tiles.len();
        Ok(tiles)
    }

    /// Writes the cells into the tree that they were loaded from.
    pub fn save(&self, tree: &mut Tree) -> Result<()> {
        let pairs = (0..).zip(self.tiles.iter()).skip(1).filter_map(|(index, tile)| {
            let ([column, row], [_, _, _, west, east, ..]) = (tile.place, tile.neighbours);
            let halves = match column & 1 {
                0 => [index, east],
                _ if west == ABSENT => [west, index],
                _ => return None,
            };
            let [west, east] = halves.map(|half| self.rows(half));
            let join = |y: usize| (u64::from(west[y]) | u64::from(east[y]) << WIDTH) >> STEP;
            let rows: [u64; HEIGHT] = std::array::from_fn(join);
            (rows != [0; HEIGHT]).then_some(([3 * (column >> 1), 2 * row], rows))
        });
        tree.replace_leaves(pairs.flat_map(|([column, row], rows)| {
            (0..6).map(move |at| {
                let (x, y) = (at % 3, at / 3);
                let leaf: Leaf =
                    std::array::from_fn(|at| (rows[y * SIDE + at] >> (x * SIDE)) as u16);
                ([column + x as i64, row + y as i64], leaf)
            })
        }))
    }
}
