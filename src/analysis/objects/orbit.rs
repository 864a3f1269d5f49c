//! A group of cells that recurs when left alone, and so has a known place at any time.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::cells::Cells;
use crate::budget::Buffer;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::rule::Rule;
use crate::simulation::cycle::Cycle;

/// Generations from the first phase; the past is negative.
pub type Time = i128;

pub const ALWAYS: RangeInclusive<Time> = Time::MIN..=Time::MAX;

/// The most cells of its phases that are kept before a group is known to recur, since one that does
/// not may grow large. Any further phases are computed again afterwards.
const MAX_UNPROVED_CELLS: usize = 1 << 16;

/// Copies of one object share their phases.
pub struct Orbit {
    phases: Rc<Buffer<Cells>>,
    /// From those to this copy.
    offset: Point,
    displacement: Point,
    /// A box that always holds the cells and their neighbours, if it moves at the orbit's velocity.
    pub envelope: Rect,
}

impl Orbit {
    pub fn find(cells: &Cells, rule: Rule, longest: u64) -> Result<Option<Self>> {
        let (mut phases, mut kept_cells) = (Buffer::new(cells.budget()), 0);
        let keep = |phase: &Cells| {
            if kept_cells > MAX_UNPROVED_CELLS {
                return Ok(());
            }
            kept_cells += phase.len();
            // There may be a million shapes, and most have one phase or two.
            phases.reserve_exact(1)?;
            phases.push(phase.try_clone()?)
        };
        let Some(Cycle { period, displacement }) = cells.cycle(rule, longest, keep)? else {
            return Ok(None);
        };
        for last in phases.len() - 1..period as usize - 1 {
            phases.push(phases[last].next(rule)?)?;
        }
        let all = phases.iter().map(Cells::bounds).fold(Rect::default(), Rect::union);
        let envelope = all.union(all.moved(-displacement)).grown(1);
        Ok(Some(Self { phases: Rc::new(phases), offset: Point::ORIGIN, displacement, envelope }))
    }

    pub fn moved(&self, by: Point) -> Self {
        let (offset, envelope) = (self.offset + by, self.envelope.moved(by));
        Self { phases: self.phases.clone(), offset, envelope, ..*self }
    }

    pub fn is_a_copy_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.phases, &other.phases)
    }

    /// At the place of any one copy.
    pub fn first_phase(&self) -> &Cells {
        &self.phases[0]
    }

    pub fn cycle(&self) -> Cycle {
        Cycle { period: self.phases.len() as u64, displacement: self.displacement }
    }

    pub fn period(&self) -> Time {
        self.phases.len() as Time
    }

    pub fn is_moving(&self) -> bool {
        self.displacement != Point::ORIGIN
    }

    pub fn has_velocity_of(&self, other: &Self) -> bool {
        self.displacement * other.period() == other.displacement * self.period()
    }

    pub fn cells_at(&self, time: Time) -> impl ExactSizeIterator<Item = Point> {
        let laps = time.div_euclid(self.period());
        let moved = self.offset + self.displacement * laps;
        self.phases[(time - laps * self.period()) as usize].iter().map(move |&cell| cell + moved)
    }

    /// A span that covers all the times at which the two envelopes overlap.
    pub fn times_near(&self, other: &Self) -> RangeInclusive<Time> {
        // In `scale` generations this orbit moves by `drift`, relative to the other.
        let scale = self.period() * other.period();
        let drift = self.displacement * other.period() - other.displacement * self.period();
        let along = |drift: i128, least: i128, most: i128| match drift {
            0 if least < 0 && 0 < most => (Time::MIN, Time::MAX),
            0 => (Time::MAX, Time::MIN),
            _ => {
                let (a, b) = (least * scale / drift, most * scale / drift);
                (a.min(b), a.max(b))
            }
        };
        let (own, other) = (self.envelope, other.envelope);
        let x = along(drift.x, other.left - own.right, other.right - own.left);
        let y = along(drift.y, other.top - own.bottom, other.bottom - own.top);
        x.0.max(y.0)..=x.1.min(y.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulation::World;
    use crate::surface::Surface;
    use crate::testing;

    #[test]
    fn an_orbit_has_all_its_phases_even_if_they_were_too_large_to_keep() {
        let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
        for count in [1, MAX_UNPROVED_CELLS as i64 / 8] {
            let fleet = (0..count).flat_map(|at| glider.map(|(x, y)| (8 * at + x, y))).collect();
            let tree = testing::tree(&fleet, &testing::budget());
            let mut world = World::of_tree(tree, Surface::PLANE, Rule::LIFE);
            let orbit =
                Orbit::find(&Cells::of(&mut world).unwrap(), Rule::LIFE, 4).unwrap().unwrap();
            assert_eq!(orbit.period(), 4);
            for time in 0..5 {
                assert!(orbit.cells_at(time).eq(Cells::of(&mut world).unwrap().iter().copied()));
                world.advance(1).unwrap();
            }
        }
    }
}
