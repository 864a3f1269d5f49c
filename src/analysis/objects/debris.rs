//! Proving that a pattern is only objects that never meet again.
//!
//! Each object recurs alone, so its cells are known for all time. Two with different velocities are
//! near each other only for a span of time that can be computed. Two with the same velocity repeat
//! together. So checking finitely many generations decides whether any two ever meet.

use std::iter::from_fn;
use std::ops::RangeInclusive;

use super::approach::{self, Approach};
use super::cells::Cells;
use super::orbit::{Orbit, Time};
use super::{Census, Species, groups};
use crate::budget::Buffer;
use crate::cost;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::rule::Rule;
use crate::simulation::World;
use crate::simulation::cycle::Cycle;

/// The most joint phases of neighbouring oscillators that are worth checking.
const MAX_JOINT_PERIOD: Time = 1 << 20;

/// A group gets this long to recur, however brief the watch.
const COMMON_PERIOD: u64 = 4;

pub struct Debris {
    rule: Rule,
    /// Copies of one object are next to each other.
    orbits: Buffer<Orbit>,
    approaches: Buffer<Approach>,
    /// The generation that is the orbits' time 0.
    generation: u64,
    /// The last time at which the orbits, run backward, meet.
    last_meeting: Time,
}

impl Debris {
    /// Watches a state for `watch` generations, and splits it into groups that each recur alone
    /// within that time. Fails if it cannot, or if groups meet within `horizon` generations more:
    /// they may be parts of one object, which a longer watch would find.
    pub fn split(world: &mut World, watch: u64, horizon: u64) -> Result<Option<Self>> {
        let rule = world.rule();
        let groups = groups::split(&Cells::of(world)?, rule, watch, None)?;
        let mut orbits = Buffer::new(world.budget());
        orbits.reserve_exact(groups.len())?;
        for copies in groups.chunk_by(Cells::is_a_copy_of) {
            let Some(orbit) = Orbit::find(&copies[0], rule, watch.max(COMMON_PERIOD))? else {
                return Ok(None);
            };
            copies.iter().try_for_each(|copy| orbits.push(orbit.moved(copy[0] - copies[0][0])))?;
        }
        drop(groups);
        let (approaches, generation) = (approach::all(&orbits)?, world.generation() + watch);
        let debris = Self { rule, orbits, approaches, generation, last_meeting: Time::MIN };
        for approaches in debris.approaches_by_orbit() {
            if debris.meets_a_companion(approaches)? {
                return Ok(None);
            }
        }
        Ok(debris.last_collision(0..=horizon.into())?.is_none().then_some(debris))
    }

    /// Whether all objects have one velocity, so that they recur as a whole.
    pub fn is_a_cycle(&self) -> bool {
        self.orbits.iter().all(|orbit| orbit.has_velocity_of(&self.orbits[0]))
    }

    /// The shortest cycle of such objects, unless that is longer than any run.
    pub fn cycle(&self) -> Result<Option<Cycle>> {
        let Some(mut period) = joint_period(self.orbits.iter(), u64::MAX.into()) else {
            return Ok(None);
        };
        let (first, longest) = (self.cells_at(0)?, self.orbits.iter().map(Orbit::period).max());
        let displacement = |time: Time| Ok(self.cells_at(time)?.displacement_from(&first));
        // Objects may take each other's places, and the whole then recurs before they do.
        for factor in 2..=longest.unwrap_or(1) {
            while period % factor == 0 && displacement(period / factor)?.is_some() {
                period /= factor;
            }
        }
        displacement(period)
            .map(|by| Some(Cycle { period: period as u64, displacement: by.unwrap_or_default() }))
    }

