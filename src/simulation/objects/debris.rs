//! Proving that a pattern is only objects that never meet again.
//!
//! Each object recurs alone, so its cells are known for all time. Two with different velocities are
//! near each other only for a span of time that can be computed. Two with the same velocity repeat
//! together. So checking finitely many generations decides whether any two ever meet.

use std::ops::RangeInclusive;

use super::cells::Cells;
use super::orbit::{ALWAYS, Orbit, Time};
use super::{Census, Species, groups};
use crate::budget::Buffer;
use crate::cost;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::rule::Rule;
use crate::simulation::World;

/// The most joint phases of neighbouring oscillators that are worth checking.
const MAX_JOINT_PERIOD: Time = 1 << 20;

pub struct Debris {
    rule: Rule,
    orbits: Buffer<Orbit>,
    /// Sorted by orbit.
    approaches: Buffer<Approach>,
    /// The generation that is the orbits' time 0.
    generation: u64,
    /// The last time at which the orbits, run backward, meet.
    last_meeting: Time,
}

/// The times at which two orbits are near enough that they might meet.
struct Approach {
    orbit: usize,
    other: usize,
    times: RangeInclusive<Time>,
}

impl Debris {
    /// Watches a state for `watch` generations, and splits it into groups that each recur alone
    /// within that time. Fails if it cannot, or if groups meet within `horizon` generations more:
    /// they may be parts of one object, which a longer watch would find.
    pub fn split(world: &mut World, watch: u64, horizon: u64) -> Result<Option<Self>> {
        let rule = world.rule();
        let mut orbits = Buffer::new(world.budget());
        for group in groups::split(&Cells::of(world)?, rule, watch, None)? {
            let Some(orbit) = Orbit::find(&group, rule, watch)? else { return Ok(None) };
            orbits.push(orbit)?;
        }
        orbits.sort_unstable_by_key(|orbit| (!orbit.is_moving(), orbit.envelope.left));
        let (approaches, generation) = (approaches(&orbits)?, world.generation() + watch);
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

    /// The debris, unless it is a cycle or its objects will meet.
    pub fn prove(mut self) -> Result<Option<Self>> {
        if self.is_a_cycle() {
            return Ok(None);
        }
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
        if time <= self.last_meeting {
            return Ok(false);
        }
        let mut expected = Buffer::collect(
            self.orbits.iter().flat_map(|orbit| orbit.cells_at(time)),
            world.budget(),
        )?;
        expected.sort_unstable();
        Ok(world.population()? == expected.len() as u128 && *Cells::of(world)? == *expected)
    }

    pub fn census(&self) -> Result<Buffer<Species>> {
        let mut census = Census::new(self.rule, self.orbits.budget());
        for orbit in self.orbits.iter() {
            census.add(orbit.first_phase(), orbit.cycle())?;
        }
        census.finish()
    }

    fn approaches_by_orbit(&self) -> impl Iterator<Item = &[Approach]> {
        self.approaches.chunk_by(|a, b| a.orbit == b.orbit)
    }

    /// The last of `times` at which orbits of different velocities meet. The search stops early at
    /// a meeting from time 0 on, since any such meeting disproves the debris.
    fn last_collision(&self, times: RangeInclusive<Time>) -> Result<Option<Time>> {
        let mut last = None;
        for approaches in self.approaches_by_orbit() {
            for passing in approaches.iter().filter(|approach| approach.times != ALWAYS) {
                let from = last.map_or(*times.start(), |last| last + 1).max(*passing.times.start());
                for time in (from..=*passing.times.end().min(times.end())).rev() {
                    let near = approaches.iter().filter(|approach| approach.times.contains(&time));
                    if self.meet(passing.orbit, near, time)? {
                        last = Some(time);
                        break;
                    }
                }
                if last >= Some(0) {
                    return Ok(last);
                }
            }
        }
        Ok(last)
    }

    /// Whether an orbit may meet one of those that stay near it for ever.
    fn meets_a_companion(&self, approaches: &[Approach]) -> Result<bool> {
        let orbit = approaches[0].orbit;
        let companions = approaches.iter().filter(|approach| approach.times == ALWAYS);
        let mut joint_period = self.orbits[orbit].period();
        for period in companions.clone().map(|approach| self.orbits[approach.other].period()) {
            let multiples = (1..=period).map(|factor| factor * joint_period);
            match multiples
                .take_while(|&joint| joint <= MAX_JOINT_PERIOD)
                .find(|joint| joint % period == 0)
            {
                Some(joint) => joint_period = joint,
                None => return Ok(true),
            }
        }
        for time in 0..joint_period {
            if self.meet(orbit, companions.clone(), time)? {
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

/// Every orbit's approaches to others, by orbit. Ships must come first, and then the others from
/// left to right.
fn approaches(orbits: &Buffer<Orbit>) -> Result<Buffer<Approach>> {
    let mut approaches = Buffer::new(orbits.budget());
    for (at, orbit) in orbits.iter().enumerate() {
        let in_reach =
            |other: &Orbit| orbit.is_moving() || other.envelope.left < orbit.envelope.right;
        for (other_at, other) in
            (at + 1..).zip(&orbits[at + 1..]).take_while(|entry| in_reach(entry.1))
        {
            approaches.budget().spend(cost::analysis::APPROACH)?;
            let times = orbit.times_near(other);
            if !times.is_empty() {
                approaches.push(Approach { orbit: at, other: other_at, times: times.clone() })?;
                approaches.push(Approach { orbit: other_at, other: at, times })?;
            }
        }
    }
    approaches.sort_unstable_by_key(|approach| approach.orbit);
    Ok(approaches)
}
