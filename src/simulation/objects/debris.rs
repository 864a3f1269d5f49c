//! Proving that a pattern is only objects that never meet again.
//!
//! Each object recurs alone, so its cells are known for all time. Two with different velocities are
//! near each other only for a span that arithmetic gives, and two with the same velocity repeat
//! their joint phases. So finitely many moments decide whether they ever meet.

use std::ops::RangeInclusive;

use super::cells::Cells;
use super::orbit::{ALWAYS, Orbit, Time};
use super::{Census, Species, groups};
use crate::budget::Buffer;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::rule::Rule;
use crate::simulation::World;

/// The most joint phases of neighbouring oscillators that are worth checking.
const MAX_JOINT_PERIOD: Time = 1 << 20;

pub struct Debris {
    rule: Rule,
    orbits: Buffer<Orbit>,
    /// The generation that is the orbits' time 0.
    generation: u64,
    /// The last time at which the orbits, run backward, meet.
    last_meeting: Time,
}

struct Approach {
    orbit: usize,
    other: usize,
    times: RangeInclusive<Time>,
}

impl Debris {
    /// Watches the state at `generation` for `window` more, and splits it into groups that each
    /// recur alone within that time, if it can.
    pub fn split(world: &mut World, generation: u64, window: u64) -> Result<Option<Self>> {
        let rule = world.rule();
        let mut orbits = Buffer::new(world.budget());
        for group in groups::split(&Cells::of(world)?, rule, window, None)? {
            let Some(orbit) = Orbit::find(group, rule, window)? else { return Ok(None) };
            orbits.push(orbit)?;
        }
        orbits.sort_unstable_by_key(|orbit| (!orbit.is_moving(), orbit.halo.left));
        let generation = generation + window;
        Ok(Some(Self { rule, orbits, generation, last_meeting: -1 - Time::from(generation) }))
    }

    /// The debris, unless its objects will meet, or move as one and so recur as a whole.
    pub fn prove(mut self) -> Result<Option<Self>> {
        if self.orbits.iter().all(|orbit| orbit.keeps_pace_with(&self.orbits[0])) {
            return Ok(None);
        }
        for approaches in self.approaches()?.chunk_by(|a, b| a.orbit == b.orbit) {
            if self.meets_a_companion(approaches)? {
                return Ok(None);
            }
            for passing in approaches.iter().filter(|approach| approach.times != ALWAYS) {
                for time in (self.last_meeting.max(passing.times.start() - 1) + 1
                    ..=*passing.times.end())
                    .rev()
                {
                    let near = approaches.iter().filter(|approach| approach.times.contains(&time));
                    if self.meet(passing.orbit, near, time)? {
                        self.last_meeting = time;
                        break;
                    }
                }
                if self.last_meeting >= 0 {
                    return Ok(None);
                }
            }
        }
        Ok(Some(self))
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Whether an earlier state is already exactly these objects, with no meeting still to come.
    pub fn is_all_of(&self, world: &mut World, generation: u64) -> Result<bool> {
        let time = Time::from(generation) - Time::from(self.generation);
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
        Ok(census.finish())
    }

    /// Every orbit's approaches to others, by orbit.
    fn approaches(&self) -> Result<Buffer<Approach>> {
        let mut approaches = Buffer::new(self.orbits.budget());
        for (at, orbit) in self.orbits.iter().enumerate() {
            // Ships come first, and then the others from left to right.
            let in_reach = |other: &Orbit| orbit.is_moving() || other.halo.left < orbit.halo.right;
            for (other_at, other) in
                (at + 1..).zip(&self.orbits[at + 1..]).take_while(|entry| in_reach(entry.1))
            {
                approaches.budget().spend(40)?;
                let times = orbit.times_near(other);
                if !times.is_empty() {
                    approaches.push(Approach {
                        orbit: at,
                        other: other_at,
                        times: times.clone(),
                    })?;
                    approaches.push(Approach { orbit: other_at, other: at, times })?;
                }
            }
        }
        approaches.sort_unstable_by_key(|approach| approach.orbit);
        Ok(approaches)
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
        let reach = Rect::around(own()).grown(2);
        let mut owned = Buffer::<(Point, u32)>::new(budget);
        for &Approach { other, .. } in near {
            budget.spend(200)?;
            let within = self.orbits[other]
                .cells_at(time)
                .filter(|&cell| reach.contains(Rect::new(cell, 1, 1)));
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
