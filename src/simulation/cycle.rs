//! Finding out that a state recurs, in bounded memory however long the period is.

use super::World;
use crate::budget::Buffer;
use crate::cost::Work;
use crate::error::Result;
use crate::geometry::Point;

/// The most fingerprints that a search keeps.
const MAX_BABY_STEPS: u64 = 4096;
/// The generations before the first search of a run.
const FIRST_SEARCH: u64 = 16;
/// A search stops for a fingerprint at most once in this many generations that it could skip.
const GENERATIONS_PER_STOP: u64 = 4096;
/// A run of up to this many generations has no search.
pub const LONGEST_PLAIN_RUN: u64 = 2 * GENERATIONS_PER_STOP;
/// Its stops may cost the work of the run so far, divided by this.
const SEARCH_DIVISOR: Work = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub period: u64,
    pub displacement: Point,
}

/// Advances `world`, and skips whole periods once it repeats.
pub fn skip_ahead(world: &mut World, generations: u64) -> Result<()> {
    let (start, end) = (world.generation(), world.generation() + generations);
    // What the run has cost without its searches, and what it costs to stop for a fingerprint.
    let (mut run_work, mut stop_work) = (0, 0);
    while end - world.generation() > LONGEST_PLAIN_RUN {
        // Each search comes when the run is twice as old, so that an early cycle is found early.
        let (age, left) = (world.generation() - start, end - world.generation());
        world.anticipate(left);
        run_work += work_of(world, |world| world.compute(age.max(FIRST_SEARCH).min(left - 1)))?;
        if run_work / SEARCH_DIVISOR < stop_work {
            continue;
        }
        stop_work =
            work_of(world, |world| world.compute(1).and_then(|()| world.fingerprint()))?.max(1);
        let (age, left) = (world.generation() - start, end - world.generation());
        let stops = (run_work / SEARCH_DIVISOR / stop_work).min(left / GENERATIONS_PER_STOP);
        // A search advances by up to three times `longest`, and must not pass the end.
        let longest = stops.saturating_mul(stops.min(MAX_BABY_STEPS)).min(age).min(left / 3);
        if longest >= 2
            && let Some(cycle) = search(world, longest)?
        {
            world.skip((end - world.generation()) / cycle.period, cycle)?;
            break;
        }
    }
    world.compute(end - world.generation())
}

fn work_of<T>(world: &mut World, action: impl FnOnce(&mut World) -> Result<T>) -> Result<Work> {
    let before = world.budget().spent();
    action(world)?;
    Ok(world.budget().spent() - before)
}

/// Advances `world` in search of a cycle, by at most `3 * longest` generations. If the state already
/// lies on a cycle of at most `longest`, its smallest period is found. If it enters one during the
/// search, a multiple may be.
///
/// This is Daniel Shanks's baby-step giant-step method. It takes the fingerprints of n successive
/// states, keeps the last of those states, and then looks only at every nth. On a cycle, one of
/// these has to be among the first n. Fingerprints only rule periods out: each period that they
/// allow is tried, shortest first, by comparing cells with the kept state.
pub fn search(world: &mut World, longest: u64) -> Result<Option<Cycle>> {
    let giant_step = longest.isqrt().clamp(1, MAX_BABY_STEPS);
    // Each fingerprint, and how long before the kept state it was taken.
    let mut baby_steps = Buffer::new(world.budget());
    for before in (0..giant_step).rev() {
        baby_steps.push((world.fingerprint()?, before))?;
        world.compute(before.min(1))?;
    }
    baby_steps.sort_unstable();

    let mut kept = world.try_clone()?;
    // A short period shows at the first stop, which is only one generation on.
    for stop in (kept.generation() + 1..=kept.generation() + longest).step_by(giant_step as usize) {
        world.compute(stop - world.generation())?;
        let fingerprint = world.fingerprint()?;
        let first = baby_steps.partition_point(|step| step.0 < fingerprint);
        for (_, before) in baby_steps[first..].iter().take_while(|step| step.0 == fingerprint) {
            world.compute(stop + before - world.generation())?;
            if let Some(displacement) = world.repeats(&mut kept)? {
                let period = world.generation() - kept.generation();
                return Ok(Some(Cycle { period, displacement }));
            }
        }
    }
    Ok(None)
}
