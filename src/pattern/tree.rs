//! A finite pattern on the unbounded plane, as a quadtree.

use super::Grid;
use super::forest::{Forest, Id, try_quad};
use super::leaf::{self, Leaf};
use crate::budget::Budget;
use crate::cost;
use crate::error::Result;
use crate::geometry::{Point, Rect, out_of_range};

/// A pattern as a quadtree: a root, and the forest that holds its nodes.
pub struct Tree {
    pub(super) forest: Forest,
    pub(super) root: Root,
    /// The population, if it was counted as the leaves were added. A new root clears it.
    pub(super) known_population: Option<u128>,
}

/// A node at a place on the plane, with only dead cells beyond it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    /// The node, which is always a branch or empty.
    pub id: Id,
    /// The node is 2^level cells wide.
    pub level: u32,
    /// The point at which its quarters meet: the corner of the south-east one.
    pub centre: Point,
}

impl Root {
    /// The cells that the node covers.
    pub fn square(self) -> Rect {
        Rect::new(self.centre, 0, 0).grown(1 << (self.level - 1))
    }
}

impl Tree {
    /// The level of the smallest root: a branch of four leaves.
    pub const MIN_LEVEL: u32 = leaf::LEVEL + 1;
    /// The level of the largest root. It holds the whole coordinate range, from any centre inside
    /// it.
    const MAX_LEVEL: u32 = 64;

    pub fn new(forest: Forest, root: Root) -> Result<Self> {
        let mut tree = Self { forest, root, known_population: None };
        tree.set_root(root)?;
        Ok(tree)
    }

    /// A tree with the cells of `grid` that are inside `window`, and perhaps some more near it.
    pub fn from_grid(grid: &Grid, window: Rect) -> Result<Self> {
        let mut forest = Forest::new(grid.budget())?;
        let part = window.intersection(grid.area());
        let side = grid.width().max(grid.height()).next_power_of_two().max(64) as i128;
        let square = Rect::new(Point::ORIGIN, side, side);
        let id = cut(&mut forest, grid, square, part)?;
        Self::new(forest, Root { id, level: side.ilog2(), centre: square.middle() })
    }

    /// The cells as a grid whose corner is that of `area`, which must hold them all.
    pub fn to_grid(&self, area: Rect) -> Result<Grid> {
        let mut grid = Grid::new(area, self.budget())?;
        self.for_each_leaf(&mut |corner, leaf| {
            // A leaf may start above or left of the grid, but its cells there are dead.
            let corner = corner - area.corner();
            let x = corner.x.max(0) as usize;
            let columns_outside = (-corner.x).max(0) as u32;
            for (y, &row) in (corner.y as isize..).zip(leaf) {
                if row != 0 {
                    grid.paint(x, y as usize, u64::from(row) >> columns_outside);
                }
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

    /// The forest, for adding nodes to. That does not change the pattern.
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
            let middle = self.forest.centre(self.forest.quad(root.id));
            root.id = self.forest.join(middle)?;
            root.level -= 1;
        }
        if root.level > Self::MAX_LEVEL {
            return Err(out_of_range());
        }
        self.root = root;
        self.known_population = None;
        Ok(())
    }

    /// Visits every leaf that has a live cell, with its corner, as often as it occurs.
    pub fn for_each_leaf(&self, visit: &mut impl FnMut(Point, &Leaf) -> Result<()>) -> Result<()> {
        self.visit(self.root.id, self.root.square(), visit)
    }

    /// The recursion of [`Self::for_each_leaf`], for a node that lies on `square`.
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
    let word_column = grid.words()[first..].iter().step_by(grid.words_per_row());
    for (row, &word) in rows.iter_mut().zip(word_column) {
        *row = word;
    }
    if rows == [0; 64] {
        return Ok(Id::EMPTY);
    }
    // The square has sixteen leaves, in four branches, in one.
    grid.budget().spend(21 * cost::pattern::INTERN_NODE)?;
    let quad = try_quad(|outer| {
        let leaves = try_quad(|inner| {
            let x = outer % 2 * 32 + inner % 2 * 16;
            let y = outer / 2 * 32 + inner / 2 * 16;
            forest.add_leaf(std::array::from_fn(|row| (rows[y + row] >> x) as u16))
        })?;
        forest.join(leaves)
    })?;
    forest.join(quad)
}
