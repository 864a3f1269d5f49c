//! Measurements of a tree, in time that follows its different nodes, however often they occur.

use super::Tree;
use super::forest::{Forest, Id, try_quad};
use super::leaf::{self, Leaf};
use crate::budget::Map;
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::Rect;

/// A value that took fewer nodes to compute is not worth an entry in a map.
const WORTH_KEEPING: u32 = 16;

/// Computes a value for each leaf, and combines the values of a branch's quarters. An empty node
/// has the default value.
struct Fold<'a, T, L, B> {
    forest: &'a Forest,
    known: Map<Id, T>,
    of_leaf: L,
    /// Takes the quarters' values and their level.
    of_branch: B,
}

impl<T: Copy + Default, L: Fn(&Leaf) -> T, B: Fn([T; 4], u32) -> T> Fold<'_, T, L, B> {
    /// The value of a node, and how many nodes it would take to compute again.
    fn of(&mut self, id: Id, level: u32) -> Result<(T, u32)> {
        if id.is_leaf() {
            return Ok(((self.of_leaf)(&self.forest.leaf(id)), 1));
        }
        if let Some(&value) = self.known.get(&id) {
            return Ok((value, 1));
        }
        let (mut quarters, mut nodes) = ([T::default(); 4], 1);
        for (quarter, child) in quarters.iter_mut().zip(self.forest.quad(id)) {
            if !child.is_empty() {
                let (value, more) = self.of(child, level - 1)?;
                (*quarter, nodes) = (value, nodes + more);
            }
        }
        let value = (self.of_branch)(quarters, level - 1);
        if nodes < WORTH_KEEPING {
            return Ok((value, nodes));
        }
        self.forest.budget().spend(cost::pattern::VISIT_NODE * Work::from(nodes))?;
        self.known.insert(id, value).map(|()| (value, 1))
    }
}

/// Finds how far a node's live cells are from one of its sides. That side's half decides it, unless
/// it is empty, so few nodes are visited.
struct Gaps<'a> {
    forest: &'a Forest,
    known: Map<(Id, u8), u64>,
}

impl Gaps<'_> {
    /// For the left, top, right and bottom side: the quarters along it.
    const HALVES: [[usize; 2]; 4] = [[0, 2], [0, 1], [1, 3], [2, 3]];

    /// The node is not empty.
    fn of(&mut self, id: Id, level: u32, side: usize) -> Result<u64> {
        self.forest.budget().spend(cost::pattern::VISIT_NODE)?;
        if id.is_leaf() {
            let (Rect { left, top, right, bottom }, end) =
                (leaf::bounds(&self.forest.leaf(id)), leaf::SIDE as i128);
            return Ok([left, top, end - right, end - bottom][side] as u64);
        }
        let half = |side: usize| Self::HALVES[side].map(|quarter| self.forest.quad(id)[quarter]);
        let (before, [one, other]) = match half(side) {
            [Id::EMPTY, Id::EMPTY] => (1 << (level - 1), half(side ^ 2)),
            near => (0, near),
        };
        if one.is_empty() || other.is_empty() {
            return Ok(before + self.of(if one.is_empty() { other } else { one }, level - 1, side)?);
        }
        if let Some(&gap) = self.known.get(&(id, side as u8)) {
            return Ok(gap);
        }
        let gap = before + self.of(one, level - 1, side)?.min(self.of(other, level - 1, side)?);
        self.known.insert((id, side as u8), gap).map(|()| gap)
    }
}

impl Tree {
    pub fn population(&self) -> Result<u128> {
        self.known_population.map_or_else(|| self.sum(leaf::population), Ok)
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
        let (forest, known) = (&self.forest, Map::new(self.budget()));
        Ok(Fold { forest, known, of_leaf, of_branch }.of(self.root.id, self.root.level)?.0)
    }

    /// The bounding box of the live cells; all zero if there are none.
    pub fn bounds(&self) -> Result<Rect> {
        self.node_bounds()(self.root.id, self.root.square())
    }

    /// A function that gives the bounding box of any node, placed on a square.
    pub fn node_bounds(&self) -> impl FnMut(Id, Rect) -> Result<Rect> {
        let mut gaps = Gaps { forest: &self.forest, known: Map::new(self.budget()) };
        let mut known = Map::<Id, Rect>::new(self.budget());
        move |id, square| {
            if id.is_empty() {
                return Ok(Rect::default());
            } else if id.is_leaf() {
                return Ok(leaf::bounds(&self.forest.leaf(id)).moved(square.corner()));
            } else if let Some(bounds) = known.get(&id) {
                return Ok(bounds.moved(square.corner()));
            }
            let side = square.width();
            let [left, top, right, bottom] =
                try_quad(|at| gaps.of(id, side.ilog2(), at).map(i128::from))?;
            let bounds = Rect { left, top, right: side - right, bottom: side - bottom };
            known.insert(id, bounds).map(|()| bounds.moved(square.corner()))
        }
    }
}
