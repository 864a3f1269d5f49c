//! Which objects come near each other, and when.
//!
//! Objects of one velocity form a *fleet*, and one moving box holds any part of a fleet for ever. If
//! the boxes of two parts never overlap, none of their objects come near each other. If they do, the
//! larger part is halved, and each half is tried. So the work goes only where objects are close.

use std::cmp::Reverse;

use super::orbit::Orbit;
use super::track::{Times, Track};
use crate::budget::Buffer;
use crate::cost::{self, Work};
use crate::error::Result;

/// With at most this many pairs left, trying each is quicker than halving again.
const FEW_PAIRS: usize = 128;

/// The times at which two orbits are near enough that they might meet.
pub struct Approach {
    pub orbit: usize,
    pub other: usize,
    pub times: Times,
}

/// Every approach within `times`, once for each of its two orbits. They are sorted by orbit, and
/// then from the last to end to the first.
pub fn all(orbits: &Buffer<Orbit>, times: &Times) -> Result<Buffer<Approach>> {
    let budget = orbits.budget();
    let velocity = |&index: &usize| orbits[index].track.velocity;
    let mut indices = Buffer::collect(0..orbits.len(), budget)?;
    indices.sort_unstable_by_key(velocity);

    let mut search = Search { orbits, times, approaches: Buffer::new(budget) };
    let mut fleets = Vec::from_iter(indices.chunk_by_mut(|a, b| velocity(a) == velocity(b)));
    while let Some(fleet) = fleets.pop() {
        search.within(fleet)?;
        for other in &mut fleets {
            search.between(fleet, other)?;
        }
    }
    let mut approaches = search.approaches;
    approaches.sort_unstable_by_key(|approach| (approach.orbit, Reverse(*approach.times.end())));
    Ok(approaches)
}

/// A search for approaches. Its methods take parts of fleets, as indices into `orbits`.
struct Search<'a> {
    orbits: &'a [Orbit],
    times: &'a Times,
    approaches: Buffer<Approach>,
}

impl Search<'_> {
    fn within(&mut self, part: &mut [usize]) -> Result<()> {
        if part.len() * (part.len() - 1) / 2 <= FEW_PAIRS {
            // In order of their left sides, each box need be tried only with the next few.
            let orbits = self.orbits;
            let area = |index: usize| orbits[index].track.area;
            part.sort_unstable_by_key(|&index| area(index).left);
            for (at, &one) in part.iter().enumerate() {
                let later = &part[at + 1..];
                let in_reach =
                    later.iter().take_while(|&&other| area(other).left < area(one).right);
                self.try_each(one, &later[..in_reach.count()])?;
            }
            return Ok(());
        }
        let track = self.track_of(part)?;
        let (first_half, second_half) = self.halve(part, track);
        self.within(first_half)?;
        self.within(second_half)?;
        self.between(first_half, second_half)
    }

    fn between(&mut self, one: &mut [usize], other: &mut [usize]) -> Result<()> {
        let (larger, smaller) = if one.len() < other.len() { (other, one) } else { (one, other) };
        let track = self.track_of(larger)?;
        if track.times_near(self.track_of(smaller)?, self.times).is_empty() {
            return Ok(());
        }
        if larger.len() * smaller.len() <= FEW_PAIRS {
            return smaller.iter().try_for_each(|&one| self.try_each(one, larger));
        }
        let (first_half, second_half) = self.halve(larger, track);
        self.between(first_half, smaller)?;
        self.between(second_half, smaller)
    }

    fn try_each(&mut self, one: usize, others: &[usize]) -> Result<()> {
        self.approaches.budget().spend(cost::analysis::APPROACH * others.len() as Work)?;
        for &other in others {
            let near = self.orbits[one].track.times_near(self.orbits[other].track, self.times);
            let both_exist = self.orbits[one].birth.max(self.orbits[other].birth);
            let times = both_exist.max(*near.start())..=*near.end();
            if !times.is_empty() {
                self.approaches.push(Approach { orbit: one, other, times: times.clone() })?;
                self.approaches.push(Approach { orbit: other, other: one, times })?;
            }
        }
        Ok(())
    }

    /// The moving box that holds all of a part.
    fn track_of(&self, part: &[usize]) -> Result<Track> {
        self.approaches.budget().spend(cost::analysis::APPROACH * part.len() as Work)?;
        let mut track = self.orbits[part[0]].track;
        for &index in &part[1..] {
            track.area = track.area.union(self.orbits[index].track.area);
        }
        Ok(track)
    }

    /// Cuts a part in two, across the longer side of its `track`.
    fn halve<'p>(&self, part: &'p mut [usize], track: Track) -> (&'p mut [usize], &'p mut [usize]) {
        let is_wide = track.area.width() > track.area.height();
        let middle = part.len() / 2;
        part.select_nth_unstable_by_key(middle, |&index| {
            let area = self.orbits[index].track.area;
            if is_wide { area.left } else { area.top }
        });
        part.split_at_mut(middle)
    }
}
