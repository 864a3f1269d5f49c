//! A group of cells that recurs when left alone, and so has a known place at any time.

use std::ops::RangeInclusive;

use super::cells::Cells;
use crate::budget::Buffer;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::rule::Rule;
use crate::simulation::cycle::Cycle;

/// Generations from the first phase; the past is negative.
pub type Time = i128;

pub const ALWAYS: RangeInclusive<Time> = Time::MIN..=Time::MAX;

pub struct Orbit {
    phases: Buffer<Cells>,
    displacement: Point,
    /// Moving evenly at the orbit's speed, this always holds its cells and their neighbours.
    pub halo: Rect,
}

impl Orbit {
    pub fn find(cells: Cells, rule: Rule, longest: u64) -> Result<Option<Self>> {
        // The first pass keeps no phases, since a group that does not recur may grow large.
        let Some(Cycle { period, displacement }) = cells.cycle(rule, longest, |_| Ok(()))? else {
            return Ok(None);
        };
        let mut phases = Buffer::new(cells.budget());
        phases.reserve_exact(period as usize)?;
        phases.push(cells)?;
        for last in 0..period as usize - 1 {
            phases.push(phases[last].next(rule)?)?;
        }
        let all = phases.iter().map(Cells::bounds).fold(Rect::default(), Rect::union);
        let halo = all.union(all.moved(displacement * -1)).grown(1);
        Ok(Some(Self { phases, displacement, halo }))
    }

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

    pub fn keeps_pace_with(&self, other: &Self) -> bool {
        self.displacement * other.period() == other.displacement * self.period()
    }

    pub fn cells_at(&self, time: Time) -> impl Iterator<Item = Point> {
        let moved = self.displacement * time.div_euclid(self.period());
        self.phases[time.rem_euclid(self.period()) as usize].iter().map(move |&cell| cell + moved)
    }

    /// A span that covers all the times at which the two halos overlap.
    pub fn times_near(&self, other: &Self) -> RangeInclusive<Time> {
        // Over `scale` generations this orbit gains `gain` on the other.
        let scale = self.period() * other.period();
        let gain = self.displacement * other.period() - other.displacement * self.period();
        let along = |gain: i128, least: i128, most: i128| match gain {
            0 if least < 0 && 0 < most => (Time::MIN, Time::MAX),
            0 => (Time::MAX, Time::MIN),
            _ => {
                let (a, b) = (least * scale / gain, most * scale / gain);
                (a.min(b), a.max(b))
            }
        };
        let (own, other) = (self.halo, other.halo);
        let x = along(gain.x, other.left - own.right, other.right - own.left);
        let y = along(gain.y, other.top - own.bottom, other.bottom - own.top);
        x.0.max(y.0)..=x.1.min(y.1)
    }
}
