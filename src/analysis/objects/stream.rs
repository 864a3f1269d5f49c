//! The endless copies of one emitted object, and which of them come near another object.

use std::ops::RangeInclusive;

use super::orbit::Orbit;
use super::track::{FOREVER, Overlap, Time, Velocity};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::Point;
use crate::simulation::Cycle;

/// Copy k is copy 0, born k periods of the emitter later and moved by k of its displacements.
pub struct Stream<'a> {
    /// Copy 0, which is born at time 0.
    pub first: &'a Orbit,
    /// The emitter's cycle.
    pub cycle: Cycle,
}

impl Stream<'_> {
    pub fn copy(&self, number: i128) -> Orbit {
        let birth = number * Time::from(self.cycle.period);
        let mut copy = self.first.moved(self.cycle.displacement * number).delayed(birth);
        copy.birth = birth;
        copy
    }

    /// A range that has the number of every copy, from 1 on, that ever comes near `object`. It ends
    /// at [`FOREVER`] if there is no last such copy.
    ///
    /// That copy k is near at time t is a few linear inequalities in k and t. Joseph Fourier's
    /// elimination turns them into inequalities in k alone.
    pub fn copies_near(&self, object: &Orbit) -> RangeInclusive<i128> {
        let inequalities = self.inequalities(object);
        let mut copies = 1..=FOREVER;
        for one in inequalities {
            if one.per_time == 0 {
                copies = one.narrow(copies);
            }
            // An upper bound on the time must not be below any lower bound.
            for other in inequalities {
                if one.per_time > 0 && other.per_time < 0 {
                    copies = one.without_time(other).narrow(copies);
                }
            }
        }
        copies
    }

    /// Whether `object` stays at one distance from the line of copies, and out of its reach. This is
    /// closer than [`Self::copies_near`] for a large object beside a diagonal line.
    pub fn runs_clear_of(&self, object: &Orbit) -> Result<bool> {
        let spacing = self.spacing();
        // A multiple of the distance across the line.
        let across = |point: Point| point.x * spacing.y - point.y * spacing.x;
        let velocity = self.first.track.velocity;
        if across(velocity.drift_from(object.track.velocity)) != 0 {
            return Ok(false);
        }
        // The least and the greatest such distance of any cell, as seen from the moving line.
        let lane = |orbit: &Orbit| -> Result<RangeInclusive<i128>> {
            let mut least = i128::MAX;
            let mut greatest = i128::MIN;
            for time in 0..orbit.period() {
                let cells = orbit.cells_at(time);
                orbit.first_phase().budget().spend(cost::analysis::SITE * cells.len() as Work)?;
                for cell in cells {
                    let distance = across(cell * velocity.generations - velocity.distance * time);
                    least = least.min(distance);
                    greatest = greatest.max(distance);
                }
            }
            Ok(least..=greatest)
        };
        // Cells can meet only if they are at most 2 apart along each axis.
        let reach = 2 * (spacing.x.abs() + spacing.y.abs()) * velocity.generations;
        let own = lane(self.first)?;
        let other = lane(object)?;
        Ok(own.end() + reach < *other.start() || other.end() + reach < *own.start())
    }

    /// The way from each copy to the next at one moment, times the `generations` of their velocity.
    fn spacing(&self) -> Point {
        let Velocity { distance, generations } = self.first.track.velocity;
        self.cycle.displacement * generations - distance * Time::from(self.cycle.period)
    }

    fn inequalities(&self, object: &Orbit) -> [Inequality; 5] {
        let period = Time::from(self.cycle.period);
        let own = self.first.track.velocity;
        let other = object.track.velocity;
        // All distances are multiplied by this, which makes them whole.
        let scale = own.generations * other.generations;
        let spacing = self.spacing() * other.generations;

        let [across, down] = self.first.track.overlaps(object.track, own.drift_from(other));
        let both_ends = |Overlap { least, most, drift }, spacing: i128| {
            [
                Inequality { per_copy: spacing, per_time: drift, most: most * scale },
                Inequality { per_copy: -spacing, per_time: -drift, most: -least * scale },
            ]
        };
        let [right, left] = both_ends(across, spacing.x);
        let [bottom, top] = both_ends(down, spacing.y);
        let is_born = Inequality { per_copy: period, per_time: -1, most: 0 };
        [right, left, bottom, top, is_born]
    }
}

/// `per_copy * k + per_time * t <= most`, for copy k at time t.
#[derive(Clone, Copy)]
struct Inequality {
    per_copy: i128,
    per_time: i128,
    most: i128,
}

impl Inequality {
    /// Adds multiples of this upper bound on the time and of a `lower` one, so that the time cancels.
    fn without_time(self, lower: Self) -> Self {
        let combine = |own: i128, other: i128| own * -lower.per_time + other * self.per_time;
        Self {
            per_copy: combine(self.per_copy, lower.per_copy),
            per_time: 0,
            most: combine(self.most, lower.most),
        }
    }

    /// Those of `copies` that satisfy this inequality, which must be free of the time.
    fn narrow(self, copies: RangeInclusive<i128>) -> RangeInclusive<i128> {
        let (first, last) = copies.into_inner();
        if self.per_copy > 0 {
            first..=last.min(self.most.div_euclid(self.per_copy))
        } else if self.per_copy < 0 {
            first.max(-self.most.div_euclid(-self.per_copy))..=last
        } else if self.most >= 0 {
            first..=last
        } else {
            first..=0
        }
    }
}
