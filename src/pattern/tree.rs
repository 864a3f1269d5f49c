//! A finite pattern on the unbounded plane, as a quadtree.

use super::forest::{Forest, Id, try_quad};
use super::leaf::{self, Leaf};
use super::{Grid, TreeBuilder};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Point, Rect, out_of_range};

pub struct Tree {
    pub forest: Forest,
    /// Always a branch, or empty.
    pub root: Id,
    /// The root is 2^level cells wide.
    pub level: u32,
    /// The corner of the root's south-east quarter. Changing it moves the pattern.
    pub centre: Point,
}

impl Tree {
    pub const MIN_LEVEL: u32 = leaf::LEVEL + 1;
    /// Holds the whole coordinate range, from any centre inside it.
    const MAX_LEVEL: u32 = 64;

    pub fn new(forest: Forest, root: Id, level: u32, centre: Point) -> Result<Self> {
        let mut tree = Self { forest, root, level, centre };
        tree.trim()?;
        Ok(tree)
    }

    /// The cells of `grid`: at least those inside `window`.
    pub fn from_grid(grid: &Grid, window: Rect) -> Result<Self> {
        let mut builder = TreeBuilder::new(grid.budget());
        let part = window.intersection(grid.area());
        if !part.is_empty() {
            let columns =
                part.left as usize / leaf::SIDE..(part.right as usize).div_ceil(leaf::SIDE);
            for y in part.top as usize..part.bottom as usize {
                grid.budget().spend(columns.len() as u64)?;
                for column in columns.clone() {
                    let bits = (grid.row(y)[column / 4] >> (column % 4 * leaf::SIDE)) as u16;
                    builder.add_leaf_row(column as i64, y as i64, bits)?;
                }
            }
        }
        builder.finish()
    }

    /// The cells as a grid whose corner is that of `area`, which must hold them all.
    pub fn to_grid(&self, area: Rect) -> Result<Grid> {
        let mut grid = Grid::new(area, self.budget())?;
        self.for_each_leaf(&mut |corner, leaf| {
            let Point { x, y } = corner - area.corner();
            for (y, &row) in (y..).zip(leaf).filter(|&(_, &row)| row != 0) {
                grid.paint(x.max(0) as usize, y as usize, u64::from(row) >> (-x).max(0));
            }
            Ok(())
        })?;
        Ok(grid)
    }

    /// A copy with only the nodes that the root reaches.
    pub fn try_clone(&self) -> Result<Self> {
        let mut forest = Forest::new(self.budget())?;
        let root = forest.import(&self.forest, self.root)?;
        Ok(Self { forest, root, ..*self })
    }

    pub fn budget(&self) -> &Budget {
        self.forest.budget()
    }

    /// The cells that the root covers.
    pub fn square(&self) -> Rect {
        Rect::new(self.centre, 0, 0).grown(1 << (self.level - 1))
    }

    /// Doubles the root's side, with dead cells all round.
    pub fn pad(&mut self) -> Result<()> {
        let children = self.forest.quad(self.root);
        let quad = try_quad(|quarter| {
            let mut padded = [Id::EMPTY; 4];
            padded[3 - quarter] = children[quarter];
            self.forest.join(padded)
        })?;
        self.root = self.forest.join(quad)?;
        self.level += 1;
        Ok(())
    }

    /// Undoes all padding, so that equal patterns about one centre have equal roots.
    pub fn trim(&mut self) -> Result<()> {
        while self.level > Self::MIN_LEVEL {
            let quad = self.forest.quad(self.root);
            let is_padded = |quarter: usize| {
                let parts = self.forest.quad(quad[quarter]);
                (0..4).all(|part| part == 3 - quarter || parts[part].is_empty())
            };
            if !(0..4).all(is_padded) {
                break;
            }
            self.root = self.forest.centre(quad)?;
            self.level -= 1;
        }
        if self.level > Self::MAX_LEVEL { Err(out_of_range()) } else { Ok(()) }
    }

    /// Visits every leaf that has a live cell, with its corner, as often as it occurs.
    pub fn for_each_leaf(&self, visit: &mut impl FnMut(Point, &Leaf) -> Result<()>) -> Result<()> {
        self.visit(self.root, self.square(), visit)
    }

    fn visit(
        &self,
        id: Id,
        square: Rect,
        visit: &mut impl FnMut(Point, &Leaf) -> Result<()>,
    ) -> Result<()> {
        self.budget().spend(30)?;
        if id.is_leaf() {
            return visit(square.corner(), self.forest.leaf(id));
        }
        for (quarter, child) in self.forest.quad(id).into_iter().enumerate() {
            if !child.is_empty() {
                self.visit(child, square.quarter(quarter), visit)?;
            }
        }
        Ok(())
    }
}
