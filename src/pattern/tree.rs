//! A finite pattern on the unbounded plane, as a quadtree.

use super::Grid;
use super::forest::{Forest, Id, try_quad};
use super::leaf::{self, Leaf};
use crate::budget::Budget;
use crate::cost;
use crate::error::Result;
use crate::geometry::{Point, Rect, out_of_range};

pub struct Tree {
    pub(super) forest: Forest,
    pub(super) root: Root,
    /// Counted as the leaves were added, until the root changes.
    pub(super) known_population: Option<u128>,
}

/// A node at a place on the plane, with only dead cells beyond it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    /// Always a branch, or empty.
    pub id: Id,
    /// The node is 2^level cells wide.
    pub level: u32,
    /// The point at which its quarters meet: the corner of the south-east one.
    pub centre: Point,
}

impl Root {
    pub fn square(self) -> Rect {
        Rect::new(self.centre, 0, 0).grown(1 << (self.level - 1))
    }
}

impl Tree {
    pub const MIN_LEVEL: u32 = leaf::LEVEL + 1;
    /// Holds the whole coordinate range, from any centre inside it.
    const MAX_LEVEL: u32 = 64;

    pub fn new(forest: Forest, root: Root) -> Result<Self> {
        let mut tree = Self { forest, root, known_population: None };
        tree.set_root(root)?;
        Ok(tree)
    }

    /// The cells of `grid`: at least those inside `window`.
    pub fn from_grid(grid: &Grid, window: Rect) -> Result<Self> {
        let (mut forest, part) = (Forest::new(grid.budget())?, window.intersection(grid.area()));
        let side = grid.width().max(grid.height()).next_power_of_two().max(64) as i128;
        let square = Rect::new(Point::ORIGIN, side, side);
        let id = cut(&mut forest, grid, square, part)?;
        Self::new(forest, Root { id, level: side.ilog2(), centre: square.middle() })
    }

    /// The cells as a grid whose corner is that of `area`, which must hold them all.
    pub fn to_grid(&self, area: Rect) -> Result<Grid> {
        let mut grid = Grid::new(area, self.budget())?;
        self.for_each_leaf(&mut |corner, leaf| {
            let Point { x, y } = corner - area.corner();
            let (x, y, beyond_the_grid) = (x.max(0) as usize, y as isize, (-x).max(0) as u32);
            for (y, &row) in (y..).zip(leaf).filter(|&(_, &row)| row != 0) {
                grid.paint(x, y as usize, u64::from(row) >> beyond_the_grid);
            }
            Ok(())
        })?;
        Ok(grid)
    }

    /// A copy with only the nodes that the root reaches.
    pub fn try_clone(&self) -> Result<Self> {
        let mut forest = Forest::new(self.budget())?;
        let id = forest.import(&self.forest, self.root.id)?;
        Ok(Self { forest, root: Root { id, ..self.root }, ..*self })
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

    pub fn root(&self) -> Root {
        self.root
    }

    /// Moves every cell.
    pub fn translate(&mut self, by: Point) {
        self.root.centre = self.root.centre + by;
    }

    /// Makes a node of the forest the whole pattern. After an error the pattern is unchanged.
    ///
    /// Padding is removed, so that equal patterns about one centre have equal roots.
    pub fn set_root(&mut self, mut root: Root) -> Result<()> {
        while root.level > Self::MIN_LEVEL && self.forest.is_padded(root.id) {
            let (quad, level) = (self.forest.quad(root.id), root.level - 1);
            root = Root { id: self.forest.join(self.forest.centre(quad))?, level, ..root };
        }
        if root.level > Self::MAX_LEVEL {
            return Err(out_of_range());
        }
        (self.root, self.known_population) = (root, None);
        Ok(())
    }

    /// Visits every leaf that has a live cell, with its corner, as often as it occurs.
    pub fn for_each_leaf(&self, visit: &mut impl FnMut(Point, &Leaf) -> Result<()>) -> Result<()> {
        self.visit(self.root.id, self.root.square(), visit)
    }

    fn visit(
        &self,
        id: Id,
        square: Rect,
        visit: &mut impl FnMut(Point, &Leaf) -> Result<()>,
    ) -> Result<()> {
        self.budget().spend(cost::pattern::VISIT_NODE)?;
        if id.is_leaf() {
            return visit(square.corner(), &self.forest.leaf(id));
        }
        for (quarter, child) in self.forest.quad(id).into_iter().enumerate() {
            if !child.is_empty() {
                self.visit(child, square.quarter(quarter), visit)?;
            }
        }
        Ok(())
    }
}

/// The node for a `square` of `grid`, at least a word wide. It is empty if it misses `window`.
fn cut(forest: &mut Forest, grid: &Grid, square: Rect, window: Rect) -> Result<Id> {
    if square.intersection(window).is_empty() {
        return Ok(Id::EMPTY);
    }
    if square.width() > 64 {
        let quad = try_quad(|quarter| cut(forest, grid, square.quarter(quarter), window))?;
        return forest.join(quad);
    }
    grid.budget().spend(64 * cost::pattern::GRID_WORD)?;
    let first = square.top as usize * grid.words_per_row() + square.left as usize / 64;
    let mut rows = [0; 64];
    for (row, &word) in
        rows.iter_mut().zip(grid.words()[first..].iter().step_by(grid.words_per_row()))
    {
        *row = word;
    }
    if rows == [0; 64] {
        return Ok(Id::EMPTY);
    }
    grid.budget().spend(21 * cost::pattern::INTERN_NODE)?;
    let quad = try_quad(|outer| {
        let leaves = try_quad(|inner| {
            let (x, y) = (outer % 2 * 32 + inner % 2 * 16, outer / 2 * 32 + inner / 2 * 16);
            forest.add_leaf(std::array::from_fn(|row| (rows[y + row] >> x) as u16))
        })?;
        forest.join(leaves)
    })?;
    forest.join(quad)
}
