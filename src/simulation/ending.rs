//! Proving, from one state, that a pattern has reached its final behaviour.

use super::World;
use super::cycle::{self, Cycle};
use super::objects::Debris;
use crate::error::Result;
use crate::geometry::Point;

/// Objects are watched for this long at first, and then twice as long each time.
const FIRST_WATCH: u64 = 64;
const LONGEST_WATCH: u64 = 2048;
/// A bound on cells times generations. Watching goes cell by cell, so this takes some seconds.
const MAX_WATCHED_CELLS: u128 = 1 << 26;

pub enum Ending {
    Cycle(Cycle),
    Debris(Debris),
}

impl Ending {
    /// Whether the pattern has reached this ending. Once true, it stays true.
    pub fn holds(&self, world: &mut World) -> Result<bool> {
        match self {
            Self::Debris(debris) => debris.is_all_of(world),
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

/// Watches the objects for at most `longest` generations.
pub fn prove_debris(world: &mut World, longest: u64) -> Result<Option<Proof>> {
    let affordable = (MAX_WATCHED_CELLS / world.population()?.max(1)) as u64;
    let mut watch = FIRST_WATCH;
    while watch <= longest.min(affordable).min(LONGEST_WATCH) {
        if let Some(debris) = Debris::split(world, watch, longest - watch)? {
            let generation = debris.generation();
            return Ok(debris
                .prove()?
                .map(|debris| Proof { ending: Ending::Debris(debris), generation }));
        }
        watch *= 2;
    }
    Ok(None)
}

/// The longest period with which `world` could repeat a state that it has had since `start`.
///
/// A state can only repeat one of the same size. So this skips the generations at which the
/// pattern must still have been smaller than it is now, which for a growing one is nearly all.
pub fn longest_possible_period(start: &mut World, world: &mut World) -> Result<u64> {
    const MAX_JUMPS: usize = 1000;
    const SHORTEST_JUMP: i128 = 4;
    let (mut earlier, target) = (start.try_clone()?, size(world)?);
    for _ in 0..MAX_JUMPS {
        // No side of a bounding box moves outward by more than one cell a generation.
        let gap = target - size(&mut earlier)?;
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

fn size(world: &mut World) -> Result<Point> {
    let area = world.pattern()?.area()?;
    Ok(Point::new(area.width(), area.height()))
}
