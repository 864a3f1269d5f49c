//! A sorted list of live cells.

use std::ops::Deref;

use super::sites::for_each_site;
use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::rule::Rule;
use crate::simulation::{Cycle, World};

/// Live cells in reading order: by row, and then by column.
pub struct Cells(pub Buffer<Point>);

impl Cells {
    pub fn of(world: &mut World) -> Result<Self> {
        let population = world.population()?.try_into().unwrap_or(usize::MAX);
        let mut cells = Buffer::with_room_for(population, world.budget())?;
        world.for_each_cell(|cell| cells.push(cell))?;
        Self::sorted(cells)
    }

    pub fn sorted(mut cells: Buffer<Point>) -> Result<Self> {
        cells.budget().spend(cost::analysis::LIST_CELL * cells.len() as Work)?;
        cells.sort_unstable();
        Ok(Self(cells))
    }

    /// Copies `cells`, which must be in reading order.
    pub fn copied(cells: &[Point], budget: &Budget) -> Result<Self> {
        Ok(Self(Buffer::collect(cells.iter().copied(), budget)?))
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

    /// Whether every cell of `part` is among these, once `part` has moved `by` so far.
    pub fn contains_all(&self, part: &[Point], by: Point) -> bool {
        // Callers line up the first cell, so the last is the likeliest to be missing.
        part.iter().rev().all(|&cell| self.binary_search(&(cell + by)).is_ok())
    }

    /// The cells that are left when these have moved `by` so far and `part` is taken away. There is
    /// no result if they do not include all of `part`.
    pub fn moved_without(&self, by: Point, part: &Self) -> Result<Option<Self>> {
        if !self.contains_all(part, -by) {
            return Ok(None);
        }
        let moved = self.iter().map(|&cell| cell + by);
        let rest = moved.filter(|cell| part.binary_search(cell).is_err());
        Ok(Some(Self(Buffer::collect(rest, self.budget())?)))
    }

    /// The next generation.
    pub fn next(&self, rule: Rule) -> Result<Self> {
        let mut next = Buffer::with_room_for(self.len(), self.budget())?;
        for_each_site(self, self.budget(), |site| {
            if site.lives(rule) {
                next.push(site.at)?;
            }
            Ok(())
        })?;
        Ok(Self(next))
    }

    /// Shows `visit` each phase until the cells recur. It gives up after `longest` generations, or when
    /// a phase has more than `most_cells`.
    pub fn cycle(
        &self,
        rule: Rule,
        longest: u64,
        most_cells: usize,
        mut visit: impl FnMut(&Self) -> Result<()>,
    ) -> Result<Option<Cycle>> {
        let mut phase = self.try_clone()?;
        for period in 1..=longest {
            self.budget().spend(cost::analysis::PHASE)?;
            visit(&phase)?;
            phase = phase.next(rule)?;
            if let Some(displacement) = displacement(self, &phase) {
                return Ok(Some(Cycle { period, displacement }));
            }
            if phase.len() > most_cells {
                break;
            }
        }
        Ok(None)
    }
}

impl Deref for Cells {
    type Target = [Point];

    fn deref(&self) -> &[Point] {
        &self.0
    }
}

/// How far the cells `from` must move to be the cells `to`, if they have the same shape. Both are in
/// reading order.
pub fn displacement(from: &[Point], to: &[Point]) -> Option<Point> {
    let by = *to.first()? - *from.first()?;
    let is_same_shape = from.len() == to.len() && from.iter().zip(to).all(|(&a, &b)| a + by == b);
    is_same_shape.then_some(by)
}
