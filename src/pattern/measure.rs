//! Measurements of a tree, computed once for each different node, however often it occurs.

use super::Tree;
use super::forest::{Forest, Id, try_quad};
use super::leaf::{self, Leaf};
use crate::budget::Map;
use crate::error::Result;
use crate::geometry::{Point, Rect};

/// Computes a value for each leaf, and combines the values of a branch's quarters. An empty node
/// has the default value.
struct Fold<'a, T, L, B> {
    forest: &'a Forest,
    known: Map<Id, T>,
    of_leaf: L,
    /// Takes the quarters' values and their level.
    of_branch: B,
}

impl<'a, T: Copy + Default, L: Fn(&Leaf) -> T, B: Fn([T; 4], u32) -> T> Fold<'a, T, L, B> {
    fn new(forest: &'a Forest, of_leaf: L, of_branch: B) -> Self {
        Self { forest, known: Map::new(forest.budget()), of_leaf, of_branch }
    }

    fn of(&mut self, id: Id, level: u32) -> Result<T> {
        if id.is_empty() {
            return Ok(T::default());
        }
        if id.is_leaf() {
            return Ok((self.of_leaf)(&self.forest.leaf(id)));
        }
        if let Some(&value) = self.known.get(&id) {
            return Ok(value);
        }
        let quad = self.forest.quad(id);
        let quarters = try_quad(|quarter| self.of(quad[quarter], level - 1))?;
        let value = (self.of_branch)(quarters, level - 1);
        self.known.insert(id, value)?;
        Ok(value)
    }
}

impl Tree {
    pub fn population(&self) -> Result<u128> {
        self.sum(leaf::population)
    }

    /// Adds up a count over all occurrences of leaves that have a live cell.
    pub fn sum(&self, count: impl Fn(&Leaf) -> u32) -> Result<u128> {
        let add = |counts: [u128; 4], _| counts.into_iter().fold(0, u128::saturating_add);
        self.fold(|leaf| count(leaf).into(), add)
    }

    pub(super) fn fold<T: Copy + Default>(
        &self,
        of_leaf: impl Fn(&Leaf) -> T,
        of_branch: impl Fn([T; 4], u32) -> T,
    ) -> Result<T> {
        Fold::new(&self.forest, of_leaf, of_branch).of(self.root.id, self.root.level)
    }

    /// The bounding box of the live cells; all zero if there are none.
    pub fn bounds(&self) -> Result<Rect> {
        self.node_bounds()(self.root.id, self.root.square())
    }

    /// A function that gives the bounding box of any node, placed on a square.
    pub fn node_bounds(&self) -> impl FnMut(Id, Rect) -> Result<Rect> {
        let mut fold = Fold::new(&self.forest, leaf::bounds, |quarters: [Rect; 4], level| {
            let square = Rect::new(Point::ORIGIN, 2 << level, 2 << level);
            let placed =
                (0..4).map(|quarter| quarters[quarter].moved(square.quarter(quarter).corner()));
            placed.fold(Rect::default(), Rect::union)
        });
        move |id, square| {
            let bounds = fold.of(id, square.width().ilog2())?;
            Ok(if id.is_empty() { bounds } else { bounds.moved(square.corner()) })
        }
    }
}
