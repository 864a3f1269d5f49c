//! A sorted list of live cells, and the rule applied to it one place at a time.
//!
//! The engines say only what the next state is. To take a pattern apart, we must also know which
//! cells caused each birth and death. So this much slower code visits every [`Site`], a place with
//! a live cell in its neighbourhood, and gives the list indices of those live cells. A caller can
//! then look up which object owns each, and ask what would happen if one object were alone.

use std::ops::Deref;

use crate::budget::{Budget, Buffer};
use crate::cost;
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
        world.pattern()?.for_each_run(|run| {
            (0..run.length).try_for_each(|x| {
                cells.budget().spend(cost::analysis::LIST_CELL)?;
                cells.push(run.start + Point::new(x, 0))
            })
        })?;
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

    pub fn next(&self, rule: Rule) -> Result<Self> {
        let mut next = Buffer::new(self.budget());
        self.for_each_site(
            |site| if site.lives(rule, |_| true) { next.push(site.at) } else { Ok(()) },
        )?;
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
    fn displacement_from(&self, earlier: &Self) -> Option<Point> {
        let displacement = *self.first()? - *earlier.first()?;
        let moved = earlier.iter().map(|&cell| cell + displacement);
        moved.eq(self.iter().copied()).then_some(displacement)
    }

    /// Visits, in reading order, every place that has a live cell in its 3 by 3 neighbourhood.
    ///
    /// As the neighbourhood moves on in reading order, so does each of its three rows. One cursor
    /// into the list for each row therefore finds all the neighbours, and never moves back.
    pub fn for_each_site(&self, mut visit: impl FnMut(&Site) -> Result<()>) -> Result<()> {
        let mut cursors = [0; 3];
        let mut next = self.first().map(|&cell| cell - Point::new(1, 1));
        while let Some(at) = next.take() {
            self.budget().spend(cost::analysis::SITE)?;
            let mut site = Site { at, cells: [None; 9] };
            for (row, cursor) in cursors.iter_mut().enumerate() {
                let dy = row as i128 - 1;
                let row_start = at + Point::new(-1, dy);
                while self.get(*cursor).is_some_and(|&cell| cell < row_start) {
                    *cursor += 1;
                }
                for (index, &cell) in self.iter().enumerate().skip(*cursor).take(3) {
                    if cell < row_start + Point::new(3, 0) {
                        site.cells[3 * row + (cell.x - row_start.x) as usize] = Some(index as u32);
                    }
                    // Empty space is skipped: the next site is the first that has one of these
                    // cells in this row of its neighbourhood.
                    if cell > row_start {
                        let candidate = (cell - Point::new(1, dy)).max(at + Point::new(1, 0));
                        next = Some(next.map_or(candidate, |next| next.min(candidate)));
                    }
                }
            }
            visit(&site)?;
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

/// A place, and the indices of the live cells in its neighbourhood.
pub struct Site {
    pub at: Point,
    /// In reading order, so the place itself is number 4.
    cells: [Option<u32>; 9],
}

impl Site {
    pub fn cells(&self) -> impl Iterator<Item = usize> + Clone {
        self.cells.iter().flatten().map(|&index| index as usize)
    }

    /// Whether the place would be live next, if only the cells that are `present` were there.
    pub fn lives(&self, rule: Rule, present: impl Fn(usize) -> bool) -> bool {
        let is_live = |at: usize| self.cells[at].is_some_and(|index| present(index as usize));
        let neighbours =
            [8, 7, 6, 5, 3, 2, 1, 0].iter().fold(0, |bits, &at| bits << 1 | u8::from(is_live(at)));
        rule.next(is_live(4), neighbours)
    }

    /// Whether different owners interact here. They do if more than one has a cell nearby, and
    /// the place is live, or will be born, or would be born if one owner were alone.
    pub fn is_a_meeting(&self, rule: Rule, owner: impl Fn(usize) -> u32) -> bool {
        let mut owners = self.cells().map(&owner);
        let first = owners.clone().next();
        owners.clone().any(|other| Some(other) != first)
            && (self.cells[4].is_some()
                || self.lives(rule, |_| true)
                || owners.any(|alone| self.lives(rule, |cell| owner(cell) == alone)))
    }
}
