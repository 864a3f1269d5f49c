//! Deciding whether any orbits meet, in a span of time that may have no end.
//!
//! Two orbits with different velocities are near each other only for a time that can be computed.
//! Orbits with the same velocity repeat together. So finitely many generations decide it.

use super::approach::{self, Approach};
use super::orbit::Orbit;
use super::sites::for_each_site;
use super::track::{Time, Times, joint_period};
use crate::budget::Buffer;
use crate::cost;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::rule::Rule;

/// The most generations of the future that are checked for one orbit with the same neighbours. If more
/// would be needed, the orbits are taken to meet. The past is always checked in full.
pub const MAX_CHECKS: Time = 1 << 20;

/// Some orbits, of which the first `subjects` are to be checked against all the others.
pub struct Meetings<'a> {
    pub rule: Rule,
    pub orbits: &'a Buffer<Orbit>,
    pub subjects: usize,
}

impl Meetings<'_> {
    /// Any one of `times` at which a subject meets another orbit.
    pub fn any(&self, times: Times) -> Result<Option<Time>> {
        let approaches = approach::all(self.orbits, &times)?;
        for own in self.by_subject(&approaches) {
            if let Some(time) = self.last_of_one(own, times.clone())? {
                return Ok(Some(time));
            }
        }
        Ok(None)
    }

    /// The last of `times` at which a subject that moves meets another orbit.
    pub fn last_of_a_spaceship(&self, times: Times) -> Result<Option<Time>> {
        let approaches = approach::all(self.orbits, &times)?;
        let mut last = None;
        for own in self.by_subject(&approaches) {
            if !self.orbits[own[0].orbit].is_moving() {
                continue;
            }
            let from = last.map_or(*times.start(), |last| last + 1);
            last = self.last_of_one(own, from..=*times.end())?.or(last);
        }
        Ok(last)
    }

    fn by_subject<'a>(&self, approaches: &'a [Approach]) -> impl Iterator<Item = &'a [Approach]> {
        let by_orbit = approaches.chunk_by(|a, b| a.orbit == b.orbit);
        by_orbit.take_while(|own| own[0].orbit < self.subjects)
    }

    /// Follows one subject backward through `times`, one stretch after another. Within a stretch,
    /// the same orbits are near it.
    fn last_of_one(&self, approaches: &[Approach], times: Times) -> Result<Option<Time>> {
        let subject = approaches[0].orbit;
        let mut earlier = approaches.iter().peekable();
        let mut near = Vec::new();
        let mut last = *times.end();
        while last >= *times.start() {
            while let Some(approach) = earlier.next_if(|approach| *approach.times.end() >= last) {
                near.push(approach);
            }
            near.retain(|approach| *approach.times.start() <= last);

            let mut first = *times.start();
            if let Some(approach) = earlier.peek() {
                first = first.max(approach.times.end() + 1);
            }
            for approach in &near {
                first = first.max(*approach.times.start());
            }
            if let Some(time) = self.last_in_stretch(subject, &near, first..=last)? {
                return Ok(Some(time));
            }
            last = first - 1;
        }
        Ok(None)
    }

    fn last_in_stretch(
        &self,
        subject: usize,
        near: &[&Approach],
        stretch: Times,
    ) -> Result<Option<Time>> {
        if near.is_empty() {
            return Ok(None);
        }
        let own = &self.orbits[subject];
        let others = near.iter().map(|approach| &self.orbits[approach.other]);
        let mut checks = stretch.end() - stretch.start() + 1;
        if others.clone().all(|other| other.has_velocity_of(own)) {
            let periods = others.chain([own]).map(Orbit::period);
            checks = joint_period(periods, checks.min(MAX_CHECKS)).unwrap_or(checks);
        }
        if checks > MAX_CHECKS && *stretch.end() >= 0 {
            return Ok(Some(*stretch.end()));
        }
        for time in stretch.rev().take(checks as usize) {
            if self.meets(subject, near, time)? {
                return Ok(Some(time));
            }
        }
        Ok(None)
    }

    /// Whether the subject meets any of the orbits that are `near` it at `time`.
    fn meets(&self, subject: usize, near: &[&Approach], time: Time) -> Result<bool> {
        let budget = self.orbits.budget();
        let own = &self.orbits[subject];
        // Cells can meet only if they are at most 2 apart. The track already has a margin of 1.
        let vicinity = own.track.velocity.carry(own.track.area, time).grown(1);
        let mut owned = Buffer::new(budget);
        for approach in near {
            budget.spend(cost::analysis::PLACE_OBJECT)?;
            for cell in self.orbits[approach.other].cells_within(vicinity, time) {
                owned.push(OwnedCell { cell, owner: approach.other as u32 })?;
            }
        }
        let foreign_cells = owned.len();
        if foreign_cells == 0 {
            return Ok(false);
        }
        let within_their_reach = Rect::around(owned.iter().map(|entry| entry.cell)).grown(2);
        for cell in own.cells_within(within_their_reach, time) {
            owned.push(OwnedCell { cell, owner: subject as u32 })?;
        }
        if owned.len() == foreign_cells {
            return Ok(false);
        }
        owned.sort_unstable();
        if owned.windows(2).any(|pair| pair[0].cell == pair[1].cell) {
            return Ok(true);
        }

        let cells = Buffer::collect(owned.iter().map(|entry| entry.cell), budget)?;
        let mut has_met = false;
        for_each_site(&cells, budget, |site| {
            // Any other site may have cells beyond the vicinity, and is another subject's to check.
            if site.cells().any(|cell| owned[cell].owner == subject as u32) {
                has_met |= site.with_owners(|cell| owned[cell].owner).is_a_meeting(self.rule);
            }
            Ok(())
        })?;
        Ok(has_met)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct OwnedCell {
    cell: Point,
    owner: u32,
}
