//! A group of cells that recurs when left alone, and so has a known place at any time.

use std::sync::{Arc, OnceLock};

use super::cells::Cells;
use super::species::{Census, Species};
use super::track::{FOREVER, Time, Track, Velocity};
use crate::budget::Buffer;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::rule::Rule;
use crate::simulation::Cycle;

/// The most cells of its phases that are kept before a group is known to recur, since one that does
/// not may grow large. Any further phases are computed again afterwards.
const MAX_UNPROVED_CELLS: usize = 1 << 16;
/// A group that has grown to this many times its size, and is no longer small, is taken to explode.
const EXPLOSION: usize = 16;
const SMALL_POPULATION: usize = 4096;

#[derive(Clone)]
pub struct Orbit {
    shape: Arc<Shape>,
    /// How far this copy is from the shape's own phases.
    offset: Point,
    /// The time at which this copy is in the shape's first phase.
    delay: Time,
    /// The time from which this copy exists. Only an emitter's copies have not always existed.
    pub birth: Time,
    /// A moving box that always holds the cells and their neighbours.
    pub track: Track,
}

/// What all copies of an orbit share.
struct Shape {
    phases: Buffer<Cells>,
    displacement: Point,
    /// The objects in the group, once a census has asked for them.
    objects: OnceLock<Buffer<Species>>,
}

impl Orbit {
    /// The orbit of `cells`, if they recur within `longest` generations.
    pub fn find(cells: &Cells, rule: Rule, longest: u64) -> Result<Option<Self>> {
        let mut phases = Buffer::new(cells.budget());
        let mut kept_cells = 0;
        let keep = |phase: &Cells| {
            if kept_cells > MAX_UNPROVED_CELLS {
                return Ok(());
            }
            kept_cells += phase.len();
            // There may be a million shapes, and most have one phase or two.
            phases.reserve_exact(1)?;
            phases.push(phase.try_clone()?)
        };
        let most_cells = (EXPLOSION * cells.len()).max(SMALL_POPULATION);
        let Some(Cycle { period, displacement }) = cells.cycle(rule, longest, most_cells, keep)?
        else {
            return Ok(None);
        };
        while phases.len() < period as usize {
            let next = phases[phases.len() - 1].next(rule)?;
            phases.push(next)?;
        }
        Ok(Some(Self::of_phases(phases, displacement)))
    }

    /// The orbit that goes through `phases` from time 0, and then again, moved by `displacement`.
    pub fn of_phases(phases: Buffer<Cells>, displacement: Point) -> Self {
        let velocity = Velocity::of(Cycle { period: phases.len() as u64, displacement });
        let mut area = Rect::default();
        for (time, phase) in (0..).zip(phases.iter()) {
            area = area.union(velocity.carry(phase.bounds(), -time));
        }
        Self {
            shape: Arc::new(Shape { phases, displacement, objects: OnceLock::new() }),
            offset: Point::ORIGIN,
            delay: 0,
            birth: -FOREVER,
            track: Track { area: area.grown(1), velocity },
        }
    }

    pub fn moved(&self, by: Point) -> Self {
        let track = Track { area: self.track.area.moved(by), ..self.track };
        Self { offset: self.offset + by, track, ..self.clone() }
    }

    /// The orbit that does everything `by` so many generations later.
    pub fn delayed(&self, by: Time) -> Self {
        let track = Track { area: self.track.velocity.carry(self.track.area, -by), ..self.track };
        Self { delay: self.delay + by, track, ..self.clone() }
    }

    /// The shape's own first phase, which is not at the place of this copy.
    pub fn first_phase(&self) -> &Cells {
        &self.shape.phases[0]
    }

    pub fn cycle(&self) -> Cycle {
        Cycle { period: self.shape.phases.len() as u64, displacement: self.shape.displacement }
    }

    pub fn period(&self) -> Time {
        self.shape.phases.len() as Time
    }

    pub fn is_moving(&self) -> bool {
        self.shape.displacement != Point::ORIGIN
    }

    pub fn has_velocity_of(&self, other: &Self) -> bool {
        self.track.velocity == other.track.velocity
    }

    /// The objects in the group. There are several if they lie close together.
    pub fn objects(&self, rule: Rule) -> Result<&[Species]> {
        if let Some(objects) = self.shape.objects.get() {
            return Ok(objects);
        }
        let census = Census::of_a_cycle(self.first_phase(), rule, self.cycle().period)?;
        Ok(self.shape.objects.get_or_init(|| census.finish()))
    }

    /// The cells at `time`, in reading order.
    pub fn cells_at(&self, time: Time) -> impl ExactSizeIterator<Item = Point> + Clone {
        let (phase, moved) = self.phase_at(time);
        phase.iter().map(move |&cell| cell + moved)
    }

    /// Those of the cells at `time` that are in `area`.
    pub fn cells_within(&self, area: Rect, time: Time) -> impl Iterator<Item = Point> {
        let (phase, moved) = self.phase_at(time);
        let area = area.moved(-moved);
        let first = phase.partition_point(|cell| cell.y < area.top);
        let in_rows = phase[first..].iter().take_while(move |cell| cell.y < area.bottom);
        let within = in_rows.filter(move |cell| (area.left..area.right).contains(&cell.x));
        within.map(move |&cell| cell + moved)
    }

    /// The phase at `time`, and how far it has moved from the shape's own.
    fn phase_at(&self, time: Time) -> (&[Point], Point) {
        let age = time - self.delay;
        let laps = age.div_euclid(self.period());
        let phase = &self.shape.phases[(age - laps * self.period()) as usize];
        (phase, self.offset + self.shape.displacement * laps)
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
