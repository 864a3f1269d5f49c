//! Proving, from one state, that a pattern has settled: into a cycle, or into debris.

use super::objects::{Catalogue, Cells, Census, Debris, Species, Split};
use crate::error::Result;
use crate::geometry::Point;
use crate::simulation::{Cycle, World, find_cycle};

/// The generations in the first watch of some objects, and in the second. Each later one doubles.
const FIRST_WATCH: u64 = 4;
const SECOND_WATCH: u64 = 64;
pub const LONGEST_WATCH: u64 = 2048;
/// The largest population that is watched, up to the second watch. Watching goes cell by cell.
const MAX_WATCHED_POPULATION: u128 = 1 << 22;
/// The most cells times generations in a longer watch, which may be spent on no debris at all.
const MAX_DEBRIS_WATCH_CELLS: u128 = 1 << 24;

/// The final behaviour of a pattern that has settled.
pub enum Ending {
    Cycle(Cycle),
    /// Objects that never meet. They have a `cycle` if they recur as a whole.
    Objects {
        debris: Debris,
        cycle: Option<Cycle>,
    },
}

impl Ending {
    pub fn cycle(&self) -> Option<Cycle> {
        match *self {
            Self::Cycle(cycle) => Some(cycle),
            Self::Objects { cycle, .. } => cycle,
        }
    }

    /// A generation from `since` on, before which the ending cannot have begun.
    pub fn earliest_generation(&self, since: u64) -> Result<u64> {
        match self {
            Self::Objects { debris, cycle: None } => debris.earliest_generation(since),
            _ => Ok(since),
        }
    }

    /// Whether a state has reached this ending. From the earliest generation on, once that is true
    /// it stays true.
    pub fn holds(&self, world: &mut World) -> Result<bool> {
        match self {
            Self::Objects { debris, .. } => debris.is_all_of(world),
            Self::Cycle(cycle) => {
                let mut later = world.try_clone()?;
                later.compute(cycle.period)?;
                Ok(later.repeats(world)?.is_some())
            }
        }
    }

    /// Shows `visit` the objects of a `state` on the plane that has reached this ending. One kind may
    /// come several times.
    pub fn for_each_species(
        &self,
        state: &mut World,
        visit: impl FnMut(&Species) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Objects { debris, cycle } => debris.for_each_species(*cycle, visit),
            Self::Cycle(cycle) => {
                let census = Census::of_a_cycle(&Cells::of(state)?, state.rule(), cycle.period)?;
                census.finish().iter().try_for_each(visit)
            }
        }
    }
}

/// An ending, and a generation at which it holds. That need not be the first.
pub struct Proof {
    pub ending: Ending,
    pub generation: u64,
}

impl Proof {
    /// The ending that `debris` is. There is none if it is a cycle that is longer than any run.
    pub fn of_debris(debris: Debris) -> Result<Option<Self>> {
        let mut cycle = None;
        if debris.is_a_cycle() {
            cycle = debris.cycle()?;
            if cycle.is_none() {
                return Ok(None);
            }
        }
        Ok(Some(Self {
            generation: debris.generation(),
            ending: Ending::Objects { debris, cycle },
        }))
    }
}

/// Looks for a cycle. This is sure to succeed if `world` lies on one of at most `longest`.
pub fn prove_cycle(world: &mut World, longest: u64) -> Result<Option<Proof>> {
    let mut copy = world.try_clone()?;
    let Some(found) = find_cycle(&mut copy, longest.max(1))? else { return Ok(None) };
    let generation = copy.generation();
    // Only a search that starts on the cycle is sure of the smallest period.
    let smallest = find_cycle(&mut copy, found.period)?.unwrap_or(found);
    Ok(Some(Proof { ending: Ending::Cycle(smallest), generation }))
}

/// The search for debris. It remembers, from one checkpoint to the next, how long a watch it needs.
pub struct DebrisSearch {
    watch: u64,
}

impl DebrisSearch {
    pub fn new() -> Self {
        Self { watch: FIRST_WATCH }
    }

    /// Tries one watch, if that ends within `ahead` generations.
    pub fn try_once(
        &mut self,
        world: &mut World,
        ahead: u64,
        catalogue: &mut Catalogue,
    ) -> Result<Option<Proof>> {
        if !self.may_watch(world.population()?, ahead) {
            return Ok(None);
        }
        let cells = Cells::of(world)?;
        let horizon = ahead - self.watch;
        match Debris::split(&cells, world.generation(), self.watch, horizon, catalogue)? {
            Split::Proved(debris) => Proof::of_debris(debris),
            Split::MeetsLater => Ok(None),
            Split::NeedsLongerWatch => {
                self.watch = SECOND_WATCH.max(2 * self.watch);
                Ok(None)
            }
        }
    }

    /// Tries every watch, until one is long enough.
    pub fn try_all(
        &mut self,
        world: &mut World,
        ahead: u64,
        catalogue: &mut Catalogue,
    ) -> Result<Option<Proof>> {
        self.watch = FIRST_WATCH;
        loop {
            let watch = self.watch;
            let proof = self.try_once(world, ahead, catalogue)?;
            if self.watch == watch {
                return Ok(proof);
            }
        }
    }

    fn may_watch(&self, population: u128, ahead: u64) -> bool {
        let max_population = if self.watch <= SECOND_WATCH {
            MAX_WATCHED_POPULATION
        } else {
            MAX_DEBRIS_WATCH_CELLS / u128::from(self.watch)
        };
        population <= max_population && self.watch <= ahead.min(LONGEST_WATCH)
    }
}

/// The longest period with which `world` could repeat a state that it has had since `start`.
///
/// A state can only repeat one of the same size. So this skips the generations at which the
/// pattern must still have been smaller than it is now, which for a growing one is nearly all.
pub fn longest_possible_period(start: &mut World, world: &World) -> Result<u64> {
    const MAX_JUMPS: usize = 1000;
    const SHORTEST_JUMP: i128 = 4;
    let mut earlier = start.try_clone()?;
    let target = size(world)?;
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
