//! When to look for an ending, and how hard.
//!
//! A pattern runs at full speed between checkpoints, each at 1.5 times the age of the one before.
//! At each, a copy runs ahead in search of an ending. That look-ahead is brief at most checkpoints,
//! and thorough at the last.

use super::ending::{self, DebrisSearch, Proof};
use super::population;
use crate::cost;
use crate::error::Result;
use crate::simulation::World;
use crate::surface::Topology;

const FIRST_CHECKPOINT: u64 = 64;
/// The first checkpoint after this age is thorough too, in case the last one is very far off.
const THOROUGH_AGE: u64 = 100_000;

/// A brief look-ahead covers the generations so far, divided by this.
const BRIEF_DIVISOR: u64 = 32;
const SHORTEST_ON_A_GRID: u64 = 16;
/// The shortest and longest brief look-ahead on the plane. It needs an upper bound there, because
/// HashLife can reach a vast age in no time.
const BRIEF_ON_THE_PLANE: (u64, u64) = (288, 1536);
/// The same for a thorough one: enough for objects whose periods add up to 120, and to 1,000.
const THOROUGH_ON_THE_PLANE: (u64, u64) = (3072, 24_576);

/// The ages at which to look, in order, from `first` on. The last is `limit`.
pub fn ages(first: u64, limit: u64) -> impl Iterator<Item = u64> {
    let earlier =
        |&age: &u64| Some(age - age / 3).filter(|&age| age >= first.max(FIRST_CHECKPOINT));
    std::iter::successors(Some(limit), earlier).collect::<Vec<_>>().into_iter().rev()
}

/// Looks at `now`, which follows `start` and the `previous` checkpoint.
pub fn examine(
    start: &mut World,
    previous: &World,
    now: &mut World,
    limit: u64,
    debris: &mut DebrisSearch,
) -> Result<Option<Proof>> {
    let age = now.generation() - start.generation();
    let is_last = age == limit;
    if now.topology() != Topology::Unbounded {
        let brief = (age / BRIEF_DIVISOR).max(SHORTEST_ON_A_GRID);
        return ending::prove_cycle(now, if is_last { age } else { brief });
    }
    let previous_age = previous.generation() - start.generation();
    let is_thorough = is_last || (previous_age..age).contains(&THOROUGH_AGE);
    let ahead = if is_thorough {
        age.clamp(THOROUGH_ON_THE_PLANE.0, THOROUGH_ON_THE_PLANE.1)
    } else {
        (age / BRIEF_DIVISOR).clamp(BRIEF_ON_THE_PLANE.0, BRIEF_ON_THE_PLANE.1)
    };
    let proof = if population::plainly_grows(now.population()?, previous.population()?) {
        now.anticipate(limit - age);
        None
    } else if population::looks_settled(now, ahead)? {
        match prove_short_cycle(now, ahead)? {
            None if is_thorough => debris.try_all(now, ahead)?,
            None => debris.try_once(now, ahead)?,
            proof => proof,
        }
    } else {
        None
    };
    if proof.is_some() || !is_last {
        return Ok(proof);
    }
    // Whatever the population hints, no recurrence may be missed.
    let longest = ending::longest_possible_period(start, now)?;
    ending::prove_cycle(now, longest)
}

/// Finding a cycle is cheaper than proving debris. The larger the pattern, the greater the saving,
/// and so the longer the period that is worth looking for.
fn prove_short_cycle(world: &mut World, ahead: u64) -> Result<Option<Proof>> {
    let worthwhile = (world.population()? / 8).min(cost::analysis::SPLIT_GENERATIONS.into());
    ending::prove_cycle(world, ahead.max(worthwhile as u64))
}
