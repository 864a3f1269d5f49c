//! Finding out that a state recurs, in memory that does not grow with the wait.

use super::World;
use crate::budget::Map;
use crate::error::Result;
use crate::geometry::Point;

/// The most fingerprints that a search keeps.
const MAX_STRIDE: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub period: u64,
    pub displacement: Point,
}

/// Advances `world`, and skips whole periods once it repeats.
pub fn skip_ahead(world: &mut World, generations: u64) -> Result<()> {
    if world.pattern()?.area()?.is_empty() {
        return Ok(());
    }
    let mut done = 0;
    loop {
        // A search interrupts the run about 2 * sqrt(longest) times, which must be few beside the rest.
        let left = generations - done;
        let longest = done.max(16).min((left / 4096).saturating_pow(2)).min(left / 4);
        if longest < 2 {
            return world.compute(left);
        }
        let (cycle, searched) = search(world, longest)?;
        if let Some(cycle) = cycle {
            return world.compute((left - searched) % cycle.period);
        }
        let rest = done.saturating_sub(searched).min(left - searched);
        world.compute(rest)?;
        done += searched + rest;
    }
}

/// Advances `world` in search of a cycle, and returns it with the generations used, at most
/// `3 * longest`. If the state already lies on a cycle of at most `longest`, its smallest period is
/// found. If it enters one during the search, a multiple may be.
///
/// This is Shanks's baby-step giant-step method. It takes the fingerprints of `stride` successive
/// states, keeps the last of them, and then looks only at every `stride`th state. One of those has
/// to land among the fingerprints. That suggests a period, and the kept state proves it.
pub fn search(world: &mut World, longest: u64) -> Result<(Option<Cycle>, u64)> {
    let stride = longest.isqrt().clamp(1, MAX_STRIDE);
    let mut before_kept = Map::new(world.budget());
    for distance in (0..stride).rev() {
        before_kept.insert(world.pattern()?.fingerprint()?, distance)?;
        world.compute(distance.min(1))?;
    }
    let mut kept = world.try_clone()?;
    let mut since_kept = 0;
    for giant in 0..longest.div_ceil(stride) {
        // A short period shows at the first stop, which is only one generation on.
        let stop = 1 + giant * stride;
        world.compute(stop - since_kept)?;
        since_kept = stop;
        if let Some(&distance) = before_kept.get(&world.pattern()?.fingerprint()?) {
            world.compute(distance)?;
            since_kept += distance;
            if let Some(displacement) = world.repeats(&mut kept)? {
                let cycle = Cycle { period: since_kept, displacement };
                return Ok((Some(cycle), stride - 1 + since_kept));
            }
        }
    }
    Ok((None, stride - 1 + since_kept))
}
