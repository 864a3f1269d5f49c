//! Live cells in reading order, as runs along rows.

use super::forest::Id;
use super::{Grid, Pattern, Tree, leaf};
use crate::budget::Buffer;
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::Point;

/// Live cells from `start` rightward.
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
        runs.pending.map_or(Ok(()), runs.visit)
    }
}

/// Joins the runs that meet at the border of two words or leaves.
struct Joiner<F> {
    pending: Option<Run>,
    visit: F,
}

impl<F: FnMut(Run) -> Result<()>> Joiner<F> {
    fn add(&mut self, run: Run) -> Result<()> {
        match &mut self.pending {
            Some(last) if last.start + Point::new(last.length, 0) == run.start => {
                last.length += run.length;
                Ok(())
            }
            pending => pending.replace(run).map_or(Ok(()), &mut self.visit),
        }
    }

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

/// Walks a row of nodes of one level: all their upper halves, then all their lower halves.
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
    for (first, top) in [(0, top), (2, top + side)] {
        halves.clear();
        let mut add = |x: i128, id: Id, count: i128| match halves.last_mut() {
            _ if id.is_empty() => Ok(()),
            Some(last) if last.id == id && last.x + last.count * side == x => {
                last.count += count;
                Ok(())
            }
            _ => halves.push(Repeat { x, id, count }),
        };
        for &Repeat { x, id, count } in strip {
            let pair = &tree.forest.quad(id)[first..first + 2];
            if pair[0] == pair[1] {
                add(x, pair[0], 2 * count)?;
            } else {
                (0..2 * count).try_for_each(|at| add(x + at * side, pair[at as usize % 2], 1))?;
            }
        }
        strip_runs(tree, &halves, top, level - 1, runs)?;
    }
    Ok(())
}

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
                bits => (0..count).try_for_each(|at| {
                    runs.add_bits(start + Point::new(at * side, 0), bits.into())
                })?,
            }
        }
    }
    Ok(())
}
