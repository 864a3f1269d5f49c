//! A box that moves at a steady velocity, and the times at which two such boxes overlap.

use std::ops::RangeInclusive;

use crate::geometry::{Point, Rect};
use crate::simulation::Cycle;

/// A number of generations from the state that is being examined. The past is negative.
pub type Time = i128;
pub type Times = RangeInclusive<Time>;

/// A time that is later than any at which two tracks begin or cease to overlap. It is small enough
/// that a position at this time does not overflow.
pub const FOREVER: Time = 1 << 110;
const NEVER: Times = Times::new(FOREVER, 0);

/// A `distance` in so many `generations`, in lowest terms.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Velocity {
    pub distance: Point,
    pub generations: Time,
}

impl Velocity {
    pub fn of(cycle: Cycle) -> Self {
        let Point { x, y } = cycle.displacement;
        let period = Time::from(cycle.period);
        let divisor = greatest_common_divisor(greatest_common_divisor(period, x.abs()), y.abs());
        Self { distance: Point::new(x / divisor, y / divisor), generations: period / divisor }
    }

    /// How far something at this velocity moves relative to something at the `other`, in
    /// `self.generations * other.generations`.
    pub fn drift_from(self, other: Self) -> Point {
        self.distance * other.generations - other.distance * self.generations
    }

    /// The whole cells that `area` touches when it has moved for `time`.
    pub fn carry(self, area: Rect, time: Time) -> Rect {
        let round_down = |scaled: Point| {
            Point::new(scaled.x.div_euclid(self.generations), scaled.y.div_euclid(self.generations))
        };
        let least = round_down(self.distance * time);
        let most = -round_down(-self.distance * time);
        area.moved(least).union(area.moved(most))
    }
}

#[derive(Clone, Copy)]
pub struct Track {
    /// Where the box is at time 0.
    pub area: Rect,
    pub velocity: Velocity,
}

impl Track {
    /// Those of `times` at which the two boxes overlap, and perhaps one more at each end.
    #[inline]
    pub fn times_near(self, other: Self, times: &Times) -> Times {
        if self.velocity == other.velocity {
            let overlap = !self.area.intersection(other.area).is_empty();
            return if overlap { times.clone() } else { NEVER };
        }
        let scale = self.velocity.generations * other.velocity.generations;
        let drift = self.velocity.drift_from(other.velocity);
        let mut near = times.clone();
        for Overlap { least, most, drift } in self.overlaps(other, drift) {
            if drift != 0 {
                let at_least = least * scale / drift;
                let at_most = most * scale / drift;
                let first = at_least.min(at_most).max(*near.start());
                let last = at_least.max(at_most).min(*near.end());
                near = first..=last;
            } else if least >= 0 || most <= 0 {
                return NEVER;
            }
        }
        near
    }

    /// When this box overlaps the `other`, along each of the two axes.
    pub fn overlaps(self, other: Self, drift: Point) -> [Overlap; 2] {
        let own = self.area;
        let other = other.area;
        [
            Overlap { least: other.left - own.right, most: other.right - own.left, drift: drift.x },
            Overlap { least: other.top - own.bottom, most: other.bottom - own.top, drift: drift.y },
        ]
    }
}

/// Along one axis, a box overlaps another while it has moved by more than `least`, and by less than
/// `most`, relative to the other.
pub struct Overlap {
    pub least: i128,
    pub most: i128,
    /// The part of [`Velocity::drift_from`] along this axis.
    pub drift: i128,
}

/// The least common multiple of the `periods`, if that is at most `longest`.
pub fn joint_period(periods: impl IntoIterator<Item = Time>, longest: Time) -> Option<Time> {
    let mut joint = 1;
    for period in periods {
        joint *= period / greatest_common_divisor(joint, period);
        if joint > longest {
            return None;
        }
    }
    Some(joint)
}

fn greatest_common_divisor(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
