//! Finding out that a state recurs, in bounded memory however long the period is.

use super::cycle::Cycle;
use super::world::World;
use crate::budget::Buffer;
use crate::error::Result;

/// The most fingerprints that a search keeps.
pub(super) const MAX_BABY_STEPS: u64 = 4096;

/// One of the successive states with which a search begins. They sort by fingerprint, and then from
/// the latest to the earliest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BabyStep {
    fingerprint: u64,
    /// How many generations before the kept state it was.
    before: u64,
}

/// Advances `world` in search of a cycle, by at most `3 * longest` generations. If the state
/// already lies on a cycle of at most `longest`, its smallest period is found. If it enters one
/// during the search, a multiple may be.
///
/// This is Daniel Shanks's baby-step giant-step method. It takes the fingerprints of n successive
/// states, keeps the last of those states, and then looks only at every nth. On a cycle, one of
/// these has to be among the first n. Fingerprints only rule periods out: each period that they
/// allow is tried, shortest first, by comparing cells with the kept state.
pub fn find_cycle(world: &mut World, longest: u64) -> Result<Option<Cycle>> {
    let giant_step = longest.isqrt().clamp(1, MAX_BABY_STEPS);
    let mut baby_steps = Buffer::new(world.budget());
    for before in (0..giant_step).rev() {
        baby_steps.push(BabyStep { fingerprint: world.fingerprint()?, before })?;
        if before > 0 {
            world.compute(1)?;
        }
    }
    baby_steps.sort_unstable();

    let mut kept = world.try_clone()?;
    // A short period shows at the first stop, which is only one generation on.
    let stops = kept.generation() + 1..=kept.generation() + longest;
    for stop in stops.step_by(giant_step as usize) {
        world.compute(stop - world.generation())?;
        let fingerprint = world.fingerprint()?;
        let first = baby_steps.partition_point(|step| step.fingerprint < fingerprint);
        let matches = baby_steps[first..].iter().take_while(|step| step.fingerprint == fingerprint);
        for step in matches {
            world.compute(stop + step.before - world.generation())?;
            if let Some(displacement) = world.repeats(&mut kept)? {
                let period = world.generation() - kept.generation();
                return Ok(Some(Cycle { period, displacement }));
            }
        }
    }
    Ok(None)
}
