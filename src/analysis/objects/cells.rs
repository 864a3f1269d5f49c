//! A sorted list of live cells, and the rule applied to it one place at a time.
//!
//! The engines say only what the next state is. To take a pattern apart, we must also know which
//! cells caused each birth and death. So this much slower code visits every [`Site`], a place with
//! a live cell in its neighbourhood, and gives the list indices of those live cells. A caller can
//! then look up which object owns each, and ask what would happen if one object were alone.

use std::ops::{Deref, Range};

use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::rule::Rule;
use crate::simulation::World;
use crate::simulation::cycle::Cycle;

/// In reading order: by row, and then by column.
pub struct Cells(pub Buffer<Point>);

impl Cells {
    pub fn of(world: &mut World) -> Result<Self> {
        let mut cells = Buffer::new(world.budget());
        cells.reserve_exact(world.population()?.try_into().unwrap_or(usize::MAX))?;
        world.for_each_cell(|cell| cells.push(cell))?;
        Self::sorted(cells)
    }

    pub fn sorted(mut cells: Buffer<Point>) -> Result<Self> {
        cells.budget().spend(cost::analysis::LIST_CELL * cells.len() as Work)?;
        cells.sort_unstable();
        Ok(Self(cells))
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self(self.0.try_clone()?))
    }

    pub fn budget(&self) -> &Budget {
        self.0.budget()
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.iter().copied())
    }

    /// The cells as seen from the first, which is the same wherever they are.
    pub fn shape(&self) -> impl Iterator<Item = Point> {
        self.iter().map(|&cell| cell - self[0])
    }

    pub fn is_a_copy_of(&self, other: &Self) -> bool {
        self.displacement_from(other).is_some()
    }

    pub fn next(&self, rule: Rule) -> Result<Self> {
        let mut next = Buffer::new(self.budget());
        self.for_each_site(|site| if site.lives(rule) { next.push(site.at) } else { Ok(()) })?;
        Ok(Self(next))
    }

    /// Shows `visit` each phase until the cells recur, for at most `longest` generations.
    pub fn cycle(
        &self,
        rule: Rule,
        longest: u64,
        mut visit: impl FnMut(&Self) -> Result<()>,
    ) -> Result<Option<Cycle>> {
        let mut phase = self.try_clone()?;
        for period in 1..=longest {
            self.budget().spend(cost::analysis::PHASE)?;
            visit(&phase)?;
            phase = phase.next(rule)?;
            if let Some(displacement) = phase.displacement_from(self) {
                return Ok(Some(Cycle { period, displacement }));
            }
        }
        Ok(None)
    }

    /// How far `earlier` must move to equal these cells, if it can.
    pub fn displacement_from(&self, earlier: &Self) -> Option<Point> {
        let displacement = *self.first()? - *earlier.first()?;
        let moved = earlier.iter().map(|&cell| cell + displacement);
        moved.eq(self.iter().copied()).then_some(displacement)
    }

    /// Visits, in reading order, every place that has a live cell in its 3 by 3 neighbourhood.
    pub fn for_each_site(&self, mut visit: impl FnMut(&Site) -> Result<()>) -> Result<()> {
        let end_of_row =
            |from: usize, y: i128| from + self[from..].partition_point(|cell| cell.y <= y);
        // `top` is the first cell that is not above the neighbourhoods of row `y`.
        let (mut top, mut y) = (0, i128::MIN);
        while let Some(cell) = self.get(top) {
            y = y.max(cell.y - 1);
            let middle = end_of_row(top, y - 1);
            let bottom = end_of_row(middle, y);
            self.visit_row(
                y,
                [top..middle, middle..bottom, bottom..end_of_row(bottom, y + 1)],
                &mut visit,
            )?;
            (top, y) = (middle, y + 1);
        }
        Ok(())
    }

    /// Slides a neighbourhood along row `y`, and skips the stretches in which it is empty. `ahead`
    /// has the cells that it has yet to reach: above the row, in it, and below it.
    fn visit_row(
        &self,
        y: i128,
        mut ahead: [Range<usize>; 3],
        visit: &mut impl FnMut(&Site) -> Result<()>,
    ) -> Result<()> {
        const SITES_PER_PAYMENT: Work = 32;
        let next_x = |row: &Range<usize>| self[row.clone()].first().map(|cell| cell.x);
        let (mut x, mut live) = (0, 0);
        for visited in 0.. {
            if visited % SITES_PER_PAYMENT == 0 {
                self.budget().spend(SITES_PER_PAYMENT * cost::analysis::SITE)?;
            }
            (x, live) = (x + 1, live >> 1 & 0b011_011_011);
            if live == 0 {
                let Some(nearest) = ahead.iter().filter_map(next_x).min() else { break };
                x = nearest - 1;
            }
            for (row, cells) in ahead.iter_mut().enumerate() {
                let enters = next_x(cells) == Some(x + 1);
                live |= u16::from(enters) << (3 * row + 2);
                cells.start += usize::from(enters);
            }
            visit(&Site {
                at: Point::new(x, y),
                live,
                row_ends: ahead.each_ref().map(|cells| cells.start),
            })?;
        }
        Ok(())
    }
}

impl Deref for Cells {
    type Target = [Point];

    fn deref(&self) -> &[Point] {
        &self.0
    }
}

/// A place, and the live cells in its neighbourhood.
pub struct Site {
    pub at: Point,
    /// One bit for each of the nine, in reading order.
    live: u16,
    /// For each of the three rows, the index after that of its last live cell.
    row_ends: [usize; 3],
}

impl Site {
    const CENTRE: u16 = 1 << 4;

    /// The indices of the live cells.
    pub fn cells(&self) -> impl Iterator<Item = usize> + Clone {
        (0..3).flat_map(|row| {
            let count = (self.live >> (3 * row) & 0b111).count_ones() as usize;
            self.row_ends[row] - count..self.row_ends[row]
        })
    }

    /// Whether the place is live in the next generation.
    pub fn lives(&self, rule: Rule) -> bool {
        next_state(rule, self.live)
    }

    /// Whether different owners interact here. They do if more than one has a cell nearby, and
    /// the place is live, or will be born, or would be born if one owner were alone.
    pub fn is_a_meeting(&self, rule: Rule, owner: impl Fn(usize) -> u32) -> bool {
        let cells_of = |one: u32| {
            let bits = (0..9).map(|at| 1 << at).filter(|bit| self.live & bit != 0);
            bits.zip(self.cells()).filter(|&(_, cell)| owner(cell) == one).map(|(bit, _)| bit).sum()
        };
        let mut owners = self.cells().map(&owner);
        let first = owners.clone().next();
        owners.clone().any(|other| Some(other) != first)
            && (self.live & Self::CENTRE != 0
                || self.lives(rule)
                || owners.any(|alone| next_state(rule, cells_of(alone))))
    }
}

fn next_state(rule: Rule, live: u16) -> bool {
    rule.next(live & Site::CENTRE != 0, (live & 0b1111 | live >> 5 << 4) as u8)
}
