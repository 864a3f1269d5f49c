//! How a pattern ends, and the first generation at which it does.
//!
//! The pattern runs at full speed between checkpoints, each twice as late as the last. At each one
//! we try to prove an ending. Once one is proved, bisection finds where it began.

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
    let mut start = world.try_clone()?;
    let mut examiner = Examiner { limit, start_size: size(&mut world)?, failed_splits: 0 };
    let mut now = 0;
    let (ending, proved_at) = loop {
        let checkpoint = (2 * now).max(64).min(limit);
        world.advance(checkpoint - now)?;
        now = checkpoint;
        match examiner.examine(&mut world, now)? {
            Some(proved) => break proved,
            None if now == limit => return Ok(undecided(world, limit)),
            None => {}
        }
    };
    drop(world);

    let (mut world, generations) = first_generation(&mut start, &ending, proved_at)?;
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

/// The first state of an ending that is known to hold at generation `proved_at`.
fn first_generation(start: &mut World, ending: &Ending, proved_at: u64) -> Result<(World, u64)> {
    let mut before = start.try_clone()?;
    if ending.holds(&mut before, 0)? {
        return Ok((before, 0));
    }
    let (mut not_yet, mut already) = (0, proved_at);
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
    start_size: i128,
    /// How often a pattern that looked settled did not split into objects. Each doubles our patience.
    failed_splits: u32,
}

impl Examiner {
    /// Looks ahead on copies of `world`. Returns an ending and a generation at which it holds.
    fn examine(&mut self, world: &mut World, now: u64) -> Result<Option<(Ending, u64)>> {
        let is_last = now == self.limit;
        let mut longest = if is_last { self.limit.max(1) } else { (now / 64).max(16) };
        if world.topology() == Topology::Unbounded {
            if let Some(debris) = self.find_debris(world, now)? {
                let proved_at = debris.generation();
                return Ok(Some((Ending::Debris(debris), proved_at)));
            }
            // HashLife passes a late checkpoint in no time, and the search must keep up.
            if !is_last {
                longest = longest.min(1 << 14);
            } else if self.outgrows_its_past(world)? {
                return Ok(None);
            }
        }
        let mut probe = world.try_clone()?;
        let (Some(found), searched) = cycle::search(&mut probe, longest)? else { return Ok(None) };
        let smallest = cycle::search(&mut probe, found.period)?.0.unwrap_or(found);
        Ok(Some((Ending::Cycle(smallest), now + searched)))
    }

    fn find_debris(&mut self, world: &mut World, now: u64) -> Result<Option<Debris>> {
        let lookahead = if now == self.limit { now } else { now / 16 };
        let Some(period) = population_period(world.try_clone()?, lookahead)? else {
            return Ok(None);
        };
        let usual = (2 * period).max(48);
        let window = (usual << self.failed_splits.min(8)).min(usual.max(now));
        let Some(debris) = Debris::split(world, now, window)? else {
            self.failed_splits += 1;
            return Ok(None);
        };
        debris.prove()
    }

    /// Rules out a recurrence when a search for one would take too long. A pattern that recurs
    /// within the limit never gets larger than light could have made it by then.
    fn outgrows_its_past(&self, world: &mut World) -> Result<bool> {
        const WORTHWHILE: std::ops::RangeInclusive<u64> = 1 << 18..=1 << 57;
        if WORTHWHILE.contains(&self.limit) {
            let mut probe = world.try_clone()?;
            for doubling in 0..4 {
                probe.advance(self.limit << doubling)?;
                if size(&mut probe)? > self.start_size + 2 * i128::from(self.limit) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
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