    /// The debris, unless its objects will meet.
    pub fn prove(mut self) -> Result<Option<Self>> {
        let since_generation_0 = -Time::from(self.generation)..=Time::MAX;
        self.last_meeting = self.last_collision(since_generation_0)?.unwrap_or(Time::MIN);
        Ok((self.last_meeting < 0).then_some(self))
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Whether an earlier state is already exactly these objects, with no meeting still to come.
    pub fn is_all_of(&self, world: &mut World) -> Result<bool> {
        let time = Time::from(world.generation()) - Time::from(self.generation);
        let population = self.orbits.iter().map(|orbit| orbit.cells_at(time).len() as u128);
        Ok(time > self.last_meeting
            && world.population()? == population.sum()
            && *Cells::of(world)? == *self.cells_at(time)?)
    }

    pub fn census(&self) -> Result<Buffer<Species>> {
        let mut census = Census::new(self.rule, self.orbits.budget());
        for copies in self.orbits.chunk_by(Orbit::is_a_copy_of) {
            census.add(copies[0].first_phase(), copies[0].cycle(), copies.len() as u64)?;
        }
        census.finish()
    }

    fn cells_at(&self, time: Time) -> Result<Cells> {
        let cells = self.orbits.iter().flat_map(|orbit| orbit.cells_at(time));
        Cells::sorted(Buffer::collect(cells, self.orbits.budget())?)
    }

    fn approaches_by_orbit(&self) -> impl Iterator<Item = &[Approach]> {
        self.approaches.chunk_by(|a, b| a.orbit == b.orbit)
    }

    /// The last of `times` at which orbits of different velocities meet. The search stops early at
    /// a meeting from time 0 on, since any such meeting disproves the debris.
    fn last_collision(&self, times: RangeInclusive<Time>) -> Result<Option<Time>> {
        let mut last = None;
        let ships = self.approaches_by_orbit().filter(|own| self.orbits[own[0].orbit].is_moving());
        for approaches in ships {
            let from = last.map_or(*times.start(), |last| last + 1);
            last = self.last_collision_of(approaches, from..=*times.end())?.or(last);
            if last >= Some(0) {
                break;
            }
        }
        Ok(last)
    }

    /// Follows one ship backward in time, and skips the spans in which it passes nothing.
    fn last_collision_of(
        &self,
        approaches: &[Approach],
        times: RangeInclusive<Time>,
    ) -> Result<Option<Time>> {
        let (mut earlier, mut near) = (approaches.iter().peekable(), Vec::new());
        let mut time = *times.end();
        while time >= *times.start() {
            near.extend(from_fn(|| earlier.next_if(|approach| *approach.times.end() >= time)));
            near.retain(|approach| *approach.times.start() <= time);
            if near.iter().all(|approach| approach.lasts_for_ever()) {
                let Some(next) = earlier.peek() else { break };
                time = *next.times.end();
            } else if self.meet(approaches[0].orbit, near.iter().copied(), time)? {
                return Ok(Some(time));
            } else {
                time -= 1;
            }
        }
        Ok(None)
    }

    /// Whether an orbit may meet one of those that stay near it for ever.
    fn meets_a_companion(&self, approaches: &[Approach]) -> Result<bool> {
        let orbit = approaches[0].orbit;
        let companions = &approaches[..approaches.partition_point(Approach::lasts_for_ever)];
        let all = companions.iter().map(|approach| approach.other).chain([orbit]);
        let Some(period) = joint_period(all.map(|at| &self.orbits[at]), MAX_JOINT_PERIOD) else {
            return Ok(true);
        };
        for time in (0..period).take_while(|_| !companions.is_empty()) {
            if self.meet(orbit, companions.iter(), time)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether an orbit meets any of those `near` it at `time`.
    fn meet<'a>(
        &self,
        orbit: usize,
        near: impl Iterator<Item = &'a Approach>,
        time: Time,
    ) -> Result<bool> {
        let budget = self.orbits.budget();
        let own = || self.orbits[orbit].cells_at(time);
        let vicinity = Rect::around(own()).grown(2);
        let mut owned = Buffer::<(Point, u32)>::new(budget);
        for &Approach { other, .. } in near {
            budget.spend(cost::analysis::PLACE_OBJECT)?;
            let within = self.orbits[other]
                .cells_at(time)
                .filter(|&cell| vicinity.contains(Rect::new(cell, 1, 1)));
            within.into_iter().try_for_each(|cell| owned.push((cell, other as u32)))?;
        }
        if owned.is_empty() {
            return Ok(false);
        }
        own().try_for_each(|cell| owned.push((cell, orbit as u32)))?;
        owned.sort_unstable();
        if owned.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Ok(true);
        }
        let mut met = false;
        Cells(Buffer::collect(owned.iter().map(|entry| entry.0), budget)?).for_each_site(
            |site| {
                met |= site.cells().any(|cell| owned[cell].1 == orbit as u32)
                    && site.is_a_meeting(self.rule, |cell| owned[cell].1);
                Ok(())
            },
        )?;
        Ok(met)
    }
}

/// The least common multiple of the periods, if that is at most `longest`.
fn joint_period<'a>(mut orbits: impl Iterator<Item = &'a Orbit>, longest: Time) -> Option<Time> {
    orbits.try_fold(1, |joint, orbit| {
        let multiples = (1..).map(|factor| factor * joint);
        multiples.take_while(|&joint| joint <= longest).find(|joint| joint % orbit.period() == 0)
    })
}
