//! The rule, applied to a list of cells one place at a time.
//!
//! The engines say only what the next state is. To take a pattern apart, we must also know which
//! cells caused each birth and death. So this much slower code visits every [`Site`], and gives the
//! indices of its live cells. A caller can then look up which object owns each cell, and ask what
//! would happen if one object were alone.

use std::ops::Range;

use crate::bits;
use crate::budget::Budget;
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::Point;
use crate::rule::Rule;

/// The live cells of a 3 by 3 neighbourhood, one bit each, in reading order.
type Neighbourhood = u16;
const CENTRE: Neighbourhood = 1 << 4;

/// A place that has a live cell in its neighbourhood.
pub struct Site {
    pub at: Point,
    live: Neighbourhood,
    /// For each of the three rows, the index after that of its last live cell.
    row_ends: [usize; 3],
}

/// Visits every site of `cells`. Both the cells and the sites are in reading order.
pub fn for_each_site(
    cells: &[Point],
    budget: &Budget,
    mut visit: impl FnMut(&Site) -> Result<()>,
) -> Result<()> {
    let end_of_row =
        |from: usize, y: i128| from + cells[from..].iter().take_while(|cell| cell.y <= y).count();
    let mut y = i128::MIN;
    // The first cell that is not above the neighbourhoods of row `y`.
    let mut top = 0;
    while let Some(cell) = cells.get(top) {
        y = y.max(cell.y - 1);
        let middle = end_of_row(top, y - 1);
        let bottom = end_of_row(middle, y);
        let rows = [top..middle, middle..bottom, bottom..end_of_row(bottom, y + 1)];
        visit_row(cells, y, rows, budget, &mut visit)?;
        top = middle;
        y += 1;
    }
    Ok(())
}

/// Slides a neighbourhood along row `y`, and skips the stretches in which it is empty. `ahead` has
/// the cells that it has yet to reach: above the row, in it, and below it.
fn visit_row(
    cells: &[Point],
    y: i128,
    mut ahead: [Range<usize>; 3],
    budget: &Budget,
    visit: &mut impl FnMut(&Site) -> Result<()>,
) -> Result<()> {
    const SITES_PER_PAYMENT: Work = 32;
    const WITHOUT_RIGHT_COLUMN: Neighbourhood = 0b011_011_011;
    let next_x = |row: &Range<usize>| cells[row.clone()].first().map(|cell| cell.x);
    let mut x = 0;
    let mut live = 0;
    for visited in 0.. {
        if visited % SITES_PER_PAYMENT == 0 {
            budget.spend(SITES_PER_PAYMENT * cost::analysis::SITE)?;
        }
        x += 1;
        live = live >> 1 & WITHOUT_RIGHT_COLUMN;
        if live == 0 {
            let Some(nearest) = ahead.iter().filter_map(next_x).min() else { break };
            x = nearest - 1;
        }
        for (row, indices) in ahead.iter_mut().enumerate() {
            let enters = next_x(indices) == Some(x + 1);
            live |= u16::from(enters) << (3 * row + 2);
            indices.start += usize::from(enters);
        }
        let row_ends = ahead.each_ref().map(|indices| indices.start);
        visit(&Site { at: Point::new(x, y), live, row_ends })?;
    }
    Ok(())
}

impl Site {
    /// The indices of the live cells.
    pub fn cells(&self) -> impl Iterator<Item = usize> {
        (0..3).flat_map(|row| {
            let count = (self.live >> (3 * row) & 0b111).count_ones() as usize;
            self.row_ends[row] - count..self.row_ends[row]
        })
    }

    /// Whether the place is live in the next generation.
    pub fn lives(&self, rule: Rule) -> bool {
        next_state(rule, self.live)
    }

    /// Whether the place is dead, both now and in the next generation.
    pub fn stays_dead(&self, rule: Rule) -> bool {
        self.live & CENTRE == 0 && !self.lives(rule)
    }

    /// Whether some of the live cells would cause a birth here, if the others were taken away.
    pub fn suppresses_a_birth(&self, rule: Rule) -> bool {
        let mut subset = self.live;
        while subset != 0 {
            if next_state(rule, subset) {
                return true;
            }
            subset = (subset - 1) & self.live;
        }
        false
    }

    /// Labels each live cell with the `owner` of its index.
    pub fn with_owners(&self, owner: impl Fn(usize) -> u32) -> OwnedSite {
        let mut owners = [None; 9];
        for (bit, cell) in bits::ones(self.live.into()).zip(self.cells()) {
            owners[bit] = Some(owner(cell));
        }
        OwnedSite(owners)
    }
}

/// The owner of each live cell in a neighbourhood, in reading order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OwnedSite([Option<u32>; 9]);

impl OwnedSite {
    /// The owners, each as often as it has a cell here.
    pub fn owners(self) -> impl Iterator<Item = u32> {
        self.0.into_iter().flatten()
    }

    pub fn relabelled(self, new_owner: impl Fn(u32) -> u32) -> Self {
        Self(self.0.map(|owner| owner.map(&new_owner)))
    }

    /// Whether different owners *meet* here. They do if more than one has a cell here, and the
    /// place is live, or will be born, or would be born if one of the owners were alone.
    ///
    /// Where owners do not meet, the place has the same future with them together as with each alone.
    pub fn is_a_meeting(self, rule: Rule) -> bool {
        let all = self.cells_of(|_| true);
        self.owners().any(|one| {
            let own = self.cells_of(|owner| owner == one);
            own != all && (all & CENTRE != 0 || next_state(rule, all) || next_state(rule, own))
        })
    }

    fn cells_of(self, is_wanted: impl Fn(u32) -> bool) -> Neighbourhood {
        let wanted = (0..9).filter(|&bit| self.0[bit].is_some_and(&is_wanted));
        wanted.map(|bit| 1 << bit).sum()
    }
}

fn next_state(rule: Rule, live: Neighbourhood) -> bool {
    let before_centre = live & 0b1111;
    let after_centre = live >> 5;
    rule.next(live & CENTRE != 0, (before_centre | after_centre << 4) as u8)
}
