//! How a pattern ends, and the first generation at which it does.
//!
//! The pattern runs at full speed between checkpoints, each half as late again as the last. At
//! each we try to prove an ending. Once one is proved, bisection finds where it began.

use super::World;
use super::cycle::{self, Cycle};
use super::objects::{self, Debris, Tally};
use crate::budget::Buffer;
use crate::error::Result;
use crate::geometry::{Point, Topology};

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
    pub objects: Option<Buffer<Tally>>,
}

/// A recurrence is reported if it completes within `limit` generations; extinction and debris, if
/// they begin within it.
pub fn analyze(mut world: World, limit: u64) -> Result<Analysis> {
    let mut examiner = Examiner { limit, start: world.try_clone()?, failed_splits: 0 };
    let mut now = 0;
    let (ending, proved_at, previous) = loop {
        let previous = (world.try_clone()?, now);
        let checkpoint = (now + now / 2).max(64).min(limit);
        world.advance(checkpoint - now)?;
        now = checkpoint;
        match examiner.examine(&mut world, now)? {
            Some((ending, proved_at)) => break (ending, proved_at, previous),
            None if now == limit => return Ok(undecided(world, limit)),
            None => {}
        }
    };
    drop(world);

    let (mut start, previous_at) = (examiner.start, previous.1);
    let (mut world, generations) = match first_generation(previous, &ending, proved_at)? {
        // It may have begun even before the previous checkpoint.
        (_, early) if early > 0 && early == previous_at => {
            first_generation((start.try_clone()?, 0), &ending, early)?
        }
        first => first,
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
        start.advance(limit)?;
        return Ok(undecided(start, limit));
    }
    let objects = match ending {
        _ if world.topology() != Topology::Unbounded => None,
        Ending::Debris(debris) => Some(debris.census()?),
        Ending::Cycle(cycle) => Some(objects::census(&mut world, cycle)?),
    };
    Ok(Analysis { fate, world, generations, objects })
}

fn undecided(world: World, generations: u64) -> Analysis {
    Analysis { fate: Fate::Undecided, world, generations, objects: None }
}

enum Ending {
    Cycle(Cycle),
    Debris(Debris),
}

impl Ending {
    /// Whether the pattern has reached this ending. Once true, it stays true.
    fn holds(&self, world: &mut World, generation: u64) -> Result<bool> {
        match self {
            Self::Debris(debris) => debris.is_all_of(world, generation),
            Self::Cycle(cycle) => {
                let mut later = world.try_clone()?;
                later.compute(cycle.period)?;
                Ok(later.repeats(world)?.is_some())
            }
        }
    }
}

/// The first state of an ending, from a given state and generation up to `already`, where it holds.
fn first_generation(
    (mut before, mut not_yet): (World, u64),
    ending: &Ending,
    mut already: u64,
) -> Result<(World, u64)> {
    if ending.holds(&mut before, not_yet)? {
        return Ok((before, not_yet));
    }
    while already - not_yet > 1 {
        let middle = not_yet + (already - not_yet) / 2;
        let mut probe = before.try_clone()?;
        probe.compute(middle - not_yet)?;
        if ending.holds(&mut probe, middle)? {
            already = middle;
        } else {
            (before, not_yet) = (probe, middle);
        }
    }
    before.compute(1)?;
    Ok((before, already))
}

struct Examiner {
    limit: u64,
    start: World,
    /// How often a pattern that looked settled did not split into objects. Each doubles our patience.
    failed_splits: u32,
}

impl Examiner {
    /// Looks ahead on copies of `world`. Returns an ending and a generation at which it holds.
    fn examine(&mut self, world: &mut World, now: u64) -> Result<Option<(Ending, u64)>> {
        let is_last = now == self.limit;
        let brief = (now / 64).max(16);
        if world.topology() != Topology::Unbounded {
            return find_cycle(world, now, if is_last { self.limit } else { brief });
        }
        let lookahead = if is_last { now } else { (now / 32).min(1500) };
        if let Some(period) = population_period(world.try_clone()?, lookahead)? {
            // HashLife passes a late checkpoint in no time, and the search must keep up.
            if let Some(found) = find_cycle(world, now, brief.min(1 << 12).max(period))? {
                return Ok(Some(found));
            }
            if let Some(debris) = self.find_debris(world, now, period)? {
                let proved_at = debris.generation();
                return Ok(Some((Ending::Debris(debris), proved_at)));
            }
        }
        if !is_last {
            return Ok(None);
        }
        let longest = self.limit - self.first_as_large(world)?;
        find_cycle(world, now, longest)
    }

    fn find_debris(&mut self, world: &mut World, now: u64, period: u64) -> Result<Option<Debris>> {
        let usual = (2 * period).max(48);
        let window = (usual << self.failed_splits.min(8)).min(usual.max(now));
        let Some(debris) = Debris::split(world, now, window)? else {
            self.failed_splits += 1;
            return Ok(None);
        };
        debris.prove()
    }

    /// A generation before which the pattern was always smaller than the `last` state, which thus
    /// repeats none of those. For a pattern that grows, this leaves few periods to search.
    fn first_as_large(&mut self, last: &mut World) -> Result<u64> {
        let (target, mut world) = (size(last)?, self.start.try_clone()?);
        let mut now = 0;
        for _ in 0..1000 {
            // No side can move more than one cell a generation.
            let safe = ((target - size(&mut world)?) / 2).min((self.limit - now).into());
            if safe < 4 {
                break;
            }
            world.advance(safe as u64)?;
            now += safe as u64;
        }
        Ok(now)
    }
}

fn find_cycle(world: &mut World, now: u64, longest: u64) -> Result<Option<(Ending, u64)>> {
    let mut probe = world.try_clone()?;
    let (Some(found), searched) = cycle::search(&mut probe, longest.max(1))? else {
        return Ok(None);
    };
    // Only a search that starts on the cycle is sure of the smallest period.
    let smallest = cycle::search(&mut probe, found.period)?.0.unwrap_or(found);
    Ok(Some((Ending::Cycle(smallest), now + searched)))
}

fn size(world: &mut World) -> Result<i128> {
    let area = world.pattern()?.area()?;
    Ok(area.width().max(area.height()))
}

/// A period with which the population seems to repeat: a cheap hint that a pattern has settled.
fn population_period(mut world: World, lookahead: u64) -> Result<Option<u64>> {
    const INTERVAL: u64 = 12;
    let mut populations = Vec::new();
    for _ in 0..(lookahead / INTERVAL).clamp(24, 1024) {
        populations.push(world.population()?);
        world.compute(INTERVAL)?;
    }
    let count = populations.len();
    let lag = (1..=count / 2).find(|&lag| populations[lag..] == populations[..count - lag]);
    Ok(lag.map(|lag| lag as u64 * INTERVAL))
}
