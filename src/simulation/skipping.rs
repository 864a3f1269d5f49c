//! Advancing a world, and skipping whole periods once it repeats.

use super::cycle_search::{MAX_BABY_STEPS, find_cycle};
use super::world::World;
use crate::cost::Work;
use crate::error::Result;
use crate::surface::Topology;

/// The generations before the first search of a run.
const FIRST_SEARCH: u64 = 16;
/// A search may stop to take a fingerprint once for every so many generations left in the run.
const GENERATIONS_PER_STOP: u64 = 4096;
/// A run of up to this many generations has no search.
pub const LONGEST_PLAIN_RUN: u64 = 2 * GENERATIONS_PER_STOP;
/// The stops of a search may cost the work of the run so far, divided by this.
const SEARCH_DIVISOR: Work = 16;

impl World {
    /// Advances by `generations`. A long run skips whole periods once the state repeats.
    ///
    /// After an error the state is undefined.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        // With no joined edge to shorten its steps, HashLife already makes repetition cheap.
        let suits_hashlife = matches!(self.topology(), Topology::Unbounded | Topology::Strip);
        if generations <= LONGEST_PLAIN_RUN || suits_hashlife {
            self.compute(generations)
        } else {
            skip_ahead(self, generations)
        }
    }

    /// Advances until the counter is at `generation`, which must not be in the past.
    pub fn advance_to(&mut self, generation: u64) -> Result<()> {
        self.advance(generation - self.generation())
    }
}

/// Advances `world`, and skips whole periods once it repeats.
fn skip_ahead(world: &mut World, generations: u64) -> Result<()> {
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
            && let Some(cycle) = find_cycle(world, longest)?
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
