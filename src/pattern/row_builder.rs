//! Building a tree from cells that come in reading order.
//!
//! Sixteen rows of cells merge into a row of leaves, and two rows of nodes into a row of their
//! parents. The middle of a run stays one span throughout, however long it is.

use super::builder::for_each_leaf_row;
use super::forest::{Forest, Id};
use super::{Root, Tree, leaf};
use crate::bits;
use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::{Point, Rect};

/// A tree that is being read. Cells must be added by row and then by column, and none twice.
pub struct RowBuilder {
    forest: Forest,
    /// The cells of the latest row of leaves. Columns are counted in leaves, and rows in cells.
    strip: Buffer<Span<u16>>,
    /// The leaves of all the earlier rows. Both columns and rows are counted in leaves.
    leaves: Buffer<Span<Id>>,
}

/// One value in each column of row `y` from `left` up to `right`. Lists of spans are in reading
/// order, and leave out what is dead.
#[derive(Clone, Copy)]
struct Span<T> {
    y: i64,
    left: i64,
    right: i64,
    value: T,
}

impl RowBuilder {
    pub fn new(budget: &Budget) -> Result<Self> {
        let forest = Forest::new(budget)?;
        Ok(Self { forest, strip: Buffer::new(budget), leaves: Buffer::new(budget) })
    }

    /// Adds the cells from `start` rightward that are set in `bits`.
    pub fn add_bits(&mut self, start: Point, bits: u64) -> Result<()> {
        for_each_leaf_row(start, bits, |left, value| {
            self.add(Span { y: start.y as i64, left, right: left + 1, value })
        })
    }

    /// Adds `length` live cells, from `start` rightward.
    pub fn add_run(&mut self, start: Point, length: i128) -> Result<()> {
        let run = Rect::new(start, length, 1).in_range()?;
        let first = run.left >> leaf::LEVEL;
        let last = (run.right - 1) >> leaf::LEVEL;
        // Only the leaves at its two ends can be partly covered.
        let parts = [first..first + 1, first + 1..last, last.max(first + 1)..last + 1];
        for columns in parts {
            if columns.is_empty() {
                continue;
            }
            let x = columns.start << leaf::LEVEL;
            self.add(Span {
                y: start.y as i64,
                left: columns.start as i64,
                right: columns.end as i64,
                value: bits::span(run.left - x, run.right - x) as u16,
            })?;
        }
        Ok(())
    }

    /// Appends a span to the strip. One that belongs to a later row of leaves starts a new strip.
    #[inline]
    fn add(&mut self, span: Span<u16>) -> Result<()> {
        match self.strip.last_mut() {
            Some(last) if (last.y, last.left) == (span.y, span.left) => {
                last.value |= span.value;
                return Ok(());
            }
            Some(last) if last.y >> leaf::LEVEL != span.y >> leaf::LEVEL => self.end_strip()?,
            _ => {}
        }
        self.strip.push(span)
    }

    /// Turns the strip into a row of leaves.
    fn end_strip(&mut self) -> Result<()> {
        let add_leaf = |leaf| self.forest.add_leaf(leaf);
        merge::<_, { leaf::SIDE }, 1>(&self.strip, &mut self.leaves, add_leaf)?;
        self.strip.clear();
        Ok(())
    }

    pub fn finish(mut self) -> Result<Tree> {
        self.end_strip()?;
        let Self { mut forest, leaves: mut nodes, .. } = self;
        let mut parents = Buffer::new(forest.budget());
        let mut level = leaf::LEVEL;
        // The root is made of the four nodes that meet at the origin.
        let is_in_root =
            |span: &Span<Id>| (-1..=0).contains(&span.y) && -1 <= span.left && span.right <= 1;
        while !nodes.iter().all(is_in_root) {
            parents.clear();
            merge::<_, 4, 2>(&nodes, &mut parents, |quad| forest.join(quad))?;
            std::mem::swap(&mut nodes, &mut parents);
            level += 1;
        }
        let mut quad = [Id::EMPTY; 4];
        for Span { y, left, right, value } in nodes {
            for x in left..right {
                quad[(2 * (y + 1) + x + 1) as usize] = value;
            }
        }
        let id = forest.join(quad)?;
        Tree::new(forest, Root { id, level: level + 1, centre: Point::ORIGIN })
    }
}

/// Cuts the plane of `spans` into blocks, and appends the node that `intern` makes of each to
/// `nodes`.
///
/// A block has `PARTS` values, `WIDTH` to a row. A stretch of equal blocks is interned once.
fn merge<T: Copy + Default, const PARTS: usize, const WIDTH: usize>(
    spans: &[Span<T>],
    nodes: &mut Buffer<Span<Id>>,
    mut intern: impl FnMut([T; PARTS]) -> Result<Id>,
) -> Result<()> {
    let width = WIDTH as i64;
    let height = (PARTS / WIDTH) as i64;
    for (y, strip) in strips(spans, height) {
        // One cursor for each part of a block.
        let mut cursors = [Cursor(&[]); PARTS];
        // The column of the next block, counted in blocks.
        let mut left = i64::MAX;
        for (row, spans) in strips(strip, 1) {
            cursors[row.rem_euclid(height) as usize * WIDTH..][..WIDTH].fill(Cursor(spans));
            left = left.min(spans[0].left.div_euclid(width));
        }
        loop {
            // The first column in which any part may have another value.
            let mut change = i64::MAX;
            let block = std::array::from_fn(|part| {
                let (value, end) = cursors[part].advance(left * width + (part % WIDTH) as i64);
                change = change.min(end);
                value
            });
            let reading = cost::pattern::READ_SPAN * PARTS as Work;
            nodes.budget().spend(reading + cost::pattern::INTERN_NODE)?;
            let value = intern(block)?;
            let right = change.div_euclid(width).max(left + 1);
            if !value.is_empty() {
                nodes.push(Span { y, left, right, value })?;
            } else if change == i64::MAX {
                break;
            }
            left = right;
        }
    }
    Ok(())
}

/// The spans of each strip of `height` rows that has any, with the strip's number.
fn strips<T>(mut spans: &[Span<T>], height: i64) -> impl Iterator<Item = (i64, &[Span<T>])> {
    std::iter::from_fn(move || {
        let number = spans.first()?.y.div_euclid(height);
        let length = spans.partition_point(|span| span.y < (number + 1) * height);
        Some((number, spans.split_off(..length)?))
    })
}

/// The spans of one row that are still ahead.
#[derive(Clone, Copy)]
struct Cursor<'a, T>(&'a [Span<T>]);

impl<T: Copy + Default> Cursor<'_, T> {
    /// Moves on to column `x`. Returns the value there, and the first column that may have another.
    #[inline]
    fn advance(&mut self, x: i64) -> (T, i64) {
        while let [span, rest @ ..] = self.0 {
            if x < span.left {
                return (T::default(), span.left);
            }
            if x < span.right {
                return (span.value, span.right);
            }
            self.0 = rest;
        }
        (T::default(), i64::MAX)
    }
}
