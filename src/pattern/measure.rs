//! Measurements of a tree, in time that follows its different nodes, however often they occur.

use super::Tree;
use super::forest::{Forest, Id, Quad};
use super::leaf::{self, Leaf};
use crate::budget::Map;
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::Rect;

/// The fewest nodes that a value must take to compute, to be worth an entry in a map.
const WORTH_KEEPING: u32 = 16;

/// A computation from the leaves up. It finds a value for each leaf, and combines the values of a
/// branch's quarters. An empty node has the default value.
struct Fold<'a, T, L, B> {
    forest: &'a Forest,
    known: Map<Id, T>,
    /// The function that gives the value of a leaf.
    of_leaf: L,
    /// The function that gives the value of a branch, from its quarters' values and their level.
    of_branch: B,
}

/// The value of one node in a [`Fold`].
struct Folded<T> {
    value: T,
    /// How many nodes it would take to compute the value again.
    nodes: u32,
}

impl<T: Copy + Default, L: Fn(&Leaf) -> T, B: Fn([T; 4], u32) -> T> Fold<'_, T, L, B> {
    fn of(&mut self, id: Id, level: u32) -> Result<Folded<T>> {
        if id.is_leaf() {
            let value = (self.of_leaf)(&self.forest.leaf(id));
            return Ok(Folded { value, nodes: 1 });
        }
        if let Some(&value) = self.known.get(&id) {
            return Ok(Folded { value, nodes: 1 });
        }
        let mut quarters = [T::default(); 4];
        let mut nodes = 1;
        for (quarter, child) in quarters.iter_mut().zip(self.forest.quad(id)) {
            if !child.is_empty() {
                let folded = self.of(child, level - 1)?;
                *quarter = folded.value;
                nodes += folded.nodes;
            }
        }
        let value = (self.of_branch)(quarters, level - 1);
        if nodes < WORTH_KEEPING {
            return Ok(Folded { value, nodes });
        }
        self.forest.budget().spend(cost::pattern::VISIT_NODE * Work::from(nodes))?;
        self.known.insert(id, value)?;
        Ok(Folded { value, nodes: 1 })
    }
}

/// One side of a square.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Left,
    Top,
    Right,
    Bottom,
}

impl Side {
    /// The two of a square's quarters that lie along this side, and then the two others.
    fn near_and_far(self, [nw, ne, sw, se]: Quad) -> [[Id; 2]; 2] {
        match self {
            Self::Left => [[nw, sw], [ne, se]],
            Self::Top => [[nw, ne], [sw, se]],
            Self::Right => [[ne, se], [nw, sw]],
            Self::Bottom => [[sw, se], [nw, ne]],
        }
    }
}

/// A search for the *gap* between a node's live cells and one of its sides. The half along that
/// side decides the gap, unless it is empty, so few nodes are visited.
struct Gaps<'a> {
    forest: &'a Forest,
    known: Map<(Id, Side), u64>,
}

impl Gaps<'_> {
    /// The gap at one `side` of a node, which must not be empty.
    fn of(&mut self, id: Id, level: u32, side: Side) -> Result<u64> {
        self.forest.budget().spend(cost::pattern::VISIT_NODE)?;
        if id.is_leaf() {
            let bounds = leaf::bounds(&self.forest.leaf(id));
            let gap = match side {
                Side::Left => bounds.left,
                Side::Top => bounds.top,
                Side::Right => leaf::SIDE as i128 - bounds.right,
                Side::Bottom => leaf::SIDE as i128 - bounds.bottom,
            };
            return Ok(gap as u64);
        }
        let [near, far] = side.near_and_far(self.forest.quad(id));
        let is_near_empty = near == [Id::EMPTY; 2];
        let skipped = if is_near_empty { 1 << (level - 1) } else { 0 };
        let [one, other] = if is_near_empty { far } else { near };
        if one.is_empty() || other.is_empty() {
            let live = if one.is_empty() { other } else { one };
            return Ok(skipped + self.of(live, level - 1, side)?);
        }
        if let Some(&gap) = self.known.get(&(id, side)) {
            return Ok(gap);
        }
        let gap = skipped + self.of(one, level - 1, side)?.min(self.of(other, level - 1, side)?);
        self.known.insert((id, side), gap)?;
        Ok(gap)
    }
}

impl Tree {
    pub fn population(&self) -> Result<u128> {
        match self.known_population {
            Some(population) => Ok(population),
            None => self.sum(leaf::population),
        }
    }

    /// Adds up a count over all occurrences of leaves that have a live cell.
    pub fn sum(&self, count: impl Fn(&Leaf) -> u32) -> Result<u128> {
        let add = |counts: [u128; 4], _| counts.into_iter().fold(0, u128::saturating_add);
        self.fold(|leaf| count(leaf).into(), add)
    }

    /// The value of the root in a [`Fold`] with these two functions.
    pub(super) fn fold<T: Copy + Default>(
        &self,
        of_leaf: impl Fn(&Leaf) -> T,
        of_branch: impl Fn([T; 4], u32) -> T,
    ) -> Result<T> {
        let known = Map::new(self.budget());
        let mut fold = Fold { forest: &self.forest, known, of_leaf, of_branch };
        Ok(fold.of(self.root.id, self.root.level)?.value)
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
            }
            if id.is_leaf() {
                return Ok(leaf::bounds(&self.forest.leaf(id)).moved(square.corner()));
            }
            if let Some(bounds) = known.get(&id) {
                return Ok(bounds.moved(square.corner()));
            }
            let width = square.width();
            let mut gap = |side| gaps.of(id, width.ilog2(), side).map(i128::from);
            let bounds = Rect {
                left: gap(Side::Left)?,
                top: gap(Side::Top)?,
                right: width - gap(Side::Right)?,
                bottom: width - gap(Side::Bottom)?,
            };
            known.insert(id, bounds)?;
            Ok(bounds.moved(square.corner()))
        }
    }
}
