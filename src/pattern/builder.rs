//! Building a tree from cells that come in any order.

use super::forest::{Forest, Id};
use super::leaf::{self, Leaf};
use super::{Root, Tree};
use crate::budget::{Budget, Buffer, Map};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::{Point, Rect};

/// Nodes are added this many at a time, so that their waits for memory overlap.
const BATCH: usize = 64;

/// A tree that is being read. Cells may be added in any order, and more than once.
pub struct TreeBuilder {
    /// The leaves so far, by column and row, counted in leaves.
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
        for_each_leaf_row(start, bits, |column, bits| {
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

/// Cuts the `bits` from `start` rightward at the borders of leaves. Visits each piece that has a
/// live cell, with its leaf's column. It fails at once if any live cell is out of range.
#[inline]
pub(super) fn for_each_leaf_row(
    start: Point,
    bits: u64,
    mut visit: impl FnMut(i64, u16) -> Result<()>,
) -> Result<()> {
    let first = bits.trailing_zeros();
    let end = u64::BITS - bits.leading_zeros();
    let live_cells = Rect { left: start.x + i128::from(first), ..Rect::new(start, end.into(), 1) };
    live_cells.in_range()?;
    let mut column = (start.x >> leaf::LEVEL) as i64;
    let mut rest = u128::from(bits) << (start.x as usize % leaf::SIDE);
    while rest != 0 {
        let piece = rest as u16;
        if piece != 0 {
            visit(column, piece)?;
        }
        rest >>= leaf::SIDE;
        column += 1;
    }
    Ok(())
}

/// A node, and its place among the nodes of its level.
#[derive(Clone, Copy)]
struct PlacedNode {
    /// The [`morton_code`] of its column and row.
    code: u128,
    id: Id,
}

impl Tree {
    /// Makes `leaves` the whole pattern. Each comes with its column and row, counted in leaves from
    /// the centre, and no two may have the same.
    pub fn replace_leaves(&mut self, leaves: impl Iterator<Item = ([i64; 2], Leaf)>) -> Result<()> {
        let mut places = Buffer::new(self.budget());
        let mut ids = Buffer::new(self.budget());
        let mut batch = Vec::with_capacity(BATCH);
        // The union of the bits in the magnitudes of all the columns and rows.
        let mut magnitudes = 0;
        let mut population = 0;
        let mut leaves = leaves.filter(|(_, leaf)| *leaf != leaf::EMPTY).peekable();
        while leaves.peek().is_some() {
            for ([column, row], leaf) in leaves.by_ref().take(BATCH) {
                magnitudes |= column.max(!column) | row.max(!row);
                population += u128::from(leaf::population(&leaf));
                places.push([column, row])?;
                batch.push(leaf);
            }
            ids.extend_with(Id::EMPTY, batch.len())?;
            self.forest.add_leaves(&batch, &mut ids[places.len() - batch.len()..])?;
            batch.clear();
        }

        // The levels above the leaves: one for each bit of a column or a row, with its sign.
        let depth = 65 - magnitudes.leading_zeros();
        let from_corner = |from_centre: i64| (from_centre + (1 << (depth - 1))) as u64;
        let nodes = places
            .into_iter()
            .zip(ids)
            .map(|(place, id)| PlacedNode { code: morton_code(place.map(from_corner)), id });
        let mut nodes = Buffer::collect(nodes, self.budget())?;
        self.budget().spend(cost::pattern::SORT_LEAF * nodes.len() as Work)?;
        nodes.sort_unstable_by_key(|node| node.code);
        for _ in 0..depth {
            join_level(&mut self.forest, &mut nodes)?;
        }
        let id = nodes.first().map_or(Id::EMPTY, |node| node.id);
        self.set_root(Root { id, level: leaf::LEVEL + depth, ..self.root })?;
        self.known_population = Some(population);
        Ok(())
    }
}

/// The Morton code of a place: the bits of its column and its row in turn. When nodes are sorted by
/// that code, the four children of any branch are together.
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
fn join_level(forest: &mut Forest, nodes: &mut Buffer<PlacedNode>) -> Result<()> {
    let mut read = 0;
    let mut written = 0;
    let mut quads = [[Id::EMPTY; 4]; BATCH];
    let mut ids = [Id::EMPTY; BATCH];
    while read < nodes.len() {
        let mut count = 0;
        while count < BATCH && read < nodes.len() {
            let parent = nodes[read].code >> 2;
            quads[count] = [Id::EMPTY; 4];
            while let Some(child) = nodes.get(read)
                && child.code >> 2 == parent
            {
                quads[count][child.code as usize % 4] = child.id;
                read += 1;
            }
            nodes[written + count].code = parent;
            count += 1;
        }
        forest.join_all(&quads[..count], &mut ids[..count])?;
        for (node, id) in nodes[written..][..count].iter_mut().zip(ids) {
            node.id = id;
        }
        written += count;
    }
    nodes.truncate(written);
    Ok(())
}
