//! Seeing that a population rises steadily. This proves nothing.

use serde::Serialize;

use crate::cost::{self, Work};
use crate::error::Result;
use crate::simulation::World;

/// The end of a run is observed for this many generations, or for its last half.
const LONGEST_OBSERVATION: u64 = 4000;
/// A period must fit the observation this many times.
const REPEATS: usize = 4;
/// A larger pattern takes too long to count in every generation.
pub const MAX_OBSERVED_POPULATION: u128 = 1_000_000;
/// A pattern of up to this many cells is observed to the end, even if no period fits. It may be an
/// emitter beside oscillators of other periods.
const CHEAP_POPULATION: u128 = 10_000;

/// A population that rises by the same amount in each period.
#[derive(Clone, Copy, Serialize)]
pub struct Growth {
    pub period: u64,
    /// The rise in each period.
    pub population: u128,
}

/// What was seen of the population, one generation after another.
pub struct Observation {
    pub populations: Vec<u128>,
    /// The shortest period in which the population always rose alike.
    pub growth: Option<Growth>,
}

/// How long to observe at the end of a run of so many `generations`.
pub fn observation_length(generations: u64) -> u64 {
    LONGEST_OBSERVATION.min(generations / 2)
}

/// Counts the population now, and after each of the next `generations`.
pub fn observe(mut world: World, generations: u64) -> Result<Observation> {
    let mut populations = vec![world.population()?];
    let mut periods = Vec::from_iter(1..=generations as usize / REPEATS);
    world.anticipate(generations);
    for now in 1..=generations as usize {
        if periods.is_empty() && populations[0] > CHEAP_POPULATION {
            break;
        }
        world.compute(1)?;
        world.budget().spend(cost::analysis::COEFFICIENT * periods.len() as Work)?;
        populations.push(world.population()?);
        let rise =
            |end: usize, period: usize| populations[end].saturating_sub(populations[end - period]);
        periods.retain(|&period| {
            now < period || rise(now, period) > 0 && rise(now, period) == rise(period, period)
        });
    }
    let growth = periods.first().map(|&period| Growth {
        period: period as u64,
        population: populations[period] - populations[0],
    });
    Ok(Observation { populations, growth })
}
