//! Building a tree from cells that come in any order.

use std::iter::successors;

use super::forest::{Forest, Id, try_quad};
use super::leaf::{self, Leaf};
use super::{Root, Tree};
use crate::budget::{Budget, Buffer, Map};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::{Point, Rect};

pub struct TreeBuilder {
    /// By column and row, counted in leaves.
    leaves: Map<[i64; 2], Leaf>,
    budget: Budget,
}

impl TreeBuilder {
    pub fn new(budget: &Budget) -> Self {
        Self { leaves: Map::new(budget), budget: budget.clone() }
    }

    pub fn add_cell(&mut self, cell: Point) -> Result<()> {
        self.add_bits(cell, 1)
    }

    /// Adds the cells from `start` rightward that are set in `bits`.
    #[inline]
    pub fn add_bits(&mut self, start: Point, bits: u64) -> Result<()> {
        let y = start.y as i64;
        leaf_rows(start, bits)?.try_for_each(|(column, bits)| {
            let leaf = self.leaves.get_or_default([column, y >> leaf::LEVEL])?;
            leaf[y as usize % leaf::SIDE] |= bits;
            Ok(())
        })
    }

    pub fn finish(self) -> Result<Tree> {
        let root = Root { id: Id::EMPTY, level: Tree::MIN_LEVEL, centre: Point::ORIGIN };
        let mut tree = Tree::new(Forest::new(&self.budget)?, root)?;
        tree.replace_leaves(self.leaves.iter().map(|(&place, &leaf)| (place, leaf)))?;
        Ok(tree)
    }
}

/// Cuts the `bits` from `start` rightward at the borders of leaves. Gives each piece that has a live
/// cell with its leaf's column, or fails if a live cell is out of range.
#[inline]
pub(super) fn leaf_rows(start: Point, bits: u64) -> Result<impl Iterator<Item = (i64, u16)>> {
    let (first, end) = (bits.trailing_zeros(), u64::BITS - bits.leading_zeros());
    Rect { left: start.x + i128::from(first), ..Rect::new(start, end.into(), 1) }.in_range()?;
    let aligned = u128::from(bits) << (start.x as usize % leaf::SIDE);
    let rests = successors(Some(aligned), |rest| Some(rest >> leaf::SIDE));
    let pieces = rests.take_while(|&rest| rest != 0).map(|rest| rest as u16);
    let column = (start.x >> leaf::LEVEL) as i64;
    Ok(pieces
        .zip(0..)
        .filter(|&(piece, _)| piece != 0)
        .map(move |(piece, at)| (column + at, piece)))
}

impl Tree {
    /// Makes `leaves` the whole pattern. Each comes with its column and row, counted in leaves from
    /// the centre, and no two may have the same.
    pub fn replace_leaves(&mut self, leaves: impl Iterator<Item = ([i64; 2], Leaf)>) -> Result<()> {
        let mut placed = Buffer::new(self.budget());
        let mut magnitudes = 0;
        for (place, leaf) in leaves.filter(|(_, leaf)| *leaf != leaf::EMPTY) {
            self.budget().spend(cost::pattern::INTERN_NODE)?;
            placed.push((place, self.forest.add_leaf(leaf)?))?;
            magnitudes |= place[0].max(!place[0]) | place[1].max(!place[1]);
        }
        // The bits that a place needs, with its sign. The offset below makes all places unsigned.
        let depth = 65 - magnitudes.leading_zeros();
        for (place, _) in placed.iter_mut() {
            *place = place.map(|at| at + (1 << (depth - 1)));
        }
        let id = assemble(&mut self.forest, &mut placed, depth)?;
        self.set_root(Root { id, level: leaf::LEVEL + depth, ..self.root })
    }
}

/// Builds a node `depth` levels above its leaves. Bit `depth - 1` of a place picks its quarter.
fn assemble(forest: &mut Forest, leaves: &mut [([i64; 2], Id)], depth: u32) -> Result<Id> {
    if depth == 0 || leaves.is_empty() {
        return Ok(leaves.first().map_or(Id::EMPTY, |&(_, id)| id));
    }
    let partitioning = cost::pattern::PARTITION_LEAF * leaves.len() as Work;
    forest.budget().spend(partitioning + cost::pattern::INTERN_NODE)?;
    let split = |leaves: &mut [([i64; 2], Id)], axis: usize| {
        let mut low = 0;
        for at in 0..leaves.len() {
            leaves.swap(low, at);
            low += usize::from(leaves[low].0[axis] >> (depth - 1) & 1 == 0);
        }
        low
    };
    let south = split(leaves, 1);
    let (north_east, south_east) = (split(&mut leaves[..south], 0), split(&mut leaves[south..], 0));
    let starts = [0, north_east, south, south + south_east, leaves.len()];
    let quad = try_quad(|at| assemble(forest, &mut leaves[starts[at]..starts[at + 1]], depth - 1))?;
    forest.join(quad)
}
