//! Sets of live cells: a packed [`Grid`], or a [`Tree`] on the unbounded plane.

mod arena;
mod builder;
mod difference;
mod fingerprint;
mod forest;
mod grid;
pub mod leaf;
mod measure;
mod reshape;
mod row_builder;
mod runs;
mod soup;
mod tree;

pub use builder::TreeBuilder;
pub use difference::Snapshot;
pub use forest::{Forest, Id, Quad, try_quad};
pub use grid::{Grid, GridBuilder};
pub use row_builder::RowBuilder;
pub use tree::Tree;

use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::Rect;

/// Live cells in either form, for code that only reads them.
#[derive(Clone, Copy)]
pub enum Pattern<'a> {
    Grid(&'a Grid),
    Tree(&'a Tree),
}

impl<'a> Pattern<'a> {
    pub fn budget(self) -> &'a Budget {
        match self {
            Self::Grid(grid) => grid.budget(),
            Self::Tree(tree) => tree.budget(),
        }
    }

    pub fn population(self) -> Result<u128> {
        match self {
            Self::Grid(grid) => grid.population(),
            Self::Tree(tree) => tree.population(),
        }
    }

    /// The whole of a grid, or the bounding box of a tree's live cells.
    pub fn area(self) -> Result<Rect> {
        match self {
            Self::Grid(grid) => Ok(grid.area()),
            Self::Tree(tree) => tree.bounds(),
        }
    }

    /// The live cells inside `window`, where they are.
    pub fn crop(self, window: Rect) -> Result<Tree> {
        match self {
            Self::Grid(grid) => Tree::from_grid(grid, window)?.crop(window),
            Self::Tree(tree) => tree.crop(window),
        }
    }

    /// Equal for equal grids, and for trees that differ only in position. Unequal ones may collide.
    pub fn fingerprint(self) -> Result<u64> {
        match self {
            Self::Grid(grid) => grid.fingerprint(),
            Self::Tree(tree) => tree.fingerprint(),
        }
    }
}

#[cfg(test)]
mod tests;
