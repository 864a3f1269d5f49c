//! Proving, from one state, that a pattern has reached its final behaviour.

use super::World;
use super::cycle::{self, Cycle};
use super::objects::Debris;
use crate::error::Result;
use crate::geometry::{Point, Topology};

/// A look before the last one covers this fraction of the generations so far, within bounds.
/// HashLife passes a late checkpoint in no time, and looking must keep up with it.
const GLANCE_DIVISOR: u64 = 32;
const SHORTEST_GLANCE: u64 = 16;
const LONGEST_GLANCE_ON_THE_PLANE: u64 = 1536;

/// The population is sampled at a multiple of the commonest periods.
const SAMPLE_INTERVAL: u64 = 12;
const FEWEST_SAMPLES: u64 = 24;
const FEWEST_LAST_SAMPLES: u64 = 128;
const MOST_SAMPLES: u64 = 1024;

/// Objects are watched for at least this long, since a population may hide their periods.
const SHORTEST_WATCH: u64 = 48;

pub enum Ending {
    Cycle(Cycle),
    Debris(Debris),
}

impl Ending {
    /// Whether the pattern has reached this ending. Once true, it stays true.
    pub fn holds(&self, world: &mut World, generation: u64) -> Result<bool> {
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

pub struct Proof {
    pub ending: Ending,
    /// A generation at which it holds.
    pub generation: u64,
}

/// Looks ahead on copies of a state: briefly at first, and thoroughly at the last generation.
pub struct Examiner {
    last: u64,
    /// How often a pattern that looked settled did not split. Each time doubles the next watch.
    failed_splits: u32,
}

impl Examiner {
    pub fn new(last: u64) -> Self {
        Self { last, failed_splits: 0 }
    }

    /// `world` is `now` generations after `start`.
    pub fn examine(
        &mut self,
        world: &mut World,
        now: u64,
        start: &mut World,
    ) -> Result<Option<Proof>> {
        let is_last = now == self.last;
        let glance = (now / GLANCE_DIVISOR).max(SHORTEST_GLANCE);
        if world.topology() != Topology::Unbounded {
            return find_cycle(world, now, if is_last { now } else { glance });
        }
        let glance = glance.min(LONGEST_GLANCE_ON_THE_PLANE);
        let samples = match is_last {
            true => (now / SAMPLE_INTERVAL).clamp(FEWEST_LAST_SAMPLES, MOST_SAMPLES),
            false => (glance / SAMPLE_INTERVAL).max(FEWEST_SAMPLES),
        };
        if let Some(period) = population_period(world.try_clone()?, samples as usize)? {
            if let Some(proof) = find_cycle(world, now, glance.max(period))? {
                return Ok(Some(proof));
            }
            if let Some(debris) = self.find_debris(world, now, period)? {
                return Ok(Some(Proof {
                    generation: debris.generation(),
                    ending: Ending::Debris(debris),
                }));
            }
        }
        if !is_last {
            return Ok(None);
        }
        let longest = now - smaller_until(start.try_clone()?, size(world)?, now)?;
        find_cycle(world, now, longest)
    }

    fn find_debris(&mut self, world: &mut World, now: u64, period: u64) -> Result<Option<Debris>> {
        let usual = (2 * period).max(SHORTEST_WATCH);
        let watch = (usual << self.failed_splits.min(8)).min(usual.max(now));
        let Some(debris) = Debris::split(world, now, watch)? else {
            self.failed_splits += 1;
            return Ok(None);
        };
        debris.prove()
    }
}

fn find_cycle(world: &mut World, now: u64, longest: u64) -> Result<Option<Proof>> {
    let mut probe = world.try_clone()?;
    let (Some(found), searched) = cycle::search(&mut probe, longest.max(1))? else {
        return Ok(None);
    };
    // Only a search that starts on the cycle is sure of the smallest period.
    let smallest = cycle::search(&mut probe, found.period)?.0.unwrap_or(found);
    Ok(Some(Proof { ending: Ending::Cycle(smallest), generation: now + searched }))
}

/// A period with which the population seems to repeat: a cheap hint that a pattern has settled.
fn population_period(mut world: World, samples: usize) -> Result<Option<u64>> {
    let mut populations = vec![world.population()?];
    while populations.len() < samples {
        world.compute(SAMPLE_INTERVAL)?;
        let population = world.population()?;
        // An explosion is not worth following.
        if population / 16 > populations[0] {
            return Ok(None);
        }
        populations.push(population);
    }
    let lag = (1..=samples / 2).find(|&lag| populations[lag..] == populations[..samples - lag]);
    Ok(lag.map(|lag| lag as u64 * SAMPLE_INTERVAL))
}

/// A generation, at most `last`, before which `world` is always narrower or shorter than `target`.
/// A state of that size repeats none of those, so a pattern that grows has few periods to search.
fn smaller_until(mut world: World, target: Point, last: u64) -> Result<u64> {
    const MOST_JUMPS: usize = 1000;
    let mut now = 0;
    for _ in 0..MOST_JUMPS {
        // No side can move more than one cell a generation.
        let gap = target - size(&mut world)?;
        let jump = (gap.x.max(gap.y) / 2).min((last - now).into());
        if jump < 4 {
            break;
        }
        world.advance(jump as u64)?;
        now += jump as u64;
    }
    Ok(now)
}

fn size(world: &mut World) -> Result<Point> {
    let area = world.pattern()?.area()?;
    Ok(Point::new(area.width(), area.height()))
}
