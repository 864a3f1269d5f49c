//! Sets of live cells: a packed [`Grid`], or a [`Tree`] on the unbounded plane.

mod arena;
mod builder;
mod collection;
mod combine;
mod difference;
mod fingerprint;
mod forest;
mod grid;
mod interner;
pub mod leaf;
mod measure;
mod reshape;
mod row_builder;
mod runs;
mod soup;
mod stack;
mod tree;

// `races` builds `arena` once more, with others in the place of these two.
use std::sync::atomic;

use foldhash::fast::RandomState as Hashing;

pub use builder::TreeBuilder;
pub use collection::{Marks, Survivors};
pub use difference::Snapshot;
pub use forest::{Forest, Id, Quad, try_quad};
pub use grid::{Grid, GridBuilder};
pub use interner::{Full, Interner};
pub use row_builder::RowBuilder;
pub use soup::Soup;
pub use stack::{PackedCells, Stack, index_in};
pub use tree::{Root, Tree};

use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Point, Rect};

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

    /// Equal for patterns that look the same from their `corner`. Others may collide.
    pub fn fingerprint(self, corner: Point) -> Result<u64> {
        match self {
            Self::Grid(grid) => Ok(fingerprint::moved(grid.fingerprint()?, -corner)),
            Self::Tree(tree) => {
                Ok(fingerprint::moved(tree.fingerprint()?, tree.root.square().corner() - corner))
            }
        }
    }

    /// Whether both have the same cells in the same places. Two grids must have one size.
    pub fn equals(self, other: Pattern) -> Result<bool> {
        match (self, other) {
            (Self::Grid(own), Pattern::Grid(other)) => Ok(own.words() == other.words()),
            _ => Ok(self.population()? == other.population()?
                && self.without(other)?.pattern().population()? == 0),
        }
    }
}

#[cfg(test)]
mod races;
#[cfg(test)]
mod tests;
