//! Which objects ever come near each other, and when.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::orbit::{ALWAYS, Orbit, Time};
use crate::budget::Buffer;
use crate::cost;
use crate::error::Result;

/// The plane is swept in lanes of 2 to this power of rows.
const LANE_BITS: u32 = 5;

/// The times at which two orbits are near enough that they might meet.
pub struct Approach {
    pub orbit: usize,
    pub other: usize,
    pub times: RangeInclusive<Time>,
}

impl Approach {
    pub fn lasts_for_ever(&self) -> bool {
        self.times == ALWAYS
    }
}

/// Every orbit's approaches to others: by orbit, and then from the last to end to the first.
pub fn all(orbits: &Buffer<Orbit>) -> Result<Buffer<Approach>> {
    let budget = orbits.budget();
    let mut approaches = Buffer::new(budget);
    let mut consider = |one: usize, other: usize| {
        let times = orbits[one].times_near(&orbits[other]);
        if times.is_empty() {
            return Ok(());
        }
        approaches.push(Approach { orbit: one, other, times: times.clone() })?;
        approaches.push(Approach { orbit: other, other: one, times })
    };
    // What stays in place is listed in each lane that it touches. A ship may pass anything.
    let mut listed = Buffer::new(budget);
    for (at, orbit) in orbits.iter().enumerate() {
        let area = orbit.envelope;
        if orbit.is_moving() {
            for other in (0..orbits.len()).filter(|&other| other > at || !orbits[other].is_moving())
            {
                budget.spend(cost::analysis::APPROACH)?;
                consider(at, other)?;
            }
        } else {
            (area.top >> LANE_BITS..=area.bottom >> LANE_BITS)
                .try_for_each(|lane| listed.push((lane, area.left, at)))?;
        }
    }
    listed.sort_unstable();
    for (index, &(lane, _, at)) in listed.iter().enumerate() {
        let area = orbits[at].envelope;
        let in_reach =
            listed[index + 1..].iter().take_while(|next| (next.0, next.1) < (lane, area.right));
        for &(_, _, other) in in_reach {
            budget.spend(cost::analysis::APPROACH)?;
            // Only in the first lane that they share.
            if area.top.max(orbits[other].envelope.top) >> LANE_BITS == lane {
                consider(at, other)?;
            }
        }
    }
    approaches.sort_unstable_by_key(|approach| (approach.orbit, Reverse(*approach.times.end())));
    Ok(approaches)
}
