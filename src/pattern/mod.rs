//! Sets of live cells: a packed [`Grid`], or a [`Tree`] on the unbounded plane.

mod arena;
mod builder;
mod collection;
mod combine;
mod difference;
mod fingerprint;
mod forest;
mod grid;
mod hashsoup;
mod interner;
pub mod leaf;
mod measure;
mod reshape;
mod row_builder;
mod runs;
mod soup;
mod stack;
mod tree;

// `arena` takes its atomics and its hasher from here, so that `races` can build it with others.
use std::sync::atomic;

use foldhash::fast::RandomState as Hashing;

pub use builder::TreeBuilder;
pub use collection::{Marks, Survivors};
pub use difference::Snapshot;
pub use forest::{Forest, Id, Quad, try_quad};
pub use grid::{Grid, GridBuilder};
pub use hashsoup::{Hashsoup, Symmetry};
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

    /// A hash of the cells, as seen from `corner`. Patterns that look the same from their corners
    /// have the same hash, and others rarely do.
    pub fn fingerprint(self, corner: Point) -> Result<u64> {
        match self {
            Self::Grid(grid) => Ok(fingerprint::moved(grid.fingerprint()?, -corner)),
            Self::Tree(tree) => {
                let offset = tree.root.square().corner() - corner;
                Ok(fingerprint::moved(tree.fingerprint()?, offset))
            }
        }
    }

    /// Whether both have the same cells in the same places. Two grids must have one size.
    pub fn equals(self, other: Pattern) -> Result<bool> {
        if let (Self::Grid(own), Pattern::Grid(other)) = (self, other) {
            return Ok(own.words() == other.words());
        }
        if self.population()? != other.population()? {
            return Ok(false);
        }
        let only_here = self.without(other)?;
        Ok(only_here.pattern().population()? == 0)
    }
}

#[cfg(test)]
mod races;
#[cfg(test)]
mod tests;
