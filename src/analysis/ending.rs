//! Proving, from one state, that a pattern has reached its final behaviour.

use super::objects::Debris;
use crate::error::Result;
use crate::geometry::Point;
use crate::simulation::World;
use crate::simulation::cycle::{self, Cycle};

/// Objects are watched for this long at first. The next watch is full, and each later one twice that.
const FIRST_WATCH: u64 = 4;
const FULL_WATCH: u64 = 64;
const LONGEST_WATCH: u64 = 2048;
/// Watching goes cell by cell, so there is a bound on the population up to a full watch, and on
/// cells times generations for the longer ones, which may be spent on no debris at all.
const MAX_POPULATION: u128 = 1 << 22;
const MAX_WATCHED_CELLS: u128 = 1 << 24;

pub enum Ending {
    Cycle(Cycle),
    /// Objects that never meet, with their cycle if they recur as a whole.
    Objects(Debris, Option<Cycle>),
}

impl Ending {
    pub fn cycle(&self) -> Option<Cycle> {
        match *self {
            Self::Cycle(cycle) => Some(cycle),
            Self::Objects(_, cycle) => cycle,
        }
    }

    /// Whether the pattern has reached this ending. Once true, it stays true.
    pub fn holds(&self, world: &mut World) -> Result<bool> {
        match self {
            Self::Objects(debris, _) => debris.is_all_of(world),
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

/// Sure to succeed if `world` lies on a cycle of at most `longest`.
pub fn prove_cycle(world: &mut World, longest: u64) -> Result<Option<Proof>> {
    let mut copy = world.try_clone()?;
    let Some(found) = cycle::search(&mut copy, longest.max(1))? else { return Ok(None) };
    let generation = copy.generation();
    // Only a search that starts on the cycle is sure of the smallest period.
    let smallest = cycle::search(&mut copy, found.period)?.unwrap_or(found);
    Ok(Some(Proof { ending: Ending::Cycle(smallest), generation }))
}

/// The ending of objects that will not meet soon, unless they do later.
pub fn prove_objects(debris: Debris) -> Result<Option<Proof>> {
    let generation = debris.generation();
    let ending = if debris.is_a_cycle() {
        debris.cycle()?.map(|cycle| Ending::Objects(debris, Some(cycle)))
    } else {
        debris.prove()?.map(|debris| Ending::Objects(debris, None))
    };
    Ok(ending.map(|ending| Proof { ending, generation }))
}

/// The search for debris, from one checkpoint to the next.
pub struct DebrisSearch {
    /// How long to watch the objects next time.
    watch: u64,
}

impl DebrisSearch {
    pub fn new() -> Self {
        Self { watch: FIRST_WATCH }
    }

    /// Tries one watch, if that ends within `ahead` generations.
    pub fn try_once(&mut self, world: &mut World, ahead: u64) -> Result<Option<Proof>> {
        if !self.may_watch(world, ahead)? {
            return Ok(None);
        }
        let Some(debris) = Debris::split(world, self.watch, ahead - self.watch)? else {
            self.watch = FULL_WATCH.max(2 * self.watch);
            return Ok(None);
        };
        prove_objects(debris)
    }

    /// Tries every watch, until one is long enough.
    pub fn try_all(&mut self, world: &mut World, ahead: u64) -> Result<Option<Proof>> {
        self.watch = FIRST_WATCH;
        loop {
            let watch = self.watch;
            let proof = self.try_once(world, ahead)?;
            if self.watch == watch {
                return Ok(proof);
            }
        }
    }

    fn may_watch(&self, world: &World, ahead: u64) -> Result<bool> {
        let is_affordable = world.population()?
            <= match self.watch {
                ..=FULL_WATCH => MAX_POPULATION,
                watch => MAX_WATCHED_CELLS / u128::from(watch),
            };
        Ok(is_affordable && self.watch <= ahead.min(LONGEST_WATCH))
    }
}

/// The longest period with which `world` could repeat a state that it has had since `start`.
///
/// A state can only repeat one of the same size. So this skips the generations at which the
/// pattern must still have been smaller than it is now, which for a growing one is nearly all.
pub fn longest_possible_period(start: &mut World, world: &World) -> Result<u64> {
    const MAX_JUMPS: usize = 1000;
    const SHORTEST_JUMP: i128 = 4;
    let (mut earlier, target) = (start.try_clone()?, size(world)?);
    for _ in 0..MAX_JUMPS {
        // No side of a bounding box moves outward by more than one cell a generation.
        let gap = target - size(&earlier)?;
        let left = world.generation() - earlier.generation();
        let jump = (gap.x.max(gap.y) / 2).min(left.into());
        if jump < SHORTEST_JUMP {
            break;
        }
        // Steps that are powers of two make the best use of HashLife's memo.
        earlier.advance(1 << jump.ilog2())?;
    }
    Ok(world.generation() - earlier.generation())
}

fn size(world: &World) -> Result<Point> {
    let area = world.extent()?;
    Ok(Point::new(area.width(), area.height()))
}
