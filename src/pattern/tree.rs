//! A finite pattern on the unbounded plane, as a quadtree.

use super::forest::{Forest, Id};
use super::leaf::{self, Leaf};
use super::{Grid, TreeBuilder};
use crate::budget::Budget;
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::{Point, Rect, out_of_range};

pub struct Tree {
    pub(super) forest: Forest,
    pub(super) root: Id,
    pub(super) level: u32,
    pub(super) centre: Point,
}

impl Tree {
    pub const MIN_LEVEL: u32 = leaf::LEVEL + 1;
    /// Holds the whole coordinate range, from any centre inside it.
    const MAX_LEVEL: u32 = 64;

    pub fn new(forest: Forest, root: Id, level: u32, centre: Point) -> Result<Self> {
        let mut tree = Self { forest, root, level, centre };
        tree.set_root(root, level)?;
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
                grid.budget().spend(cost::pattern::LEAF_ROW * columns.len() as Work)?;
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

    pub fn forest(&self) -> &Forest {
        &self.forest
    }

    /// Adding nodes to the forest does not change the pattern.
    pub fn forest_mut(&mut self) -> &mut Forest {
        &mut self.forest
    }

    /// Always a branch, or empty.
    pub fn root(&self) -> Id {
        self.root
    }

    /// The root is 2^level cells wide.
    pub fn level(&self) -> u32 {
        self.level
    }

    /// The point at which the root's quarters meet: the corner of the south-east one.
    pub fn centre(&self) -> Point {
        self.centre
    }

    /// Moves every cell.
    pub fn translate(&mut self, by: Point) {
        self.centre = self.centre + by;
    }

    /// The cells that the root covers.
    pub fn square(&self) -> Rect {
        Rect::new(self.centre, 0, 0).grown(1 << (self.level - 1))
    }

    /// Makes a node of the forest the whole pattern. After an error the pattern is unchanged.
    ///
    /// Padding is removed, so that equal patterns about one centre have equal roots.
    pub fn set_root(&mut self, mut root: Id, mut level: u32) -> Result<()> {
        while level > Self::MIN_LEVEL && self.forest.is_padded(root) {
            (root, level) = (self.forest.centre(self.forest.quad(root))?, level - 1);
        }
        if level > Self::MAX_LEVEL {
            return Err(out_of_range());
        }
        (self.root, self.level) = (root, level);
        Ok(())
    }

    /// Doubles the root's side, with dead cells all round.
    pub(super) fn pad(&mut self) -> Result<()> {
        (self.root, self.level) = (self.forest.pad(self.root)?, self.level + 1);
        Ok(())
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
        self.budget().spend(cost::pattern::VISIT_NODE)?;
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
