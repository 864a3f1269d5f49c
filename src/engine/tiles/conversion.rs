//! From a tree to tiles, and back.
//!
//! Both ways go by *pairs*: a tile in an even column and the one east of it. Together those are
//! three leaves wide and two high.

use super::{ABSENT, Direction, HEIGHT, MAX_STEP, Position, Tiles, WIDTH, phase_count};
use crate::engine::Kernel;
use crate::error::Result;
use crate::geometry::Point;
use crate::pattern::Tree;
use crate::pattern::leaf::{self, Leaf, SIDE};
use crate::surface::Surface;

/// The cells of a pair of tiles.
struct TilePair {
    /// The column and the row of its north-west leaf, counted in leaves from the tree's centre.
    column: i64,
    row: i64,
    cells: [u64; HEIGHT],
}

impl TilePair {
    /// Its six leaves, each with its column and row.
    fn leaves(self) -> impl Iterator<Item = ([i64; 2], Leaf)> {
        (0..6).map(move |at| {
            let (x, y) = (at % 3, at / 3);
            let leaf = std::array::from_fn(|row| (self.cells[y * SIDE + row] >> (x * SIDE)) as u16);
            ([self.column + x as i64, self.row + y as i64], leaf)
        })
    }
}

impl Tiles {
    /// Makes tiles with the cells of `tree`.
    pub fn load(tree: &Tree, surface: Surface, kernel: &Kernel) -> Result<Self> {
        let centre = tree.root().centre;
        let mut tiles = Self::empty(surface, centre, phase_count(kernel), tree.budget())?;
        tree.for_each_leaf(&mut |corner, leaf| tiles.add_leaf(corner, leaf))?;
        tiles.prune_at += 2 * tiles.tiles.len();
        Ok(tiles)
    }

    /// Adds the cells of a leaf to the one or two tiles that it overlaps.
    fn add_leaf(&mut self, corner: Point, leaf: &Leaf) -> Result<()> {
        let from_centre = corner - self.centre;
        let column = (from_centre.x >> leaf::LEVEL) as i64;
        let row = (from_centre.y >> leaf::LEVEL) as i64;
        // Where the leaf is in its pair, in cells.
        let left = column.rem_euclid(3) as usize * SIDE;
        let top = (row & 1) as usize * SIDE;
        let in_pair = leaf.map(|cells| u64::from(cells) << left);
        for half in 0..2 {
            let part = in_pair.map(|cells| (cells >> (half * WIDTH)) as u32 % (1 << WIDTH));
            if part == [0; SIDE] {
                continue;
            }
            let position =
                Position { column: 2 * column.div_euclid(3) + half as i64, row: row >> 1 };
            let index = self.find_or_add(position)?;
            let rows = &mut self.phases[0].rows[index as usize][top..];
            for (row, cells) in rows.iter_mut().zip(part) {
                *row |= cells << MAX_STEP;
            }
        }
        Ok(())
    }

    /// Writes the cells into the tree that they were loaded from.
    pub fn save(&self, tree: &mut Tree) -> Result<()> {
        let pairs = (1..self.tiles.len() as u32).filter_map(|index| self.pair_starting_with(index));
        tree.replace_leaves(pairs.flat_map(TilePair::leaves))
    }

    /// The pair of which this tile is the first that exists, if the pair has a live cell.
    fn pair_starting_with(&self, index: u32) -> Option<TilePair> {
        let tile = &self.tiles[index as usize];
        let Position { column, row } = tile.position;
        let [west, east] = if column % 2 == 0 {
            [index, tile.neighbour(Direction::East)]
        } else if tile.neighbour(Direction::West) == ABSENT {
            [ABSENT, index]
        } else {
            return None;
        };
        let west = self.rows(west);
        let east = self.rows(east);
        let join = |y: usize| (u64::from(west[y]) | u64::from(east[y]) << WIDTH) >> MAX_STEP;
        let cells = std::array::from_fn(join);
        if cells == [0; HEIGHT] {
            return None;
        }
        Some(TilePair { column: 3 * (column >> 1), row: 2 * row, cells })
    }
}
