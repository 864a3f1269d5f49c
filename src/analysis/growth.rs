//! Seeing that a population rises steadily, as a gun's or a puffer's does. This proves nothing.

use serde::Serialize;

use crate::cost::{self, Work};
use crate::error::Result;
use crate::simulation::World;

/// The end of a run is watched for this many generations, or for its last half.
const LONGEST_WATCH: u64 = 4000;
/// A period must fit the watch this many times.
const REPEATS: u64 = 4;
/// A larger pattern takes too long to count in every generation.
pub const MAX_POPULATION: u128 = 1_000_000;

#[derive(Clone, Copy, Serialize)]
pub struct Growth {
    pub period: u64,
    /// The rise in each period.
    pub population: i128,
}

/// How long to watch at the end of a run of so many `generations`.
pub fn watch_length(generations: u64) -> u64 {
    LONGEST_WATCH.min(generations / 2)
}

/// The shortest period in which the population always rises alike, through the next `generations`.
pub fn watch(mut world: World, generations: u64) -> Result<Option<Growth>> {
    let mut periods: Vec<usize> = (1..=(generations / REPEATS) as usize).collect();
    let mut populations = vec![world.population()? as i128];
    world.anticipate(generations);
    for now in 1..=generations as usize {
        if periods.is_empty() {
            break;
        }
        world.compute(1)?;
        world.budget().spend(cost::analysis::COEFFICIENT * periods.len() as Work)?;
        populations.push(world.population()? as i128);
        let rise = |end: usize, period: usize| populations[end] - populations[end - period];
        periods.retain(|&period| {
            now < period || rise(now, period) > 0 && rise(now, period) == rise(period, period)
        });
    }
    let growth = |&period: &usize| Growth {
        period: period as u64,
        population: populations[period] - populations[0],
    };
    Ok(periods.first().map(growth))
}
