//! How a pattern ends, and the first generation at which it does.
//!
//! The pattern runs through its [`youth`], and then from one [`checkpoint`] to the next, until an
//! ending is proved. Bisection then finds where that began.

use super::ending::{DebrisSearch, Ending};
use super::growth::{self, Growth};
use super::objects::{self, Species};
use super::statistics::{self, Statistics};
use super::{checkpoint, youth};
use crate::budget::Buffer;
use crate::error::Result;
use crate::geometry::Point;
use crate::simulation::World;
use crate::simulation::cycle::Cycle;
use crate::surface::Topology;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Extinct,
    StillLife,
    Oscillator { period: u64 },
    Spaceship { period: u64, displacement: Point },
    Debris,
    Undecided,
}

pub struct Analysis {
    pub fate: Fate,
    /// The state in which the fate begins.
    pub world: World,
    ending: Option<Ending>,
    pub growth: Option<Growth>,
}

impl Analysis {
    /// `world` is at the end of a run of `limit` generations, and `earlier` are states of that run.
    fn undecided(
        world: World,
        limit: u64,
        earlier: impl IntoIterator<Item = World>,
    ) -> Result<Self> {
        let watch = growth::watch_length(limit);
        let (from, mut growth) = (world.generation() - watch, None);
        if world.topology() == Topology::Unbounded
            && world.population()? <= growth::MAX_POPULATION
            && let Some(mut earlier) = earlier.into_iter().find(|state| state.generation() <= from)
        {
            earlier.advance_to(from)?;
            growth = growth::watch(earlier, watch)?;
        }
        Ok(Self { fate: Fate::Undecided, world, ending: None, growth })
    }

    /// Only for a still life, an oscillator or a spaceship.
    pub fn statistics(&mut self) -> Result<Option<Statistics>> {
        match self.ending.as_ref().and_then(Ending::cycle) {
            Some(cycle) if self.fate != Fate::Extinct => {
                statistics::measure(self.world.try_clone()?, cycle).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The objects of a decided pattern on the plane. Their codes stand for all their orientations,
    /// so the rule must be isotropic.
    pub fn census(&mut self) -> Result<Option<Buffer<Species>>> {
        let has_codes =
            self.world.topology() == Topology::Unbounded && self.world.rule().is_isotropic();
        let ending = self.ending.as_ref().filter(|_| has_codes);
        let census = ending.map(|ending| match ending {
            Ending::Objects(debris, None) => debris.census(),
            Ending::Objects(_, Some(cycle)) | Ending::Cycle(cycle) => {
                objects::census(&mut self.world, *cycle)
            }
        });
        census.transpose()
    }
}

/// No fate is reported that begins after `limit` generations, nor a recurrence that completes then.
pub fn analyze(mut now: World, limit: u64) -> Result<Analysis> {
    let (mut start, mut previous) = (now.try_clone()?, now.try_clone()?);
    let proof = if let Some(proof) = youth::follow(&mut now, &mut previous, limit)? {
        proof
    } else {
        let mut ages = checkpoint::ages(now.generation() - start.generation(), limit);
        let mut debris = DebrisSearch::new();
        loop {
            let age = ages.next().unwrap_or(limit);
            now.advance_to(start.generation() + age)?;
            match checkpoint::examine(&mut start, &previous, &mut now, limit, &mut debris)? {
                Some(proof) => break proof,
                None if age == limit => return Analysis::undecided(now, limit, [previous, start]),
                None => previous = now.try_clone()?,
            }
        }
    };
    drop(now);

    let ending = proof.ending;
    // The ending may have begun before the previous checkpoint, and been missed there.
    let world = match ending.holds(&mut previous)? {
        true => first_state_of(&ending, start.try_clone()?, previous.generation())?,
        false => first_state_of(&ending, previous, proof.generation)?,
    };
    let (fate, completes_after) = match ending.cycle() {
        None => (Fate::Debris, 0),
        Some(Cycle { period: 1, .. }) if world.population()? == 0 => (Fate::Extinct, 0),
        Some(Cycle { period, displacement }) => match (period, displacement) {
            (1, Point::ORIGIN) => (Fate::StillLife, period),
            (_, Point::ORIGIN) => (Fate::Oscillator { period }, period),
            _ => (Fate::Spaceship { period, displacement }, period),
        },
    };
    if completes_after.saturating_add(world.generation() - start.generation()) > limit {
        let mut last = start.try_clone()?;
        last.advance(limit)?;
        return Analysis::undecided(last, limit, [start]);
    }
    Ok(Analysis { fate, world, ending: Some(ending), growth: None })
}

/// Bisects for the first state in which the ending holds, as it does at generation `already`.
fn first_state_of(ending: &Ending, mut world: World, mut already: u64) -> Result<World> {
    if ending.holds(&mut world)? {
        return Ok(world);
    }
    while already - world.generation() > 1 {
        let mut middle = world.try_clone()?;
        // Steps that are powers of two suit the engines best.
        middle.advance(1 << (already - world.generation() - 1).ilog2())?;
        if ending.holds(&mut middle)? {
            already = middle.generation();
        } else {
            world = middle;
        }
    }
    world.advance_to(already)?;
    Ok(world)
}
