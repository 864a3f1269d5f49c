//! Building a tree from cells that come in any order.

use std::iter::successors;

use super::forest::{Forest, Id};
use super::leaf::{self, Leaf};
use super::{Root, Tree};
use crate::budget::{Budget, Buffer, Map};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::{Point, Rect};

/// Nodes are added this many at a time, so that their waits for memory overlap.
const BATCH: usize = 64;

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
        let (mut places, mut ids) = (Buffer::new(self.budget()), Buffer::new(self.budget()));
        let (mut batch, mut magnitudes, mut population) = (Vec::with_capacity(BATCH), 0, 0);
        let mut leaves = leaves.filter(|(_, leaf)| *leaf != leaf::EMPTY).peekable();
        while leaves.peek().is_some() {
            for (place, leaf) in leaves.by_ref().take(BATCH) {
                magnitudes |= place[0].max(!place[0]) | place[1].max(!place[1]);
                population += u128::from(leaf::population(&leaf));
                places.push(place)?;
                batch.push(leaf);
            }
            ids.extend_with(Id::EMPTY, batch.len())?;
            self.forest.add_leaves(&batch, &mut ids[places.len() - batch.len()..])?;
            batch.clear();
        }
        // The bits that a place needs, with its sign. The offset below makes all places unsigned.
        let depth = 65 - magnitudes.leading_zeros();
        let code = |place: [i64; 2]| morton_code(place.map(|at| (at + (1 << (depth - 1))) as u64));
        let mut nodes = Buffer::collect(places.into_iter().map(code).zip(ids), self.budget())?;
        self.budget().spend(cost::pattern::SORT_LEAF * nodes.len() as Work)?;
        nodes.sort_unstable_by_key(|&(code, _)| code);
        for _ in 0..depth {
            join_level(&mut self.forest, &mut nodes)?;
        }
        let id = nodes.first().map_or(Id::EMPTY, |&(_, id)| id);
        self.set_root(Root { id, level: leaf::LEVEL + depth, ..self.root })?;
        self.known_population = Some(population);
        Ok(())
    }
}

/// The bits of a column and a row in turn. In that order the quarters of any node are together.
fn morton_code([column, row]: [u64; 2]) -> u128 {
    let spread = |mut bits: u128| {
        for shift in [32, 16, 8, 4, 2, 1] {
            bits = (bits | bits << shift) & (u128::MAX / ((1 << shift) + 1));
        }
        bits
    };
    spread(column.into()) | spread(row.into()) << 1
}

/// Replaces `nodes`, which are sorted by their Morton codes, with their parents.
fn join_level(forest: &mut Forest, nodes: &mut Buffer<(u128, Id)>) -> Result<()> {
    let (mut read, mut written) = (0, 0);
    let (mut quads, mut ids) = ([[Id::EMPTY; 4]; BATCH], [Id::EMPTY; BATCH]);
    while read < nodes.len() {
        let mut count = 0;
        while count < BATCH && read < nodes.len() {
            let parent = nodes[read].0 >> 2;
            quads[count] = [Id::EMPTY; 4];
            while let Some(&(code, id)) = nodes.get(read).filter(|node| node.0 >> 2 == parent) {
                quads[count][code as usize % 4] = id;
                read += 1;
            }
            nodes[written + count].0 = parent;
            count += 1;
        }
        forest.join_all(&quads[..count], &mut ids[..count])?;
        nodes[written..][..count].iter_mut().zip(ids).for_each(|(node, id)| node.1 = id);
        written += count;
    }
    nodes.truncate(written);
    Ok(())
}
