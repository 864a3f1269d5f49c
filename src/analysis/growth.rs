//! Seeing that a population rises steadily. This proves nothing.

use serde::Serialize;

use crate::budget::Budget;
use crate::cost::{self, Work};
use crate::error::Result;
use crate::simulation::World;

/// The end of a run is watched for this many generations, or for its last half.
const LONGEST_WATCH: u64 = 4000;
/// A period must fit the watch this many times.
const REPEATS: usize = 4;
/// A larger pattern takes too long to count in every generation.
pub const MAX_POPULATION: u128 = 1_000_000;

/// A population that rises by the same amount in each period.
#[derive(Clone, Copy, Serialize)]
pub struct Growth {
    pub period: u64,
    /// The rise in each period.
    pub population: u128,
}

impl Growth {
    /// The shortest period in which `populations`, one for each generation, always rise alike.
    pub fn of(populations: &[u128], budget: &Budget) -> Result<Option<Self>> {
        for period in 1..=(populations.len() - 1) / REPEATS {
            budget.spend(cost::analysis::COEFFICIENT * populations.len() as Work)?;
            let rise = populations[period].saturating_sub(populations[0]);
            let mut pairs = populations.iter().zip(&populations[period..]);
            if rise > 0 && pairs.all(|(&before, &after)| before + rise == after) {
                return Ok(Some(Self { period: period as u64, population: rise }));
            }
        }
        Ok(None)
    }
}

/// How long to watch at the end of a run of so many `generations`.
pub fn watch_length(generations: u64) -> u64 {
    LONGEST_WATCH.min(generations / 2)
}

/// The population now, and after each of the next `generations`.
pub fn watch(mut world: World, generations: u64) -> Result<Vec<u128>> {
    let mut populations = vec![world.population()?];
    world.anticipate(generations);
    for _ in 0..generations {
        world.compute(1)?;
        populations.push(world.population()?);
    }
    Ok(populations)
}
