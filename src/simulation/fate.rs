//! How a pattern ends, and the first generation at which it does.
//!
//! The pattern runs at full speed between checkpoints, each half as late again as the last. At
//! each we try to prove an ending. Once one is proved, bisection finds where it began.

use super::World;
use super::cycle::Cycle;
use super::ending::{Ending, Examiner};
use super::objects::{self, Species};
use crate::budget::Buffer;
use crate::error::Result;
use crate::geometry::{Point, Topology};

const FIRST_CHECKPOINT: u64 = 64;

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
    /// The state in which the fate begins, and how many generations on that is.
    pub world: World,
    pub generations: u64,
    /// On the plane, unless the fate is undecided.
    pub objects: Option<Buffer<Species>>,
}

/// A state, and how many generations after the start it is.
struct Moment {
    world: World,
    generation: u64,
}

impl Moment {
    fn try_clone(&mut self) -> Result<Self> {
        Ok(Self { world: self.world.try_clone()?, ..*self })
    }

    fn advance_to(&mut self, generation: u64) -> Result<()> {
        self.world.advance(generation - std::mem::replace(&mut self.generation, generation))
    }

    fn has_reached(&mut self, ending: &Ending) -> Result<bool> {
        ending.holds(&mut self.world, self.generation)
    }

    /// The first moment of `ending`, from this one up to a generation at which it holds `already`.
    fn first_of(mut self, ending: &Ending, mut already: u64) -> Result<Self> {
        if self.has_reached(ending)? {
            return Ok(self);
        }
        while already - self.generation > 1 {
            let mut middle = self.try_clone()?;
            middle.advance_to(self.generation.midpoint(already))?;
            if middle.has_reached(ending)? {
                already = middle.generation;
            } else {
                self = middle;
            }
        }
        self.advance_to(already)?;
        Ok(self)
    }

    fn undecided(mut self, limit: u64) -> Result<Analysis> {
        self.advance_to(limit)?;
        Ok(Analysis { fate: Fate::Undecided, world: self.world, generations: limit, objects: None })
    }
}

/// No fate is reported that begins after `limit` generations, nor a recurrence that completes then.
pub fn analyze(world: World, limit: u64) -> Result<Analysis> {
    let mut now = Moment { world, generation: 0 };
    let (mut start, mut previous) = (now.try_clone()?, now.try_clone()?);
    let mut examiner = Examiner::new(limit);
    let proof = loop {
        now.advance_to((now.generation / 2 * 3).max(FIRST_CHECKPOINT).min(limit))?;
        match examiner.examine(&mut now.world, now.generation, &mut start.world)? {
            Some(proof) => break proof,
            None if now.generation == limit => return now.undecided(limit),
            None => previous = now.try_clone()?,
        }
    };
    drop(now);

    let ending = proof.ending;
    // The ending may have begun before the previous checkpoint, and been missed there.
    let Moment { mut world, generation: generations } = match previous.has_reached(&ending)? {
        true => start.try_clone()?.first_of(&ending, previous.generation)?,
        false => previous.first_of(&ending, proof.generation)?,
    };
    let (fate, completes_after) = match ending {
        Ending::Debris(_) => (Fate::Debris, 0),
        Ending::Cycle(Cycle { period: 1, .. }) if world.population()? == 0 => (Fate::Extinct, 0),
        Ending::Cycle(Cycle { period, displacement }) => match (period, displacement) {
            (1, Point::ORIGIN) => (Fate::StillLife, period),
            (_, Point::ORIGIN) => (Fate::Oscillator { period }, period),
            _ => (Fate::Spaceship { period, displacement }, period),
        },
    };
    if generations + completes_after > limit {
        return start.undecided(limit);
    }
    let objects = match ending {
        _ if world.topology() != Topology::Unbounded => None,
        Ending::Debris(debris) => Some(debris.census()?),
        Ending::Cycle(cycle) => Some(objects::census(&mut world, cycle)?),
    };
    Ok(Analysis { fate, world, generations, objects })
}
