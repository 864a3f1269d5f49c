//! Building a tree from cells that come in any order.

use super::forest::{Forest, Id, try_quad};
use super::leaf::{self, Leaf};
use super::{Run, Tree};
use crate::budget::{Budget, Buffer, Map};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::{Point, Rect};

/// A longer run is drawn into the finished tree, at a cost that does not grow with its length.
const LONG_RUN: i128 = 1024;

pub struct TreeBuilder {
    /// By column and row, counted in leaves.
    leaves: Map<[i64; 2], Leaf>,
    long_runs: Buffer<Run>,
}

impl TreeBuilder {
    pub fn new(budget: &Budget) -> Self {
        Self { leaves: Map::new(budget), long_runs: Buffer::new(budget) }
    }

    pub fn add_run(&mut self, start: Point, length: i128) -> Result<()> {
        let Rect { left, right, .. } = Rect::new(start, length, 1).in_range()?;
        if length > LONG_RUN {
            return self.long_runs.push(Run { start, length });
        }
        for column in left >> leaf::LEVEL..=(right - 1) >> leaf::LEVEL {
            let x = column << leaf::LEVEL;
            self.add_leaf_row(column as i64, start.y as i64, leaf::span(left - x, right - x))?;
        }
        Ok(())
    }

    /// Adds cells to row `y` of the plane, in the leaf of the given column.
    pub(super) fn add_leaf_row(&mut self, column: i64, y: i64, bits: u16) -> Result<()> {
        if bits != 0 {
            self.leaves.get_or_default([column, y >> leaf::LEVEL])?[y as usize % leaf::SIDE] |=
                bits;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Tree> {
        let forest = Forest::new(self.long_runs.budget())?;
        let mut tree = Tree::new(forest, Id::EMPTY, Tree::MIN_LEVEL, Point::ORIGIN)?;
        tree.replace_leaves(self.leaves.iter().map(|(&place, &leaf)| (place, leaf)))?;
        for run in self.long_runs.iter() {
            while !tree.square().contains(Rect::new(run.start, run.length, 1)) {
                tree.pad()?;
            }
        }
        let square = tree.square();
        tree.root = draw(&mut tree.forest, tree.root, Id::EMPTY, square, &self.long_runs)?;
        Ok(tree)
    }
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
        let root = assemble(&mut self.forest, &mut placed, depth)?;
        self.set_root(root, leaf::LEVEL + depth)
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

/// Adds `runs` to a node. A run that crosses the whole node becomes a row of `stripes`, a node of
/// the same size. So the recursion follows a run only into the nodes that hold its two ends.
fn draw(forest: &mut Forest, id: Id, mut stripes: Id, square: Rect, runs: &[Run]) -> Result<Id> {
    let clipping = cost::pattern::CLIP_RUN * runs.len() as Work;
    forest.budget().spend(clipping + cost::pattern::INTERN_NODE)?;
    let mut ending = Buffer::new(forest.budget());
    for &run in runs {
        let part = Rect::new(run.start, run.length, 1).intersection(square);
        if !part.is_empty() && part.width() == square.width() {
            stripes = add_stripe(forest, stripes, square.width(), part.top - square.top)?;
        } else if !part.is_empty() {
            ending.push(run)?;
        }
    }
    if ending.is_empty() && (id.is_empty() || stripes.is_empty()) {
        return Ok(if id.is_empty() { stripes } else { id });
    }
    if square.width() == leaf::SIDE as i128 {
        let mut leaf: Leaf = std::array::from_fn(|y| forest.leaf(id)[y] | forest.leaf(stripes)[y]);
        for run in ending {
            let Point { x, y } = run.start - square.corner();
            leaf[y as usize] |= leaf::span(x, x + run.length);
        }
        return forest.add_leaf(leaf);
    }
    let (children, stripes) = (forest.quad(id), forest.quad(stripes));
    let quad = try_quad(|at| draw(forest, children[at], stripes[at], square.quarter(at), &ending))?;
    forest.join(quad)
}

/// Fills row `y` of a square whose rows are each all live or all dead.
fn add_stripe(forest: &mut Forest, stripes: Id, side: i128, y: i128) -> Result<Id> {
    forest.budget().spend(cost::pattern::ADD_STRIPE)?;
    if side == leaf::SIDE as i128 {
        let mut leaf = *forest.leaf(stripes);
        leaf[y as usize] = u16::MAX;
        return forest.add_leaf(leaf);
    }
    let (half, mut quad) = (side >> 1, forest.quad(stripes));
    let west = if y < half { 0 } else { 2 };
    let striped = add_stripe(forest, quad[west], half, y & (half - 1))?;
    quad[west..west + 2].fill(striped);
    forest.join(quad)
}
