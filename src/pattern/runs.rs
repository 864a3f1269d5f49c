//! Live cells in reading order, as runs along rows.

use super::forest::Id;
use super::{Grid, Pattern, Tree, leaf};
use crate::budget::Buffer;
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::Point;

/// A row of adjacent live cells, from `start` rightward.
#[derive(Clone, Copy)]
pub struct Run {
    pub start: Point,
    pub length: i128,
}

impl Pattern<'_> {
    /// Visits every maximal run, by row and then by column.
    pub fn for_each_run(self, visit: impl FnMut(Run) -> Result<()>) -> Result<()> {
        let mut runs = Joiner { pending: None, visit };
        match self {
            Self::Grid(grid) => grid_runs(grid, &mut runs)?,
            Self::Tree(tree) => {
                let square = tree.root.square();
                let root = Repeat { x: square.left, id: tree.root.id, count: 1 };
                strip_runs(tree, &[root], square.top, tree.root.level, &mut runs)?;
            }
        }
        runs.flush()
    }
}

/// A filter before `visit`, which joins the runs that meet at the border of two words or leaves.
struct Joiner<F> {
    /// The latest run, which the next may yet extend.
    pending: Option<Run>,
    visit: F,
}

impl<F: FnMut(Run) -> Result<()>> Joiner<F> {
    fn add(&mut self, run: Run) -> Result<()> {
        if let Some(last) = &mut self.pending
            && last.start + Point::new(last.length, 0) == run.start
        {
            last.length += run.length;
            return Ok(());
        }
        self.flush()?;
        self.pending = Some(run);
        Ok(())
    }

    /// Visits the pending run, if there is one.
    fn flush(&mut self) -> Result<()> {
        match self.pending.take() {
            Some(run) => (self.visit)(run),
            None => Ok(()),
        }
    }

    /// Adds the runs of the cells from `corner` rightward that are set in `bits`.
    fn add_bits(&mut self, corner: Point, mut bits: u64) -> Result<()> {
        while bits != 0 {
            let x = bits.trailing_zeros();
            let length = (bits >> x).trailing_ones();
            self.add(Run { start: corner + Point::new(x.into(), 0), length: length.into() })?;
            bits &= u64::MAX.unbounded_shl(x + length);
        }
        Ok(())
    }
}

/// Adds the runs of a grid.
fn grid_runs(grid: &Grid, runs: &mut Joiner<impl FnMut(Run) -> Result<()>>) -> Result<()> {
    for (y, row) in (0..).zip(grid.words().chunks(grid.words_per_row().max(1))) {
        grid.budget().spend(cost::pattern::GRID_WORD * row.len() as Work)?;
        for (at, &word) in (0..).zip(row) {
            runs.add_bits(Point::new(64 * at, y), word)?;
        }
    }
    Ok(())
}

/// One node, `count` times side by side. A line of 10^12 cells is thus a single item.
#[derive(Clone, Copy)]
struct Repeat {
    x: i128,
    id: Id,
    count: i128,
}

/// Adds the runs of a row of nodes of one level: those in all their upper halves, and then those in
/// all their lower halves.
fn strip_runs(
    tree: &Tree,
    strip: &[Repeat],
    top: i128,
    level: u32,
    runs: &mut Joiner<impl FnMut(Run) -> Result<()>>,
) -> Result<()> {
    if strip.is_empty() {
        return Ok(());
    }
    let nodes = strip.len() as Work;
    tree.budget().spend(cost::pattern::SPLIT_STRIP + cost::pattern::SPLIT_NODE * nodes)?;
    if level == leaf::LEVEL {
        return leaf_runs(tree, strip, top, runs);
    }
    let side = 1 << (level - 1);
    let mut halves = Buffer::<Repeat>::new(tree.budget());
    for half in 0..2 {
        halves.clear();
        for &Repeat { x, id, count } in strip {
            let pair = &tree.forest.quad(id)[2 * half..][..2];
            if pair[0] == pair[1] {
                append(&mut halves, Repeat { x, id: pair[0], count: 2 * count }, side)?;
                continue;
            }
            for at in 0..2 * count {
                let id = pair[at as usize % 2];
                append(&mut halves, Repeat { x: x + at * side, id, count: 1 }, side)?;
            }
        }
        strip_runs(tree, &halves, top + half as i128 * side, level - 1, runs)?;
    }
    Ok(())
}

/// Appends to a strip of nodes that are `side` cells wide. It leaves out an empty node, and joins
/// a repeat to the last one if it continues that.
#[inline]
fn append(strip: &mut Buffer<Repeat>, repeat: Repeat, side: i128) -> Result<()> {
    if repeat.id.is_empty() {
        return Ok(());
    }
    if let Some(last) = strip.last_mut()
        && last.id == repeat.id
        && last.x + last.count * side == repeat.x
    {
        last.count += repeat.count;
        return Ok(());
    }
    strip.push(repeat)
}

/// Adds the runs of a row of leaves.
fn leaf_runs(
    tree: &Tree,
    strip: &[Repeat],
    top: i128,
    runs: &mut Joiner<impl FnMut(Run) -> Result<()>>,
) -> Result<()> {
    let side = leaf::SIDE as i128;
    for row in 0..leaf::SIDE {
        for &Repeat { x, id, count } in strip {
            let start = Point::new(x, top + row as i128);
            match tree.forest.leaf(id)[row] {
                0 => {}
                u16::MAX => runs.add(Run { start, length: count * side })?,
                bits => {
                    for at in 0..count {
                        runs.add_bits(start + Point::new(at * side, 0), bits.into())?;
                    }
                }
            }
        }
    }
    Ok(())
}
