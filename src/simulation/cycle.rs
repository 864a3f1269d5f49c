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
/// The stops of a search may cost the work of the run so far, divided by this.
const SEARCH_DIVISOR: Work = 16;

/// How a state recurs: after `period` generations it is the same, moved by `displacement`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub period: u64,
    pub displacement: Point,
}

/// Advances `world`, and skips whole periods once it repeats.
pub fn skip_ahead(world: &mut World, generations: u64) -> Result<()> {
    let start = world.generation();
    let end = start + generations;
    // What the run has cost without its searches.
    let mut run_work = 0;
    // What it costs to stop for a fingerprint.
    let mut stop_work = 0;
    while end - world.generation() > LONGEST_PLAIN_RUN {
        // Each search comes when the run is twice as old, so that an early cycle is found early.
        let age = world.generation() - start;
        let left = end - world.generation();
        world.anticipate(left);
        let until_search = age.max(FIRST_SEARCH).min(left - 1);
        run_work += work_of(world, |world| world.compute(until_search))?;
        let search_work = run_work / SEARCH_DIVISOR;
        if search_work < stop_work {
            continue;
        }
        stop_work = work_of(world, stop_once)?.max(1);

        let age = world.generation() - start;
        let left = end - world.generation();
        let stops = (search_work / stop_work).min(left / GENERATIONS_PER_STOP);
        let longest_affordable = stops.saturating_mul(stops.min(MAX_BABY_STEPS));
        // A search advances by up to three times `longest`, and must not pass the end.
        let longest = longest_affordable.min(age).min(left / 3);
        if longest >= 2
            && let Some(cycle) = search(world, longest)?
        {
            world.skip((end - world.generation()) / cycle.period, cycle)?;
            break;
        }
    }
    world.compute(end - world.generation())
}

/// Does what a search does at each stop, so that the cost can be measured.
fn stop_once(world: &mut World) -> Result<()> {
    world.compute(1)?;
    world.fingerprint()?;
    Ok(())
}

/// Runs `action`, and returns the work that it took.
fn work_of(world: &mut World, action: impl FnOnce(&mut World) -> Result<()>) -> Result<Work> {
    let before = world.budget().spent();
    action(world)?;
    Ok(world.budget().spent() - before)
}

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
pub fn search(world: &mut World, longest: u64) -> Result<Option<Cycle>> {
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
